// Junk that only repetition gives away is found when the crawl is over, so it makes no difference where or in how
// many attempts the pages were fetched.
import { LEAST_TITLES } from '../model/page-signs.js';
import { forgetChosen, startChoosing } from './forget.js';
import type { Dataset } from './open-dataset.js';

const REMEMBERED_SIGNATURES = 500;
/** An incremental spider may meet a wall one page a night, so its pages are compared with those of this many crawls. */
const COMPARED_CRAWLS = 14;

/** Several short links may lead to one real page, which is any that is neither short nor worded like a wall. */
const LEADS_TO_REAL_PAGE = `min(least) > 3 AND EXISTS (SELECT 1 FROM pages
  WHERE crawl = :crawl AND identity = signs.target AND (items > 0 OR result NOT IN ('done', 'blank', 'skipped') OR status IS NULL)
  AND NOT EXISTS (SELECT 1 FROM signs AS own WHERE own.identity = pages.identity AND own.least <= 5))`;

const LEARN = `REPLACE INTO junk_signatures (signature, crawl, reason)
  SELECT signature, :crawl, iif(target IS NULL, 'many pages have this same body: "' || said || '"', 'it redirects to ' || said)
  FROM signs WHERE signature IN (SELECT signature FROM signs GROUP BY signature HAVING count(*) >= min(min(least), ${LEAST_TITLES}))
  GROUP BY signature HAVING max(crawl) = :crawl AND NOT (${LEADS_TO_REAL_PAGE})
    AND (count(DISTINCT name) >= max(least) OR min(count(DISTINCT name), count(DISTINCT title)) >= ${LEAST_TITLES})`;

const MARK_REPEATED = `UPDATE pages SET result = 'junk', reason = known.reason
  FROM junk_signatures AS known CROSS JOIN signs USING (signature)
  WHERE signs.crawl = :crawl AND pages.crawl = :crawl AND pages.identity = signs.identity
    AND result IN ('done', 'blank', 'redirected', 'skipped')`;
const MARK_TARGETS = `UPDATE pages SET result = 'junk', reason = 'other pages redirect to it in place of their own content'
  WHERE crawl = :crawl AND (items > 0 OR result = 'blank') AND result != 'junk'
    AND redirected_from IN (SELECT id FROM pages WHERE crawl = :crawl AND result = 'junk')`;
const MARK_ORIGINS = `UPDATE pages SET result = 'junk', reason = 'it redirects to junk: ' || landing.reason
  FROM (SELECT signs.identity, junk.reason FROM signs JOIN pages AS junk ON junk.crawl = :crawl AND junk.identity = target
      WHERE signs.crawl = :crawl AND junk.result = 'junk'
    UNION ALL SELECT origin.identity, junk.reason FROM pages AS junk JOIN pages AS origin ON origin.id = junk.redirected_from
      WHERE junk.crawl = :crawl AND junk.result = 'junk') AS landing
  WHERE pages.crawl = :crawl AND pages.identity = landing.identity AND result = 'redirected'`;
const CHOOSE_EARLIER = `INSERT OR IGNORE INTO chosen (identity, url) SELECT identity, identity FROM signs
  WHERE crawl < :crawl AND target IS NULL AND signature IN (SELECT signature FROM junk_signatures)
    AND identity IN (SELECT identity FROM harvested)`;

/** Marks the pages that share a body, takes their items away, and counts those. A second call finds none. */
export function sweepJunk(dataset: Dataset, crawl: number, incremental: boolean): number {
  const run = (sql: string): number => dataset.prepare(sql).run({ crawl }).changes;
  const junk = `FROM pages WHERE crawl = :crawl AND result = 'junk'`;
  const sweep = (): number => {
    run(`DELETE FROM signs WHERE crawl < :crawl - ${incremental ? COMPARED_CRAWLS : 0}`);
    run(`DELETE FROM signs WHERE crawl < :crawl
      AND EXISTS (SELECT 1 FROM pages WHERE crawl = :crawl AND identity = signs.identity AND status IS NOT NULL)`);
    run(LEARN);
    run(`DELETE FROM junk_signatures WHERE signature NOT IN
      (SELECT signature FROM junk_signatures ORDER BY crawl DESC LIMIT ${REMEMBERED_SIGNATURES})`);
    if (dataset.prepare('SELECT 1 FROM junk_signatures').get()) {
      run(MARK_REPEATED);
      run(MARK_TARGETS);
      startChoosing(dataset);
      if (run(CHOOSE_EARLIER) > 0) forgetChosen(dataset, 'junk');
    }
    if (!dataset.prepare(`SELECT 1 ${junk}`).get({ crawl })) return 0;
    run(MARK_ORIGINS);
    for (const table of ['readings', 'signs']) run(`DELETE FROM ${table} WHERE identity IN (SELECT identity ${junk})`);
    run(`UPDATE pages SET items = 0 WHERE id IN (SELECT id ${junk})`);
    return run(`DELETE FROM items WHERE crawl = :crawl AND page IN (SELECT id ${junk})`);
  };
  return dataset.transaction(sweep).immediate();
}
