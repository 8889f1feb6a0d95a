import type { VNode } from 'preact';
import type { FleetSpider } from '../../../model/fleet-views.js';
import type { SpiderName } from '../../../text/names.js';
import { counted, shortened } from '../../../text/wording.js';

export function nameOrCount(spiders: readonly SpiderName[]): string {
  return spiders.length === 1 && spiders[0] ? spiders[0].spider : counted(spiders.length, 'spider');
}

/** For a question: exactly the spiders that a yes will affect. */
export function SpiderList({
  spiders,
  noteOf,
}: {
  spiders: readonly FleetSpider[];
  noteOf(entry: FleetSpider): string | null;
}): VNode {
  return (
    <ul class="affected">
      {spiders.map((entry) => (
        <li key={`${entry.project}/${entry.spider}`}>
          <strong>{entry.spider}</strong> <span class="muted">{shortened(noteOf(entry) ?? '', 300)}</span>
        </li>
      ))}
    </ul>
  );
}
