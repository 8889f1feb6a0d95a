import type { VNode } from 'preact';
import type { Json } from '../../../model/definition.js';
import { counted } from '../../../text/wording.js';
import { Card } from '../../parts/card.js';

const SHOWN = 100;

export function Items({ items }: { items: readonly Json[] }): VNode | null {
  if (items.length === 0) return null;
  const text = items
    .slice(0, SHOWN)
    .map((item) => JSON.stringify(item, null, 2))
    .join('\n');
  return (
    <Card
      title="Items"
      note={`${items.length > SHOWN ? `The first ${SHOWN} of ` : ''}${counted(items.length, 'item')}`}
      padded
    >
      <pre class="text-block">{text}</pre>
    </Card>
  );
}
