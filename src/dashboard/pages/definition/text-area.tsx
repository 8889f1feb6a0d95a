import type { RefObject, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { DefinitionProblem } from '../../../model/definition-text.js';

interface Props {
  field: RefObject<HTMLTextAreaElement | null>;
  text: string;
  problems: readonly DefinitionProblem[];
  onInput(text: string): void;
}

export function goToPlace(field: HTMLTextAreaElement | null, { line, column }: DefinitionProblem): void {
  if (!field) return;
  const before = field.value.split('\n', line - 1);
  const offset = before.reduce((sum, each) => sum + each.length + 1, column - 1);
  field.focus({ preventScroll: true });
  field.setSelectionRange(offset, offset);
  field.previousElementSibling?.children[line - 1]?.scrollIntoView({ block: 'center' });
}

/** A plain field over an unseen copy of its text, which wraps alike, and so gives it its height, numbers and marks. */
export function TextArea({ field, text, problems, onInput }: Props): VNode {
  const faulty = new Set(problems.map(({ line }) => line));
  // Setting the value would move the caret and lose the undo history, so that is only for a text from elsewhere.
  useLayoutEffect(() => {
    if (field.current && field.current.value !== text) field.current.value = text;
  }, [text]);
  return (
    <div class="editor">
      <div>
        <div class="editor-lines" aria-hidden="true">
          {text.split('\n').map((line, index) => (
            <div key={index} class={faulty.has(index + 1) ? 'faulty' : undefined}>
              {line}
            </div>
          ))}
        </div>
        <textarea
          ref={field}
          aria-label="Text of the definition"
          aria-invalid={problems.length > 0}
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      </div>
    </div>
  );
}
