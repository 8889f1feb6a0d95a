import type { Dataset } from '../../dataset/open-dataset.js';
import { ownFields } from '../../dataset/stamped-item.js';
import { isBlank } from '../../model/blank-value.js';
import type { CrawlCounts, CrawlFault } from '../../model/crawl-counts.js';
import { counted, listed } from '../../text/wording.js';

/** After a redesign each page still gives an item, with nothing in it. A sound crawl is known by its first item. */
export function diagnoseBlankItems(dataset: Dataset, crawl: number, counts: CrawlCounts): CrawlFault | null {
  // It has no blank items, unless a checkpoint of the first release brought a few.
  if (counts.incremental) return null;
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
