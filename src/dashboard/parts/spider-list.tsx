import type { VNode } from 'preact';
import type { SpiderName } from '../../text/names.js';
import { counted, grouped, shortened } from '../../text/wording.js';

const MOST_LISTED = 500;

export function nameOrCount(spiders: readonly SpiderName[]): string {
  return spiders.length === 1 && spiders[0] ? spiders[0].spider : counted(spiders.length, 'spider');
}

interface Props<Entry> {
  title?: string;
  spiders: readonly Entry[];
  noteOf(entry: Entry): string;
}

/** For a question: the spiders that a yes will affect. */
export function SpiderList<Entry extends { readonly spider: string }>({
  title,
  spiders,
  noteOf,
}: Props<Entry>): VNode | null {
  if (spiders.length === 0) return null;
  return (
    <div>
      {title && <h3>{title}</h3>}
      <ul class="affected" aria-label={title}>
        {spiders.slice(0, MOST_LISTED).map((entry, at) => (
          <li key={at}>
            <strong>{entry.spider}</strong> <span class="muted">{shortened(noteOf(entry), 300)}</span>
          </li>
        ))}
        {spiders.length > MOST_LISTED && <li>and {grouped(spiders.length - MOST_LISTED)} more</li>}
      </ul>
    </div>
  );
}
