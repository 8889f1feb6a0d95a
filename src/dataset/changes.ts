import type { CrawlChanges } from '../model/crawl-counts.js';
import type { LostPage } from '../model/held-crawl.js';
import { withoutPasswords } from '../text/printable.js';
import { readableUrl } from '../text/readable-url.js';
import { counted, shortened } from '../text/wording.js';
import { LAST_PUBLISHED } from './crawls.js';
import type { Dataset } from './open-dataset.js';
import { HARVESTED_REASON } from './page.js';
import { commonestReason, type Reason } from './page-totals.js';

const LONGEST_QUOTE = 200;

const contentOf = (page: string): string =>
  `(SELECT group_concat(json_remove(json, '$.scraped_at')) FROM items WHERE crawl = ${page}.crawl AND page = ${page}.id)`;
const GONE = `FROM pages AS old LEFT JOIN pages AS now ON now.crawl = :crawl AND now.identity = old.identity
  WHERE old.crawl = ${LAST_PUBLISHED} AND old.items > 0 AND coalesce(now.items, 0) = 0`;
const WHY_GONE = `CASE WHEN now.id IS NULL THEN 'no longer linked'
  WHEN now.result = 'queued' THEN 'not reached before a CLOSESPIDER limit'
  WHEN now.result = 'redirected' THEN 'redirected elsewhere'
  ELSE coalesce(now.reason, 'read, but the selectors found no item') END`;

/** Compares a crawl's pages that gave items with those of the last published one. */
export function changesIn(dataset: Dataset, crawl: number, incremental: boolean): CrawlChanges {
  if (incremental) {
    const sql = `SELECT count(*) FILTER (WHERE items > 0 AND coalesce(change, 'new') = 'new') AS new,
        count(*) FILTER (WHERE items > 0 AND change = 'changed') AS changed,
        count(*) FILTER (WHERE change = 'unchanged') AS unchanged, count(*) FILTER (WHERE change = 'gone') AS gone,
        count(*) FILTER (WHERE reason = ? AND items = 0) AS notRead
      FROM pages LEFT JOIN versions USING (crawl, identity) WHERE crawl = ?`;
    return dataset.prepare(sql).get(HARVESTED_REASON, crawl) as CrawlChanges;
  }
  const sql = `SELECT count(*) AS total, count(old.id) AS known,
      count(*) FILTER (WHERE old.id IS NOT NULL AND ${contentOf('now')} = ${contentOf('old')}) AS unchanged,
      (SELECT count(*) ${GONE}) AS gone
    FROM pages AS now LEFT JOIN pages AS old ON old.crawl = ${LAST_PUBLISHED} AND old.identity = now.identity AND old.items > 0
    WHERE now.crawl = :crawl AND now.items > 0`;
  type Row = Record<'total' | 'known' | 'unchanged' | 'gone', number>;
  const { total, known, unchanged, gone } = dataset.prepare(sql).get({ crawl }) as Row;
  return { new: total - known, changed: known - unchanged, unchanged, gone };
}

/** What became of most of the pages that gave items in the last published crawl, and give none in this one. */
export function causeOfLoss(dataset: Dataset, crawl: number): string | null {
  const sql = `SELECT count(*) AS count, old.url, min(old.id), ${WHY_GONE} AS reason
    ${GONE} GROUP BY 4 ORDER BY 1 DESC LIMIT 1`;
  const fate = dataset.prepare<{ crawl: number }, Reason>(sql).get({ crawl });
  if (!fate) return null;
  // A listing that failed takes the pages behind it along.
  const failure = fate.reason === 'no longer linked' ? causeOfFailures(dataset, crawl) : null;
  return failure === null ? worded(fate) : `${worded(fate)}; ${failure}`;
}

/** Some of the pages that `causeOfLoss` is about, in the order of their addresses. */
export function gonePages(dataset: Dataset, crawl: number, offset: number, limit: number): LostPage[] {
  const sql = `SELECT old.url, ${WHY_GONE} AS why ${GONE} ORDER BY old.identity LIMIT :limit OFFSET :offset`;
  return dataset.prepare<object, LostPage>(sql).all({ crawl, offset, limit });
}

export function causeOfFailures(dataset: Dataset, crawl: number): string | null {
  const failure = commonestReason(dataset, crawl, ['failed', 'refused', 'junk']);
  return failure ? worded(failure) : null;
}

function worded({ count, reason, url }: Reason): string {
  const example = `${count > 1 ? 'such as ' : ''}${shortened(readableUrl(withoutPasswords(url)), LONGEST_QUOTE)}`;
  return `${counted(count, 'page')}: ${shortened(reason, LONGEST_QUOTE)} (${example})`;
}
