import { UserError } from '../../errors/user-error.js';
import type { UrlFilter, UrlRecord } from '../../model/crawl-views.js';
import { URL_RESULTS } from '../../model/url-results.js';
import { withoutPasswords } from '../../text/printable.js';
import type { Dataset } from '../open-dataset.js';

const DEFAULT_LIMIT = 50;

export type UrlRow = Omit<UrlRecord, 'fetchedAt'> & { readonly fetchedAt: number | null };

const REFERRER = '(SELECT url FROM pages WHERE id = entry.referrer) AS referrer';
export const PAGE_COLUMNS: string = `url, result, status, reason, fetched_at AS fetchedAt, milliseconds, bytes, attempts,
  items, depth, ${REFERRER}`;

/** Links that were passed over and never reached by another path, with the columns of `pages`. */
export const IGNORED_LINKS = `(SELECT NULL AS id, crawl, identity, identity AS url, 'ignored' AS result, NULL AS status,
  reason, NULL AS fetched_at, NULL AS milliseconds, NULL AS bytes, 0 AS attempts, 0 AS items, NULL AS depth, referrer
  FROM ignored_links AS link WHERE crawl = @crawl
  AND NOT EXISTS (SELECT 1 FROM pages WHERE crawl = @crawl AND identity = link.identity))`;

export function recordOf(row: UrlRow): UrlRecord {
  const { url, referrer, fetchedAt } = row;
  return {
    ...row,
    url: withoutPasswords(url),
    referrer: referrer && withoutPasswords(referrer),
    fetchedAt: fetchedAt === null ? null : new Date(fetchedAt).toISOString(),
  };
}

/** Only words and digits that were matched here reach the SQL. */
function statusCondition(typed: string): string {
  const word = typed.trim().toLowerCase();
  if (word === 'errors') return `result IN ('failed', 'refused', 'junk', 'blank')`;
  if ((URL_RESULTS as readonly string[]).includes(word)) return `result = '${word}'`;
  if (/^[1-9]\d\d$/.test(word)) return `status = ${word}`;
  if (/^[1-5]xx$/.test(word)) return `status / 100 = ${word[0]}`;
  const known = `${URL_RESULTS.join(', ')}, errors, a code such as 404, or a class such as 5xx`;
  throw new UserError(`${JSON.stringify(typed)} is not a status; use ${known}`);
}

/** Pages in the order found, then ignored links. */
export function listUrls(dataset: Dataset, crawl: number, filter: UrlFilter): { total: number; urls: UrlRecord[] } {
  const { status = [], match = '', limit = DEFAULT_LIMIT, offset = 0 } = filter;
  const isWanted = [...new Set(status.map(statusCondition))].join(' OR ') || 'true';
  const hasText = `@match = '' OR instr(lower(url), lower(@match)) OR instr(lower(reason), lower(@match))`;
  const where = `WHERE +crawl = @crawl AND (${isWanted}) AND (${hasText})`;
  const urls: UrlRecord[] = [];
  let total = 0;
  for (const [source, order] of [
    ['pages', 'id'],
    [IGNORED_LINKS, 'identity'],
  ]) {
    const from = `FROM ${source} AS entry ${where}`;
    const page = `SELECT ${PAGE_COLUMNS} ${from} ORDER BY ${order} LIMIT @limit OFFSET @offset`;
    const values = { crawl, match, limit: limit - urls.length, offset: Math.max(0, offset - total) };
    for (const row of dataset.prepare<object, UrlRow>(page).iterate(values)) urls.push(recordOf(row));
    total += dataset.prepare(`SELECT count(*) ${from}`).pluck().get(values) as number;
  }
  return { total, urls };
}

/** The last that were fetched, newest first. Errors that took no request, as on a dead host, come after those that did. */
export function latestUrls(dataset: Dataset, crawl: number, which: 'fetched' | 'errors', limit: number): UrlRecord[] {
  const condition = which === 'errors' ? statusCondition('errors') : 'fetched_at IS NOT NULL';
  const order = 'ORDER BY fetched_at DESC, id DESC';
  // Later rows are mostly newer, so reading backwards lets the sorter discard nearly all of them at once.
  const backwards = `SELECT id, fetched_at FROM pages WHERE +crawl = ? AND ${condition} ORDER BY id DESC LIMIT -1`;
  const sql = `SELECT ${PAGE_COLUMNS} FROM pages AS entry WHERE id IN (SELECT id FROM (${backwards}) ${order} LIMIT ?) ${order}`;
  return dataset.prepare<[number, number], UrlRow>(sql).all(crawl, limit).map(recordOf);
}
