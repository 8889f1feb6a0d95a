import type { VNode } from 'preact';
import type { DefinitionText } from '../../../model/definition-text.js';
import { Notice } from '../../parts/notices.js';

interface Props {
  file: DefinitionText;
  /** The user's. */
  text: string;
  onKeep(): void;
}

/** For a file that has changed under an unsaved text. */
export function NewerFile({ file, text, onKeep }: Props): VNode {
  const own = new Set(text.split('\n'));
  return (
    <section class="stack" aria-label="The newer file">
      <Notice
        tone="warn"
        title="The file has changed on the server"
        action={
          <button type="button" onClick={onKeep}>
            Go on with my text
          </button>
        }
      >
        Your text is kept, and cannot be saved yet. Below is the newer file, with the lines marked that your text lacks.
        Copy what you need and go on, so that Save replaces the newer file, or else discard your changes.
      </Notice>
      <pre class="text-block">
        {file.text
          ?.split('\n')
          .map((line, index) => (own.has(line) ? `${line}\n` : <mark key={index}>{`${line}\n`}</mark>))}
      </pre>
    </section>
  );
}
