import { ASKED_IDENTITY, IS_MISSING } from '../../dataset/lost-pages.js';
import type { Dataset } from '../../dataset/open-dataset.js';
import { FORBIDDEN_REASON, HARVESTED_REASON, TRAP_REASON, UNARCHIVED_REASON } from '../../dataset/page.js';
import type { CrawlCounts } from '../../model/crawl-counts.js';
import type { CrawlProfile, PagesProfile, Sighting, StartLinks } from '../../model/crawl-profile.js';
import { PRESET_CALLBACK } from '../../model/definition.js';
import { CUT_SHORT, REDIRECT_NOT_FOLLOWED } from '../../model/source-reasons.js';
import { withoutLogin } from '../../text/web-url.js';

const MOST_STARTS = 100;
const TOLERATED_REVISITS = 4;

/** Which losses are left out: none, those that a published crawl had too, or those that any earlier crawl had. */
const OLD_LOSSES = { none: 'false', published: 'is_known', earlier: 'first_crawl < :crawl' };

/**
 * A few failures among the pages that were read again lose nothing, since their items have been published.
 * The preset asks for articles that nothing links to because they may be gone, so their loss is no sign of a fault.
 */
function areRevisitsLost(dataset: Dataset, crawl: number): boolean {
  const sql = `SELECT count(*) FILTER (WHERE result IN ('failed', 'refused', 'junk', 'blank'))
      > max(${TOLERATED_REVISITS}, count(*) FILTER (WHERE result = 'done'))
    FROM pages WHERE +crawl = ? AND source = 'revisit'
      AND (result = 'done' OR referrer IS NOT NULL OR visit ->> 'callback' IS NOT '${PRESET_CALLBACK}')`;
  return dataset.prepare(sql).pluck().get(crawl) === 1;
}

/** A page that was only owed ends no list. */
function cutListsIn(dataset: Dataset, crawl: number): Sighting | undefined {
  const isLost = `(result IN ('failed', 'refused') OR reason = '${FORBIDDEN_REASON}')`;
  const isUnread = `(${isLost} OR result = 'junk' OR reason = '${TRAP_REASON}' OR reason GLOB '${REDIRECT_NOT_FOLLOWED}*')`;
  // Past their last page, many APIs answer with one of these.
  const isLostPage = `${isUnread} AND visit ->> 'paging' IS NOT NULL AND coalesce(status, 0) NOT IN (204, 400, 404, 410)`;
  const isLedAway = `redirects > 0 AND visit ->> 'callback' IS NULL AND visit ->> '$.asked.paging' IS NOT NULL`;
  // A browser follows every redirect that it may, so one that is on record was not followed.
  const isLostListing = `url GLOB '*#listing=*' AND (${isLost} OR result = 'redirected')`;
  const sql = `SELECT count(DISTINCT coalesce(redirected_from, id)) AS count, url, min(id),
      coalesce(reason, 'a page of the list redirects here') AS what FROM pages WHERE +crawl = ? AND source != 'owed'
    AND (reason GLOB '${CUT_SHORT}*' OR (${isLostPage}) OR (${isLedAway}) OR (${isLostListing}))`;
  const { count = 0, url, what } = dataset.prepare<[number], Sighting>(sql).get(crawl) ?? {};
  return count > 0 ? { count, url, what } : undefined;
}

export function repeatsIn(dataset: Dataset, crawl: number): CrawlProfile['repeats'] {
  const sql = `SELECT total(items) FILTER (WHERE change != 'new') AS items,
      total(items) FILTER (WHERE change != 'new' AND source = 'revisit') AS revisited, count(*) FILTER (WHERE change = 'copy') AS copies
    FROM versions JOIN pages USING (crawl, identity) WHERE crawl = ?`;
  return dataset.prepare<[number], CrawlProfile['repeats']>(sql).get(crawl);
}

export function unarchivedIn(dataset: Dataset, crawl: number): number {
  const sql = `SELECT count(*) FROM pages WHERE +crawl = ? AND reason = ? AND visit ->> 'callback' IS NOT NULL`;
  return dataset.prepare(sql).pluck().get(crawl, UNARCHIVED_REASON) as number;
}

/** Of a built-in crawl, from its record of each page. The loss of a start page always counts. */
export function pagesProfileIn(
  dataset: Dataset,
  crawl: number,
  without: keyof typeof OLD_LOSSES = 'none',
): PagesProfile {
  const counted = areRevisitsLost(dataset, crawl) ? 'true' : `source != 'revisit'`;
  const isNews = `source = 'start' OR (${counted} AND NOT EXISTS (SELECT 1 FROM lost_pages
    WHERE lost_pages.identity = ${ASKED_IDENTITY} AND ${OLD_LOSSES[without]}))`;
  const sighting = (condition: string): Sighting => {
    const sql = `SELECT sum(count(*)) OVER () AS count, url, reason AS what, min(id) FROM pages
      WHERE +crawl = :crawl AND ${condition} AND (${isNews}) GROUP BY reason ORDER BY count(*) DESC LIMIT 1`;
    const { count = 0, url, what } = dataset.prepare<object, Sighting>(sql).get({ crawl }) ?? {};
    return { count, url, what };
  };
  const isAgain = `change IS NOT NULL AND change != 'new' AND (items = 0 OR source = 'revisit')`;
  const totals = `SELECT count(*) FILTER (WHERE result = 'done') AS read, count(*) FILTER (WHERE reason = ?) AS known,
      count(*) FILTER (WHERE items > 0 AND NOT (${isAgain})) AS withItems,
      count(*) FILTER (WHERE result = 'done' AND ${isAgain}) AS again
    FROM pages LEFT JOIN versions USING (crawl, identity) WHERE crawl = ?`;
  return {
    ...(dataset.prepare(totals).get(HARVESTED_REASON, crawl) as Pick<
      PagesProfile,
      'read' | 'withItems' | 'again' | 'known'
    >),
    refused: sighting(`result = 'refused'`),
    failed: sighting(`result = 'failed' AND (${IS_MISSING}) IS NOT TRUE`),
    missing: sighting(`result = 'failed' AND ${IS_MISSING}`),
    // A page that redirects to junk is junk itself, and the two count as one.
    junk: sighting(`result = 'junk' AND coalesce(redirected_from, id) = id`),
    blank: sighting(`result = 'blank'`),
    cut: cutListsIn(dataset, crawl),
    forbidden: sighting(`result = 'skipped' AND reason = '${FORBIDDEN_REASON}' AND visit ->> 'callback' IS NOT NULL`),
  };
}

/** By the address that was asked for. One that failed or was junk led to nothing. */
export function startsIn(dataset: Dataset, crawl: number): Record<string, StartLinks> {
  const sql = `SELECT coalesce((SELECT url FROM pages AS origin WHERE origin.id = pages.redirected_from), url) AS url,
      iif(result = 'done', links, 0) AS "all", iif(result = 'done', item_links, 0) AS toItems,
      page_type AS pageType FROM pages
    WHERE +crawl = ? AND (source = 'start' OR kind = 'sitemap')
      AND (result IN ('failed', 'refused', 'junk') OR (result = 'done' AND links IS NOT NULL))
    ORDER BY depth, coalesce(redirected_from, id) LIMIT ${MOST_STARTS}`;
  const rows = dataset.prepare<[number], StartLinks & { url: string; pageType: string | null }>(sql).all(crawl);
  return Object.fromEntries(
    rows.map(({ url, pageType, ...links }) => [withoutLogin(url), pageType ? { ...links, byPreset: true } : links]),
  );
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
