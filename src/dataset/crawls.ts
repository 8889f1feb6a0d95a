import type { CrawlCounts } from '../model/crawl-counts.js';
import type { Dataset } from './open-dataset.js';

/** `crawling` is also the state of a checkpoint. `discarded` is a checkpoint that was given up. */
export type CrawlState = 'crawling' | 'publishing' | 'published' | 'failed' | 'discarded' | 'trial';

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
  /** Both are relative to the spider's folder, which may be moved. */
  readonly draft: string | null;
  readonly output: string | null;
}

type CrawlRow = Omit<Crawl, 'templateCursors' | 'counts'> & { templateCursors: string; counts: string | null };

const COLUMNS = `id, run, definition_hash AS definitionHash, state, started_at AS startedAt, saved_at AS savedAt,
  template_cursors AS templateCursors, counts, draft, output`;

function crawlOf(row: CrawlRow): Crawl {
  return { ...row, templateCursors: JSON.parse(row.templateCursors), counts: JSON.parse(row.counts ?? 'null') };
}

export function latestCrawl(dataset: Dataset): Crawl | null {
  const row = dataset.prepare<[], CrawlRow>(`SELECT ${COLUMNS} FROM crawls ORDER BY id DESC LIMIT 1`).get();
  return row ? crawlOf(row) : null;
}

export function crawlPublishedBy(dataset: Dataset, run: string): Crawl | null {
  const row = dataset
    .prepare<[string], CrawlRow>(`SELECT ${COLUMNS} FROM crawls WHERE run = ? AND state = 'published' ORDER BY id DESC`)
    .get(run);
  return row ? crawlOf(row) : null;
}

/** Any checkpoint is discarded. */
export function beginCrawl(dataset: Dataset, run: string, definitionHash: string, now: number): Crawl {
  return dataset.transaction((): Crawl => {
    dataset.exec(`UPDATE crawls SET state = 'discarded' WHERE state = 'crawling'`);
    const row = dataset
      .prepare(
        `INSERT INTO crawls (run, definition_hash, state, started_at, saved_at)
         VALUES (?, ?, 'crawling', ?, ?) RETURNING ${COLUMNS}`,
      )
      .get(run, definitionHash, now, now);
    return crawlOf(row as CrawlRow);
  })();
}

export function adoptCrawl(dataset: Dataset, crawl: number, run: string): void {
  dataset.prepare('UPDATE crawls SET run = ? WHERE id = ?').run(run, crawl);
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

/** Keeps the pages and items of the latest crawl and of the latest published one, so the file stops growing. */
export function dropOldPages(dataset: Dataset): void {
  const obsolete = `SELECT id FROM crawls WHERE id < (SELECT max(id) FROM crawls)
    AND id IS NOT (SELECT max(id) FROM crawls WHERE state = 'published')`;
  dataset.transaction((): void => {
    for (const table of ['pages', 'items', 'ignored_links']) {
      dataset.exec(`DELETE FROM ${table} WHERE crawl IN (${obsolete})`);
    }
  })();
}
