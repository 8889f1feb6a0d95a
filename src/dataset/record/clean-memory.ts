import { cleanIdentity } from '../../extract/links/clean-url.js';
import { LAST_PUBLISHED } from '../crawls.js';
import type { Dataset } from '../open-dataset.js';

/** Raise it whenever `cleanUrl` learns to drop something more. */
const CLEANING = 1;
const IS_UNCLEAN = `identity GLOB '*[?;&(]*' AND identity != clean(identity)`;
const DOUBLED_REASON = 'it differs from another page only in tracking parameters or a session id';

/**
 * Respells what a spider remembers from crawls without CLEAN_URLS, so that a clean address is known if a dirty one was.
 * It does the work once, and again after the setting has been off.
 */
export function cleanMemory(dataset: Dataset, cleansUrls: boolean): void {
  const wanted = cleansUrls ? CLEANING : 0;
  if (dataset.prepare('SELECT cleaning FROM memory').pluck().get() === wanted) return;
  dataset.function('clean', { deterministic: true }, (identity) => cleanIdentity(identity as string));
  const clean = (): void => {
    dataset.prepare('UPDATE memory SET cleaning = ?').run(wanted);
    if (!cleansUrls) return;
    for (const table of ['harvested', 'records', 'lost_pages', 'versions', 'signs']) {
      dataset.exec(`UPDATE OR IGNORE ${table} SET identity = clean(identity) WHERE ${IS_UNCLEAN};
        DELETE FROM ${table} WHERE ${IS_UNCLEAN}`);
    }
    dataset.exec(`UPDATE OR IGNORE pages SET identity = clean(identity) WHERE ${IS_UNCLEAN}`);
    discountDoubles(dataset);
    dropDoubles(dataset);
  };
  dataset.transaction(clean).immediate();
}

/** The usual item counts had the doubles in them, and the next crawl must not be held for lacking those. */
function discountDoubles(dataset: Dataset): void {
  const sql = `SELECT 1 - total(items) FILTER (WHERE ${IS_UNCLEAN}) / total(items) FROM pages
    WHERE crawl = ${LAST_PUBLISHED}`;
  const share = dataset.prepare<[], number | null>(sql).pluck().get() ?? 1;
  if (share === 1) return;
  dataset
    .prepare(`UPDATE profiles SET profile = json_set(profile, '$.counts.items',
      CAST(ceil((profile ->> '$.counts.items') * ? - 1e-6) AS INTEGER)) WHERE NOT profile ->> '$.counts.incremental'`)
    .run(share);
}

/** The pages that are still unclean have a twin in their crawl. A file that has been written stays as it is. */
function dropDoubles(dataset: Dataset): void {
  const unfinished = `crawl IN (SELECT id FROM crawls WHERE state = 'crawling')`;
  dataset.exec(
    `DELETE FROM items WHERE (crawl, page) IN (SELECT crawl, id FROM pages WHERE ${unfinished} AND ${IS_UNCLEAN})`,
  );
  dataset
    .prepare(`UPDATE pages SET items = 0, reason = ?, result = iif(result = 'queued', 'skipped', result)
      WHERE (items > 0 OR result = 'queued') AND ${IS_UNCLEAN}`)
    .run(DOUBLED_REASON);
}
