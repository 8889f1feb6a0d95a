import type { VNode } from 'preact';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import { Card } from '../../parts/card.js';

export function DefinitionTab({ detail: { definition, file, warnings } }: { detail: SpiderDetail }): VNode {
  return (
    <>
      {definition && (
        <Card
          title="Definition"
          note={`${file ? `${file}, with` : 'With'} the project’s defaults. Secrets are hidden.`}
        >
          <div class="padded stack">
            {warnings.map((line) => (
              <p key={line} class="toned breakable" data-tone="warn">
                {line}
              </p>
            ))}
            <pre class="text-block">{JSON.stringify(definition, null, 2)}</pre>
          </div>
        </Card>
      )}
    </>
  );
}
