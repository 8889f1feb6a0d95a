// The pages that an incremental spider asked for and did not get, and those that the operator had it forget.
import { DAY_MS, HOUR_MS } from '../model/units.js';
import type { Dataset } from './open-dataset.js';
import { UNARCHIVED_REASON } from './page.js';

/** A page that nothing links to any more is asked for in this many crawls, and after those once a day for a while. */
export const MOST_TRIES = 16;
const DAILY_TRIES_FOR_MS = 30 * DAY_MS;
const NEARLY_A_DAY_MS = 20 * HOUR_MS;
/** A loss that no crawl has met for this long would be news again. */
const KEPT_MS = 90 * DAY_MS;

export const IS_MISSING = 'status IN (404, 410)';
const IS_LOST = `result IN ('failed', 'refused', 'junk', 'blank')`;

/** For a row of `pages`: the identity that was asked for, before any redirect. */
export const ASKED_IDENTITY =
  'coalesce((SELECT identity FROM pages AS origin WHERE origin.id = pages.redirected_from), pages.identity)';

/** Of several pages that redirect to one that fails, only the first is on record there. */
const LOSSES = `SELECT ${ASKED_IDENTITY} AS asked, result, status FROM pages WHERE +crawl = :crawl AND ${IS_LOST}
  UNION ALL SELECT signs.identity, result, status FROM signs CROSS JOIN pages ON pages.crawl = :crawl AND pages.identity = target
  WHERE signs.crawl = :crawl AND ${IS_LOST}`;

export interface OwedPage {
  readonly identity: string;
  readonly url: string;
  /** Null where no crawl has it on record any more. */
  readonly visit: string | null;
  readonly depth: number;
  /** Of the definition that made the visit. */
  readonly definitionHash: string | null;
  /** JSON: the short fields of a forgotten item, some of which a listing may have given. */
  readonly fields: string | null;
}

/** Notes what a crawl lost, whatever becomes of that crawl. A second call changes nothing. */
export function recordLosses(dataset: Dataset, crawl: number, incremental: boolean, now: number): void {
  const run = (sql: string): unknown => dataset.prepare(sql).run({ crawl, now });
  const record = (): void => {
    run(`INSERT INTO lost_pages (identity, url, visit, depth, loss, tries, first_crawl, last_crawl, first_at, last_at)
      SELECT asked.identity, asked.url, asked.visit, asked.depth, iif(lost.status IN (404, 410), 'missing', lost.result),
        1, :crawl, :crawl, :now, :now
      FROM (${LOSSES}) AS lost JOIN pages AS asked ON asked.crawl = :crawl AND asked.identity = lost.asked
      WHERE ${incremental ? 'true' : 'asked.identity IN (SELECT identity FROM lost_pages)'}
      ON CONFLICT DO UPDATE SET visit = excluded.visit, loss = excluded.loss, tries = tries + (last_crawl IS NOT :crawl),
        first_crawl = coalesce(first_crawl, :crawl), last_crawl = :crawl, last_at = :now`);
    // Any other end, such as a redirect to a known page or a new ban in robots.txt, settles it. An item must be published first.
    run(`DELETE FROM lost_pages WHERE last_crawl IS NOT :crawl AND EXISTS (SELECT 1 FROM pages WHERE crawl = :crawl
        AND identity = lost_pages.identity AND result != 'queued' AND items = 0 AND NOT ${IS_LOST}
        AND reason IS NOT '${UNARCHIVED_REASON}')
      AND identity NOT IN (SELECT ${ASKED_IDENTITY} FROM pages
        WHERE crawl = :crawl AND redirected_from IS NOT NULL AND (items > 0 OR result = 'queued'))`);
    run(`DELETE FROM lost_pages WHERE NOT forgotten AND last_at < :now - ${KEPT_MS}`);
  };
  dataset.transaction(record).immediate();
}

/** Once a crawl is published, its items are no longer owed, and its losses are no longer news. */
export function settleLosses(dataset: Dataset, crawl: number): void {
  if (!dataset.prepare('SELECT 1 FROM lost_pages').get()) return;
  const run = (sql: string): unknown => dataset.prepare(sql).run({ crawl });
  const withItems = 'FROM pages WHERE crawl = :crawl AND items > 0';
  run(
    `DELETE FROM lost_pages WHERE identity IN (SELECT identity ${withItems} UNION ALL SELECT ${ASKED_IDENTITY} ${withItems})`,
  );
  run('UPDATE lost_pages SET is_known = 1 WHERE last_crawl = :crawl');
}

/**
 * In order of identity, the next of the pages that a crawl should fetch although nothing linked to them.
 * Those of a held crawl are among them, so that its items are not taken over unmended.
 */
export function owedPages(
  dataset: Dataset,
  incremental: boolean,
  after: string,
  limit: number,
  now: number,
): OwedPage[] {
  const isDue = `tries < ${MOST_TRIES} OR (first_at > :now - ${DAILY_TRIES_FOR_MS} AND last_at < :now - ${NEARLY_A_DAY_MS})`;
  const sql = `SELECT identity, url, visit, depth, fields,
      (SELECT definition_hash FROM crawls WHERE id = last_crawl) AS definitionHash FROM lost_pages
    WHERE identity > :after AND loss IS NOT 'missing' AND (visit IS NULL OR visit ->> 'callback' IS NOT NULL)
      AND ${incremental ? `(${isDue})` : 'forgotten AND loss IS NULL'}
    UNION ALL SELECT identity, url, visit, depth, NULL, (SELECT definition_hash FROM crawls WHERE id = crawl) FROM pages
    WHERE ${incremental} AND crawl = (SELECT max(id) FROM crawls WHERE state = 'held') AND identity > :after AND items > 0
    ORDER BY identity LIMIT :limit`;
  return dataset.prepare<object, OwedPage>(sql).all({ after, limit, now });
}

/** Of forgotten pages that turned out to be junk or gone, so that their old items no longer count. */
export function withdrawnUrls(dataset: Dataset): string[] {
  const sql = `SELECT url FROM lost_pages WHERE forgotten AND loss IN ('junk', 'missing')`;
  return dataset.prepare<[], string>(sql).pluck().all();
}
