// Reads what became of a list's entries from its job's checkpoint. Each entry ends in exactly one row that is no
// redirect. Its visit carries the entry, and if it was stored, its one item is a Receipt.
import { emptyTally, type ListResult, type ListTally } from '../../model/page-lists.js';
import type { Dataset } from '../open-dataset.js';

export interface Receipt {
  readonly result: ListResult;
  readonly title?: string | null;
}

export interface SettledEntry {
  readonly url: string;
  readonly result: ListResult;
  readonly title: string | null;
  readonly reason: string | null;
}

/** A checkpoint's one cursor, once the whole list is in it. */
export const LIST_FED = 1;

const ENDS = `FROM pages AS p LEFT JOIN items AS i ON i.crawl = p.crawl AND i.page = p.id
  WHERE p.crawl = ? AND p.result != 'redirected'`;
const RESULT = `CASE WHEN p.result IN ('queued', 'skipped') THEN p.result WHEN p.result = 'done' THEN i.json ->> 'result'
  WHEN p.status IN (404, 410) AND p.visit ->> '$.entry.labels' IS NULL THEN 'gone' ELSE 'failed' END`;

export function listTally(dataset: Dataset, crawl: number): ListTally {
  const tally = emptyTally();
  const rows = dataset.prepare<[number], [ListResult | 'queued', number]>(
    `SELECT ${RESULT}, count(*) ${ENDS} GROUP BY 1`,
  );
  for (const [result, count] of rows.raw().all(crawl)) {
    tally.total += count;
    if (result !== 'queued') tally[result] = count;
  }
  return tally;
}

/** The entries that were requested, how many of them since a moment, and the time that their last requests took. */
export interface Effort {
  readonly requested: number;
  readonly requestedSince: number;
  readonly milliseconds: number;
}

export function listEffort(dataset: Dataset, crawl: number, since: number): Effort {
  const sql = `SELECT count(milliseconds) AS requested, count(*) FILTER (WHERE fetched_at >= ?) AS requestedSince,
    total(milliseconds) AS milliseconds FROM pages WHERE crawl = ? AND result != 'redirected'`;
  return dataset.prepare(sql).get(since, crawl) as Effort;
}

/** In the order of the list. */
export function settledEntries(dataset: Dataset, crawl: number, only?: ListResult): IterableIterator<SettledEntry> {
  const sql = `SELECT p.visit ->> '$.entry.url' AS url, ${RESULT} AS result, i.json ->> 'title' AS title, p.reason
    ${ENDS} AND p.result != 'queued' AND ${RESULT} = coalesce(?, ${RESULT}) ORDER BY coalesce(p.redirected_from, p.id)`;
  return dataset.prepare<[number, string | null], SettledEntry>(sql).iterate(crawl, only ?? null);
}

export function hasQueuedFrom(dataset: Dataset, crawl: number, host: string, source: string): boolean {
  const sql = `SELECT 1 FROM pages WHERE crawl = ? AND host = ? AND kind = 'page' AND result = 'queued' AND source = ?`;
  return dataset.prepare(sql).get(crawl, host, source) !== undefined;
}
