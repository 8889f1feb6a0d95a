import type { VNode } from 'preact';
import type { DefinitionText } from '../../../model/definition-text.js';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import { useAddress } from '../../address.js';
import { source } from '../../connection/api.js';
import { Card } from '../../parts/card.js';
import { Loaded } from '../../parts/loaded.js';
import { useDraft } from './drafts.js';
import { type EditableText, Editor } from './editor.js';

function isEditable(file: DefinitionText): file is EditableText {
  return file.text !== null;
}

function Elsewhere({ file }: { file: DefinitionText }): VNode {
  const [draft] = useDraft(file);
  return (
    <Card title="Definition" note="It cannot be edited here.">
      <div class="padded stack">
        <p class="breakable">{file.note}</p>
        {draft && <h3>Your unsaved text</h3>}
        {draft && <pre class="text-block">{draft.text}</pre>}
      </div>
    </Card>
  );
}

export function DefinitionTab({ detail: { spider: entry, definition } }: { detail: SpiderDetail }): VNode {
  const { query } = useAddress();
  const { project, spider } = entry;
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider/definition', { project, spider })} pace="slow">
      {(file) => (
        <>
          {isEditable(file) ? <Editor read={file} entry={entry} query={query} /> : <Elsewhere file={file} />}
          {definition && (
            <details class="card effective" open={!isEditable(file)}>
              <summary>As saved, with the project’s defaults</summary>
              <pre class="text-block">{JSON.stringify(definition, null, 2)}</pre>
            </details>
          )}
        </>
      )}
    </Loaded>
  );
}
