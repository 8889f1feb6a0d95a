import { PRESET_CALLBACK } from '../model/definition.js';
import type { Dataset } from './open-dataset.js';
import { HARVESTED_REASON, type PageResult } from './page.js';

export interface PageTotals extends Record<Exclude<PageResult, 'queued' | 'skipped'>, number> {
  answered: number;
  items: number;
  /** The greatest depth of a page that gave an item, in this crawl or an earlier one. */
  deepestItem: number;
}

export function pageTotals(dataset: Dataset, crawl: number): PageTotals {
  const results = ['done', 'redirected', 'refused', 'failed', 'junk', 'blank'].map(
    (result) => `count(*) FILTER (WHERE result = '${result}' AND source != 'entry') AS ${result}`,
  );
  const sql = `SELECT ${results.join(', ')}, count(status) AS answered, coalesce(sum(items), 0) AS items,
    coalesce(max(depth) FILTER (WHERE items > 0 OR reason = ?), 0) AS deepestItem FROM pages WHERE crawl = ?`;
  return dataset.prepare(sql).get(HARVESTED_REASON, crawl) as PageTotals;
}

/** Forgotten pages count, since their items were published. */
export function hasHarvested(dataset: Dataset): boolean {
  return (
    dataset.prepare('SELECT 1 FROM harvested UNION ALL SELECT 1 FROM lost_pages WHERE forgotten').get() !== undefined
  );
}

export interface Reason {
  readonly reason: string;
  readonly count: number;
  /** One page that has this reason. */
  readonly url: string;
}

export function commonestReason(dataset: Dataset, crawl: number, results: readonly PageResult[]): Reason | undefined {
  const sql = `SELECT reason, count(*) AS count, url, min(id) FROM pages
    WHERE crawl = ? AND result IN (SELECT value FROM json_each(?)) AND reason IS NOT NULL
    GROUP BY reason ORDER BY count DESC, min(id) LIMIT 1`;
  return dataset.prepare<[number, string], Reason>(sql).get(crawl, JSON.stringify(results));
}

/** Of the pages that the articles preset judged. */
export function commonestJudgement(dataset: Dataset, crawl: number): Reason | undefined {
  const sql = `SELECT reason, count(*) AS count, url, min(id) FROM pages WHERE crawl = ? AND page_type IS NOT NULL
    AND visit ->> 'callback' = '${PRESET_CALLBACK}' GROUP BY reason ORDER BY count DESC, min(id) LIMIT 1`;
  return dataset.prepare<[number], Reason>(sql).get(crawl);
}

export function commonestIgnoredLink(dataset: Dataset, crawl: number): Reason | undefined {
  const sql = `SELECT reason, count(*) AS count, min(identity) AS url FROM ignored_links WHERE crawl = ?
    GROUP BY reason ORDER BY count DESC LIMIT 1`;
  return dataset.prepare<[number], Reason>(sql).get(crawl);
}
