import type { ComponentChildren, VNode } from 'preact';
import type { ShownItem } from '../../../model/finding-views.js';
import { counted } from '../../../text/wording.js';
import type { Tone } from '../../parts/badge.js';
import { WebLink } from '../../parts/web-link.js';

interface Props {
  item: ShownItem;
  label: string;
  note?: ComponentChildren;
  /** Of its marked fields. */
  tone?: Tone;
}

export function ItemCard({ item: { url, fields, more }, label, note, tone = 'plain' }: Props): VNode {
  return (
    <figure class="item-card" aria-label={label} data-tone={tone}>
      <figcaption>
        <strong class="toned">{label}</strong> {note && <span class="muted">{note}</span>}
      </figcaption>
      {url && <WebLink url={url} />}
      <dl>
        {fields.map(({ name, value, marked }) => {
          const shown = value === null ? <em>missing</em> : <code>{value}</code>;
          return (
            <div key={name}>
              <dt>{marked ? <strong>{name}</strong> : name}</dt>
              <dd>{marked ? <mark>{shown}</mark> : shown}</dd>
            </div>
          );
        })}
      </dl>
      {more > 0 && <p class="muted">and {counted(more, 'more field')}</p>}
    </figure>
  );
}
