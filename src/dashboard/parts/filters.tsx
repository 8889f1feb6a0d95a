import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { grouped } from '../../text/wording.js';

export const LONGEST_SEARCH = 200;

interface SearchProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

export function SearchBox({ label, value, onChange }: SearchProps): VNode {
  const field = useRef<HTMLInputElement>(null);
  const [isTooLong, setTooLong] = useState(false);
  function search(typed: string): void {
    setTooLong(typed.length > LONGEST_SEARCH);
    if (typed.length <= LONGEST_SEARCH) onChange(typed);
  }
  // The value comes back through the address a moment later, and must not undo what was typed since.
  useLayoutEffect(() => {
    if (!field.current || field.current === document.activeElement) return;
    field.current.value = value;
    setTooLong(false);
  }, [value]);
  return (
    <div class="search">
      <input
        ref={field}
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        aria-invalid={isTooLong}
        onInput={(event) => search(event.currentTarget.value)}
      />
      {isTooLong && (
        <p class="toned side-note" data-tone="bad" role="alert">
          Search for at most {LONGEST_SEARCH} characters.
        </p>
      )}
    </div>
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
