import type { CrawlChanges, CrawlCounts } from '../model/crawl-counts.js';
import type { Hold } from '../model/held-crawl.js';
import type { Dataset } from './open-dataset.js';

/**
 * `crawling` is also the state of a checkpoint, and `discarded` is a checkpoint that was given up.
 * `publishing` and `holding` last while a file is moved. `superseded` was held until a newer crawl finished.
 */
export type CrawlState =
  'crawling' | 'publishing' | 'published' | 'holding' | 'held' | 'superseded' | 'failed' | 'discarded' | 'trial';

/** SQL for the id of the last published crawl. */
export const LAST_PUBLISHED = `(SELECT max(id) FROM crawls WHERE state = 'published')`;

/** It goes by what the checks found, and not by what was accepted, since the feed may have read the crawl before that. */
const IS_PARTIAL = `coalesce((SELECT profile ->> 'isPartial' OR EXISTS (SELECT 1 FROM json_each(findings)
    WHERE value ->> 'check' IN ('cut-short', 'failed-pages', 'errors', 'no-links'))
  FROM profiles WHERE profiles.crawl = crawls.id ORDER BY profiles.id DESC LIMIT 1), 0)`;
/**
 * For a row of `crawls`: whether an item that it lacks is gone. Scrapy's DeltaFetch shows itself only by skipping
 * something, so the crawl before must not have been incremental either.
 */
export const IS_COMPLETE = `NOT counts ->> 'incremental' AND NOT (SELECT counts ->> 'incremental' FROM crawls AS earlier
  WHERE earlier.id < crawls.id AND state = 'published' ORDER BY id DESC LIMIT 1) AND NOT ${IS_PARTIAL}`;
export const LAST_COMPLETE = `(SELECT id FROM crawls WHERE state = 'published' AND ${IS_COMPLETE} ORDER BY id DESC LIMIT 1)`;

export interface Crawl {
  readonly id: number;
  /** The last run that worked on it. */
  readonly run: string;
  readonly definitionHash: string;
  readonly state: CrawlState;
  readonly startedAt: number;
  readonly savedAt: number;
  /** How many URLs each of GENERATED_URLS has given. */
  readonly templateCursors: readonly number[];
  /** Null until it ends. */
  readonly counts: CrawlCounts | null;
  /** Null until it is published or held. */
  readonly finishedAt: number | null;
  readonly changes: CrawlChanges | null;
  /** Why it was held. A published crawl that has one was accepted. */
  readonly hold: Hold | null;
  /** Only for a replay: when the oldest page of its archive was fetched. */
  readonly archivedSince: number | null;
  /** Both are relative to the spider's folder, which may be moved. */
  readonly draft: string | null;
  readonly output: string | null;
}

type JsonColumn = 'counts' | 'changes' | 'hold';
type CrawlRow = Omit<Crawl, 'templateCursors' | JsonColumn> & { templateCursors: string } & Record<
    JsonColumn,
    string | null
  >;

const COLUMNS = `id, run, definition_hash AS definitionHash, state, started_at AS startedAt, saved_at AS savedAt,
  template_cursors AS templateCursors, counts, finished_at AS finishedAt, changes, hold, draft, output,
  archived_since AS archivedSince`;

function crawlOf(row: CrawlRow): Crawl {
  return {
    ...row,
    templateCursors: JSON.parse(row.templateCursors),
    counts: JSON.parse(row.counts ?? 'null'),
    changes: JSON.parse(row.changes ?? 'null'),
    hold: JSON.parse(row.hold ?? 'null'),
  };
}

function newestWhere(dataset: Dataset, condition: string, ...values: string[]): Crawl | null {
  const sql = `SELECT ${COLUMNS} FROM crawls WHERE ${condition} ORDER BY id DESC LIMIT 1`;
  const row = dataset.prepare<string[], CrawlRow>(sql).get(...values);
  return row ? crawlOf(row) : null;
}

export function latestCrawl(dataset: Dataset): Crawl | null {
  return newestWhere(dataset, 'true');
}

export function crawlPublishedBy(dataset: Dataset, run: string): Crawl | null {
  return newestWhere(dataset, `run = ? AND state = 'published'`, run);
}

export function newestCrawlIn(dataset: Dataset, state: CrawlState): Crawl | null {
  return newestWhere(dataset, 'state = ?', state);
}

/** The newest that was published from the site itself, and not from its archive. */
export function newestLiveCrawl(dataset: Dataset): Crawl | null {
  return newestWhere(dataset, `state = 'published' AND archived_since IS NULL`);
}

/** When a recrawl last found a page changed or gone. */
export function lastRecrawledChange(dataset: Dataset): number | null {
  return dataset.prepare<[], number | null>('SELECT max(at) FROM changes WHERE crawl IS NULL').pluck().get() ?? null;
}

/** Any checkpoint is discarded. */
export function beginCrawl(
  dataset: Dataset,
  run: string,
  definitionHash: string,
  now: number,
  archivedSince: number | null = null,
): Crawl {
  return dataset.transaction((): Crawl => {
    dataset.exec(`UPDATE crawls SET state = 'discarded' WHERE state = 'crawling'`);
    const row = dataset
      .prepare(
        `INSERT INTO crawls (run, definition_hash, state, started_at, saved_at, archived_since)
         VALUES (?, ?, 'crawling', ?, ?, ?) RETURNING ${COLUMNS}`,
      )
      .get(run, definitionHash, now, now, archivedSince);
    return crawlOf(row as CrawlRow);
  })();
}

export function adoptCrawl(dataset: Dataset, crawl: number, run: string): void {
  dataset.prepare('UPDATE crawls SET run = ? WHERE id = ?').run(run, crawl);
  dataset.prepare('UPDATE profiles SET run = ? WHERE crawl = ?').run(run, crawl);
}

/** Ends a crawl that will not be published. */
export function closeCrawl(
  dataset: Dataset,
  crawl: number,
  ending: { readonly state: 'failed' | 'trial'; readonly counts: CrawlCounts; readonly failure: string | null },
): void {
  dataset
    .prepare('UPDATE crawls SET state = ?, counts = ?, failure = ? WHERE id = ?')
    .run(ending.state, JSON.stringify(ending.counts), ending.failure, crawl);
}

/**
 * Keeps the pages and items of the latest crawl, the latest published one and a held one, so the file stops growing.
 * The latest complete one stays too, since only its pages tell an item that is gone from one that it could not read.
 */
export function dropOldPages(dataset: Dataset): void {
  const obsolete = `SELECT id FROM crawls WHERE id < (SELECT max(id) FROM crawls)
    AND state != 'held' AND id IS NOT ${LAST_PUBLISHED} AND id IS NOT ${LAST_COMPLETE}`;
  dataset.transaction((): void => {
    // No caller has a checkpoint that will be continued.
    dataset.exec('DELETE FROM cookies');
    for (const table of ['pages', 'items', 'ignored_links', 'versions', 'retries', 'speeds']) {
      dataset.exec(`DELETE FROM ${table} WHERE crawl IN (${obsolete})`);
    }
  })();
}
