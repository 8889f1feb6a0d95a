import { UserError } from '../../errors/user-error.js';
import type { UrlFilter, UrlList, UrlRecord } from '../../model/crawl-views.js';
import { URL_RESULTS } from '../../model/url-results.js';
import { searchableUrl } from '../../text/readable-url.js';
import { matcher } from '../../text/word-search.js';
import type { Dataset } from '../open-dataset.js';
import { IGNORED_LINKS, IS_ERROR, URL_COLUMNS, UrlRecords, type UrlRow } from './url-records.js';

const DEFAULT_LIMIT = 50;

type Counts = UrlList['counts'];

const CONDITIONS = new Map<string, string>([
  ...URL_RESULTS.map((result) => [result, `result = '${result}'`] as const),
  ['errors', IS_ERROR],
  ['retried', 'id IN (SELECT page FROM retries WHERE crawl = @crawl)'],
]);
const COUNTS = [...CONDITIONS].map(([name, condition]) => `count(*) FILTER (WHERE ${condition}) AS ${name}`).join();

/** Only words and digits that were matched here reach the SQL. */
function statusCondition(typed: string): string {
  const word = typed.trim().toLowerCase();
  const named = CONDITIONS.get(word);
  if (named) return named;
  if (/^[1-9]\d\d$/.test(word)) return `status = ${word}`;
  if (/^[1-5]xx$/.test(word)) return `status / 100 = ${word[0]}`;
  const known = `${[...CONDITIONS.keys()].join(', ')}, a code such as 404, or a class such as 5xx`;
  throw new UserError(`${JSON.stringify(typed)} is not a status; use ${known}`);
}

/** SQLite knows the case of Latin letters alone, and nothing of percent codes. */
function searchCondition(dataset: Dataset, match: string): string {
  if (match.trim() === '') return 'true';
  const matches = matcher(match);
  dataset.function('is_match', (text: string) => Number(matches(searchableUrl(text))));
  return `is_match(url || ' ' || coalesce(reason, ''))`;
}

/** Pages in the order found, then ignored links. */
export function listUrls(
  dataset: Dataset,
  crawl: number,
  filter: UrlFilter,
): Pick<UrlList, 'total' | 'counts' | 'urls'> {
  const { status = [], match = '', limit = DEFAULT_LIMIT, offset = 0 } = filter;
  const isWanted = [...new Set(status.map(statusCondition))].join(' OR ') || 'true';
  const isMatch = searchCondition(dataset, match);
  const records = new UrlRecords(dataset, crawl);
  const urls: UrlRecord[] = [];
  const counts: Record<string, number> = {};
  let total = 0;
  for (const [source, order] of [
    ['pages', 'id'],
    [IGNORED_LINKS, 'identity'],
  ]) {
    const from = `FROM ${source} AS entry WHERE +crawl = @crawl`;
    const tally = `SELECT count(*) FILTER (WHERE ${isWanted}) AS wanted, count(*) AS "all", ${COUNTS} ${from} AND ${isMatch}`;
    const { wanted, ...found } = dataset.prepare(tally).get({ crawl }) as Counts & { wanted: number };
    for (const [name, count] of Object.entries(found)) counts[name] = (counts[name] ?? 0) + count;
    const skipped = Math.max(0, offset - total);
    const values = { crawl, limit: Math.max(0, Math.min(limit - urls.length, wanted - skipped)), offset: skipped };
    const page = `SELECT ${URL_COLUMNS} ${from} AND (${isWanted}) AND ${isMatch} ORDER BY ${order} LIMIT @limit OFFSET @offset`;
    for (const row of dataset.prepare<object, UrlRow>(page).iterate(values)) urls.push(records.recordOf(row));
    total += wanted;
  }
  return { total, counts: counts as Counts, urls };
}

function recordsBy(dataset: Dataset, crawl: number, sql: string, limit: number): UrlRecord[] {
  const records = new UrlRecords(dataset, crawl);
  const rows = dataset.prepare<object, UrlRow>(sql).all({ crawl, limit });
  return rows.map((row) => records.recordOf(row));
}

/** The last that were fetched, newest first. Errors that took no request, as on a dead host, come after those that did. */
export function latestUrls(dataset: Dataset, crawl: number, which: 'fetched' | 'errors', limit: number): UrlRecord[] {
  const condition = which === 'errors' ? IS_ERROR : 'fetched_at IS NOT NULL';
  const order = 'ORDER BY fetched_at DESC, id DESC';
  // Later rows are mostly newer, so reading backwards lets the sorter discard nearly all of them at once.
  const backwards = `SELECT id, fetched_at FROM pages WHERE +crawl = @crawl AND ${condition} ORDER BY id DESC LIMIT -1`;
  const newest = `SELECT id FROM (${backwards}) ${order} LIMIT @limit`;
  return recordsBy(dataset, crawl, `SELECT ${URL_COLUMNS} FROM pages AS entry WHERE id IN (${newest}) ${order}`, limit);
}

/** By their last try that was repeated, newest first. */
export function latestRetried(dataset: Dataset, crawl: number, limit: number): UrlRecord[] {
  const newest = `SELECT page, max(rowid) AS turn FROM retries WHERE crawl = @crawl GROUP BY page
    ORDER BY turn DESC LIMIT @limit`;
  const sql = `SELECT ${URL_COLUMNS} FROM (${newest}) AS retried JOIN pages AS entry ON id = retried.page ORDER BY turn DESC`;
  return recordsBy(dataset, crawl, sql, limit);
}
