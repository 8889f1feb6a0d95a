import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { grouped } from '../../text/wording.js';

/** Whether the texts hold every typed word, in any order and letter case. */
export function matcher(typed: string): (...texts: (string | number | null)[]) => boolean {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => {
    const whole = words.length > 0 ? texts.join(' ').toLowerCase() : '';
    return words.every((word) => whole.includes(word));
  };
}

interface SearchProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

export function SearchBox({ label, value, onChange }: SearchProps): VNode {
  const field = useRef<HTMLInputElement>(null);
  // The value comes back through the address a moment later, and must not undo what was typed since.
  useLayoutEffect(() => {
    if (field.current && field.current !== document.activeElement) field.current.value = value;
  }, [value]);
  return (
    <input
      ref={field}
      type="search"
      aria-label={label}
      placeholder={label}
      spellcheck={false}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export interface Choice {
  readonly value: string;
  readonly label: string;
  readonly count?: number;
}

interface ChoiceProps extends SearchProps {
  choices: readonly Choice[];
}

/** Choices that would show nothing are left out. */
export function Chips({ label, choices, value, onChange }: ChoiceProps): VNode {
  return (
    <fieldset class="row chips" aria-label={label}>
      {choices
        .filter((choice) => choice.count !== 0 || choice.value === value)
        .map((choice) => (
          <button
            key={choice.value}
            type="button"
            class="chip"
            aria-pressed={choice.value === value}
            onClick={() => onChange(choice.value)}
          >
            {choice.label.charAt(0).toUpperCase() + choice.label.slice(1)}{' '}
            {choice.count !== undefined && <span class="muted">{grouped(choice.count)}</span>}
          </button>
        ))}
    </fieldset>
  );
}

export function Select({ label, choices, value, onChange }: ChoiceProps): VNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {choices.map((choice) => (
        <option key={choice.value} value={choice.value}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}
