import { statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { COMMAND_HASH } from '../../model/crawl-profile.js';
import { IS_COMPLETE, LAST_COMPLETE, LAST_PUBLISHED } from '../crawls.js';
import { IS_MISSING } from '../lost-pages.js';
import type { Dataset } from '../open-dataset.js';
import { UNARCHIVED_REASON } from '../page.js';
import { identitiesIn } from '../record/find-record.js';
import { publishedFiles } from './published-files.js';

export interface PublishedCrawl {
  /** Relative to the spider's folder. It may have been deleted since. */
  readonly file: string;
  /** Null for a file that crawl.db does not know. */
  readonly crawl: number | null;
  readonly at: number;
  /** Whether an item that it lacks is gone. */
  readonly isComplete: number | null;
}

const IS_UNREAD = `(result IN ('queued', 'failed', 'refused', 'junk') AND NOT coalesce(${IS_MISSING}, 0)
  OR reason IS '${UNARCHIVED_REASON}')`;

const CRAWL = `SELECT output AS file, id AS crawl, coalesce(finished_at, saved_at) AS at, state, ${IS_COMPLETE} AS isComplete
  FROM crawls`;

export function crawlOfFile(dataset: Dataset | null, file: string): PublishedCrawl | undefined {
  return dataset?.prepare<[string], PublishedCrawl>(`${CRAWL} WHERE output = ? ORDER BY id DESC LIMIT 1`).get(file);
}

/** Oldest first. As long as crawl.db knows the file `last`, the cost does not grow with the crawls before it. */
export function publishedAfter(folder: string, dataset: Dataset | null, last: string | null): PublishedCrawl[] {
  const known = last === null ? undefined : crawlOfFile(dataset, last);
  if (dataset && known) {
    const sql = `${CRAWL} WHERE id > ? AND state = 'published' ORDER BY id`;
    return dataset.prepare<[unknown], PublishedCrawl>(sql).all(known.crawl);
  }
  const files = new Set(publishedFiles(folder).map((file) => relative(folder, file)));
  const sql = `${CRAWL} WHERE output IS NOT NULL ORDER BY id`;
  const rows = dataset?.prepare<[], PublishedCrawl & { state: string }>(sql).all() ?? [];
  for (const { file, state } of rows) if (state !== 'published') files.delete(file);
  const isWanted = (file: string): boolean => files.has(file) && file > (last ?? '');
  const byFile = new Map(rows.filter(({ file }) => isWanted(file)).map((row) => [row.file, row]));
  // Names go by the local clock, which may be set back, so known crawls keep their own order.
  const inOrder = [...byFile.values()];
  const unknown = (file: string): PublishedCrawl => {
    return { file, crawl: null, at: Math.round(statSync(join(folder, file)).mtimeMs), isComplete: null };
  };
  return [...files]
    .reverse()
    .filter(isWanted)
    .map((file) => (byFile.has(file) && inOrder.shift()) || unknown(file));
}

/**
 * Tells the pages that a built-in crawl meant to read and could not. Their items are not gone for that.
 * An older crawl's pages are no longer on record, so there any page that the last complete crawl has
 * may have been unread.
 */
export function unreadPages(dataset: Dataset, crawl: number | null): (url: string | null) => boolean {
  const sql = `SELECT coalesce((SELECT crawl FROM pages WHERE crawl = ${LAST_COMPLETE}), ${LAST_PUBLISHED})
    FROM crawls WHERE id = :crawl AND definition_hash != '${COMMAND_HASH}'
    AND NOT EXISTS (SELECT 1 FROM pages WHERE crawl = :crawl)`;
  const standIn = dataset.prepare(sql).pluck().get({ crawl });
  const condition = standIn ? `items > 0 OR ${IS_UNREAD}` : IS_UNREAD;
  const page = dataset.prepare(`SELECT 1 FROM pages WHERE crawl = ? AND identity = ? AND (${condition})`);
  const identityOf = identitiesIn(dataset);
  return (url) => url !== null && page.get(standIn ?? crawl, identityOf(url)) !== undefined;
}

/**
 * Whether a built-in crawl stopped at a limit, or could not read a page that led the last published one to items
 * which it now has no trace of. Ask before it is published.
 */
export function missedPages(dataset: Dataset, crawl: number): boolean {
  const sql = `WITH RECURSIVE way (id) AS (
      SELECT coalesce(redirected_from, referrer) FROM pages AS old WHERE crawl = ${LAST_PUBLISHED} AND items > 0
        AND NOT EXISTS (SELECT 1 FROM pages WHERE crawl = :crawl AND identity = old.identity)
      UNION SELECT coalesce(redirected_from, referrer) FROM way JOIN pages USING (id))
    SELECT 1 FROM pages WHERE crawl = :crawl AND result = 'queued'
    UNION ALL SELECT 1 FROM pages WHERE crawl = :crawl AND ${IS_UNREAD}
      AND identity IN (SELECT identity FROM way JOIN pages USING (id))`;
  return dataset.prepare(sql).get({ crawl }) !== undefined;
}
