import type { Dataset } from '../../dataset/open-dataset.js';
import { HARVESTED_REASON } from '../../dataset/page.js';
import type { CrawlCounts } from '../../model/crawl-counts.js';
import type { PagesProfile, Sighting } from '../../model/crawl-profile.js';

const IS_MISSING = 'status IN (404, 410)';

/** Of a built-in crawl, from its record of each page. */
export function pagesProfileIn(dataset: Dataset, crawl: number): PagesProfile {
  const sighting = (condition: string): Sighting => {
    const sql = `SELECT sum(count(*)) OVER () AS count, url, reason AS what, min(id) FROM pages
      WHERE crawl = ? AND ${condition} GROUP BY reason ORDER BY count(*) DESC LIMIT 1`;
    const { count = 0, url, what } = dataset.prepare<[number], Sighting>(sql).get(crawl) ?? {};
    return { count, url, what };
  };
  const totals = `SELECT count(*) FILTER (WHERE result = 'done') AS read, count(*) FILTER (WHERE items > 0) AS withItems,
    count(*) FILTER (WHERE reason = ?) AS known FROM pages WHERE crawl = ?`;
  return {
    ...(dataset.prepare(totals).get(HARVESTED_REASON, crawl) as Pick<PagesProfile, 'read' | 'withItems' | 'known'>),
    refused: sighting(`result = 'refused'`),
    failed: sighting(`result = 'failed' AND (${IS_MISSING}) IS NOT TRUE`),
    missing: sighting(`result = 'failed' AND ${IS_MISSING}`),
    junk: { count: 0 },
    blank: { count: 0 },
  };
}

/** The little that counts alone say. They do not tell missing pages from failed ones, so each may be all of them. */
export function pagesProfileFrom({ succeeded, items, refused, failed }: CrawlCounts): PagesProfile {
  return {
    read: succeeded,
    withItems: Math.min(items, succeeded),
    known: null,
    refused: { count: refused },
    failed: { count: failed },
    missing: { count: failed },
    junk: { count: 0 },
    blank: { count: 0 },
  };
}
