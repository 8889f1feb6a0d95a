import { statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { IS_MISSING } from '../lost-pages.js';
import type { Dataset } from '../open-dataset.js';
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

// Scrapy's DeltaFetch shows itself only by skipping something, so the crawl before must have been complete too.
const CRAWL = `SELECT output AS file, id AS crawl, coalesce(finished_at, saved_at) AS at, state,
    NOT counts ->> 'incremental' AND NOT (SELECT counts ->> 'incremental' FROM crawls AS earlier
      WHERE earlier.id < crawls.id AND state = 'published' ORDER BY id DESC LIMIT 1) AS isComplete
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

/** Tells the pages that a built-in crawl meant to read and could not. Their items are not gone for that. */
export function unreadPages(dataset: Dataset, crawl: number | null): (url: string | null) => boolean {
  const identityOf = identitiesIn(dataset);
  const unread = dataset.prepare(`SELECT 1 FROM pages WHERE crawl = ? AND identity = ?
    AND result IN ('queued', 'failed', 'refused', 'junk') AND NOT coalesce(${IS_MISSING}, 0)`);
  return (url) => url !== null && unread.get(crawl, identityOf(url)) !== undefined;
}
