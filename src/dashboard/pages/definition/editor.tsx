import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { DefinitionText } from '../../../model/definition-text.js';
import type { FleetSpider } from '../../../model/fleet-views.js';
import { type Address, spiderLink } from '../../address.js';
import { post } from '../../connection/api.js';
import { readAgain } from '../../connection/use-api.js';
import { Confirm } from '../../parts/action-button.js';
import { Badge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Notice } from '../../parts/notices.js';
import { useDraft } from './drafts.js';
import { NewerFile } from './newer-file.js';
import { ProblemList } from './problem-list.js';
import { goToPlace, TextArea } from './text-area.js';
import { TextTester } from './text-tester.js';
import { TrialButton } from './trial-button.js';
import { useAttempt } from './use-attempt.js';
import { useTextCheck } from './use-text-check.js';

export type EditableText = DefinitionText & { readonly text: string; readonly version: string };

interface Props {
  /** As it was last read. */
  read: EditableText;
  entry: FleetSpider;
  query: Address['query'];
}

const DISCARD = {
  title: 'Discard your changes?',
  consequence: 'The text goes back to that of the file on the server.',
  yes: 'Discard them',
};

export function Editor({ read, entry, query }: Props): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const [draft, setDraft] = useDraft(read);
  const [isAsking, setAsking] = useState(false);
  const [saved, setSaved] = useState<{ file: EditableText; replaced: readonly string[] }>();
  // For a moment after a save, what was last read is the older of the two.
  const file = saved?.replaced.includes(read.version) ? saved.file : read;
  const text = draft?.text ?? file.text;
  const version = draft?.version ?? file.version;
  const isUnsaved = text !== file.text;
  const isOutdated = isUnsaved && version !== file.version;
  const isJustSaved = !isUnsaved && file.version === saved?.file.version;
  const check = useTextCheck(file, text);
  const saving = useAttempt<{ text: string; version: string }, void>();
  const failure =
    saving.latest?.subject.text === text && saving.latest.subject.version === version && saving.latest.error;
  // A fault may lie in a hidden value, and be mended by writing that anew.
  const canSave = (isUnsaved || (entry.state === 'invalid' && check.problems.length === 0)) && !saving.busy;

  async function save(): Promise<void> {
    const request = post('POST /projects/:project/spiders/:spider/definition', file, { text, version });
    const reply = (await request.finally(readAgain)) as EditableText;
    setSaved({ file: reply, replaced: [...(saved?.replaced ?? []), version] });
    const typed = field.current?.value ?? text;
    setDraft(typed === text ? null : { text: typed, version: reply.version });
    if (reply.spider !== file.spider) location.replace(spiderLink(reply, 'definition'));
  }

  const tools = (
    <div class="row">
      {isUnsaved && <Badge tone="warn">unsaved</Badge>}
      {isUnsaved && (
        <button type="button" onClick={() => setAsking(true)}>
          Discard
        </button>
      )}
      <button
        type="button"
        class="primary"
        aria-disabled={!canSave}
        onClick={() => canSave && saving.start({ text, version }, save)}
      >
        Save
      </button>
    </div>
  );
  return (
    <>
      <Card title="Definition" note={`${file.file}. A *** that stays in its place keeps its secret.`} tools={tools}>
        <div class="padded stack">
          {file.note && <p class="muted breakable">{file.note}</p>}
          {failure && (
            <Notice tone="bad" title="Nothing was saved">
              {isOutdated ? 'The file has changed since you read it. The newer file is below your text.' : failure}
            </Notice>
          )}
          {isJustSaved && (
            <Notice tone="good" title="Saved" action={!entry.command && !entry.live && <TrialButton name={file} />}>
              Runs that start from now on use it.
            </Notice>
          )}
          <div class="editor-panes">
            <TextArea
              field={field}
              text={text}
              problems={check.problems}
              onInput={(typed) =>
                setDraft(typed === file.text ? null : { text: typed, version: isUnsaved ? version : file.version })
              }
            />
            <ProblemList check={check} onChoose={(problem) => goToPlace(field.current, problem)} />
          </div>
          {isOutdated && (
            <NewerFile
              file={file}
              text={text}
              onKeep={() => {
                setDraft({ text, version: file.version });
                field.current?.focus();
              }}
            />
          )}
        </div>
      </Card>
      {isAsking && (
        <Confirm
          question={DISCARD}
          onAnswer={(yes) => {
            setAsking(false);
            if (!yes) return;
            setDraft(null);
            field.current?.focus();
          }}
        />
      )}
      {!entry.command && <TextTester file={file} text={text} query={query} />}
    </>
  );
}
