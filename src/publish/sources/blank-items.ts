import type { Dataset } from '../../dataset/open-dataset.js';
import { ownFields } from '../../dataset/stamped-item.js';
import type { CrawlCounts, CrawlFault } from '../../model/crawl-counts.js';
import { counted, listed } from '../../text/wording.js';

/** An incremental crawl may have nothing new but an odd page or two, such as a gallery. */
const FEWEST_INCREMENTAL_ITEMS = 5;

function isBlank(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return typeof value === 'object' && Object.values(value ?? {}).every(isBlank);
}

/** After a redesign each page still gives an item, with nothing in it. A sound crawl is known by its first item. */
export function diagnoseBlankItems(dataset: Dataset, crawl: number, counts: CrawlCounts): CrawlFault | null {
  if (counts.incremental && counts.items < FEWEST_INCREMENTAL_ITEMS) return null;
  const items = dataset.prepare<[number], string>('SELECT json FROM items WHERE crawl = ?').pluck();
  const names = new Set<string>();
  for (const json of items.iterate(crawl)) {
    const fields = ownFields(JSON.parse(json));
    if (!isBlank(fields)) return null;
    for (const name of Object.keys(fields)) names.add(name);
  }
  if (names.size === 0) return null;
  const detail = `every field (${listed([...names])}) is blank in ${counted(counts.items, 'item')}`;
  return { reason: 'empty', detail: `${detail}; check the selectors against a page with crawlctl test` };
}
