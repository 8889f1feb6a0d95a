import type { CrawlProgress, UrlCount, UrlTotals } from '../../model/crawl-views.js';
import { URL_RESULTS, type UrlResult } from '../../model/url-results.js';
import type { Dataset } from '../open-dataset.js';
import { IGNORED_LINKS, IS_ERROR } from './url-records.js';

const MAX_REASONS = 200;

interface Group extends UrlCount {
  readonly items: number;
  readonly bytes: number;
  readonly milliseconds: number;
  readonly timed: number;
}

// A redirect's reason is its target, which would make a group of each. `+crawl` reads the table in order, not by URL.
const GROUPS = `
  SELECT result, status, iif(result = 'redirected', NULL, reason) AS reason, count(*) AS count, total(items) AS items,
    total(bytes) AS bytes, total(milliseconds) AS milliseconds, count(milliseconds) AS timed
    FROM pages WHERE +crawl = @crawl GROUP BY 1, 2, 3
  UNION ALL
  SELECT 'ignored', NULL, reason, count(*), 0, 0, 0, 0 FROM ${IGNORED_LINKS} GROUP BY reason
  ORDER BY count DESC`;

export function urlTotals(dataset: Dataset, crawl: number): UrlTotals {
  const results = Object.fromEntries(URL_RESULTS.map((result) => [result, 0])) as Record<UrlResult, number>;
  const reasons: UrlCount[] = [];
  const sum = { items: 0, bytes: 0, milliseconds: 0, timed: 0 };
  for (const group of dataset.prepare<{ crawl: number }, Group>(GROUPS).iterate({ crawl })) {
    const { result, status, reason, count } = group;
    results[result] += count;
    if (reasons.length < MAX_REASONS) reasons.push({ result, status, reason, count });
    for (const key of ['items', 'bytes', 'milliseconds', 'timed'] as const) sum[key] += group[key];
  }
  const meanMilliseconds = sum.timed > 0 ? Math.round(sum.milliseconds / sum.timed) : null;
  return { results, reasons, items: sum.items, bytes: sum.bytes, meanMilliseconds };
}

const PROGRESS = `SELECT count(*) FILTER (WHERE result = 'queued') AS queued,
    count(*) FILTER (WHERE result IN ('done', 'redirected')) AS done,
    count(*) FILTER (WHERE result = 'skipped') + (SELECT count(*) FROM ${IGNORED_LINKS}) AS ignored,
    count(*) FILTER (WHERE ${IS_ERROR}) AS failed, (SELECT count(*) FROM retries WHERE crawl = @crawl) AS retries,
    total(items) AS items, total(bytes) AS bytes, round(avg(milliseconds)) AS meanMilliseconds
  FROM pages WHERE +crawl = @crawl`;

type Figures = Pick<CrawlProgress, 'retries' | 'items' | 'bytes' | 'meanMilliseconds'>;

/** One pass that sorts nothing, and so cheap enough to follow a crawl with. */
export function urlProgress(dataset: Dataset, crawl: number): Figures & Pick<CrawlProgress, 'progress'> {
  const row = dataset.prepare(PROGRESS).get({ crawl }) as Figures & CrawlProgress['progress'];
  const { queued, done, ignored, failed, ...figures } = row;
  return { progress: { queued, done, ignored, failed }, ...figures };
}

/** Of all the crawls that the file keeps. It counts no further than it must. */
export function hasMoreUrlsThan(dataset: Dataset, count: number): boolean {
  const sql = 'SELECT 1 FROM pages UNION ALL SELECT 1 FROM ignored_links LIMIT 1 OFFSET ?';
  return dataset.prepare(sql).get(count) !== undefined;
}
