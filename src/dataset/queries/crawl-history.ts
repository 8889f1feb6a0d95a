import type { Crawl } from '../crawls.js';
import type { Dataset } from '../open-dataset.js';

export interface CrawlEntry extends Pick<Crawl, 'id' | 'run' | 'definitionHash' | 'state' | 'startedAt' | 'savedAt'> {
  /** These three are JSON. */
  readonly counts: string | null;
  readonly changes: string | null;
  readonly hold: string | null;
  readonly failure: string | null;
  /** Relative to the dataset's folder. */
  readonly file: string | null;
  readonly hasPages: 0 | 1;
}

/** Newest first. */
export function crawlHistory(dataset: Dataset): CrawlEntry[] {
  const sql = `SELECT id, run, definition_hash AS definitionHash, state, started_at AS startedAt,
    coalesce(finished_at, saved_at) AS savedAt, counts, changes, hold, failure, output AS file,
    EXISTS (SELECT 1 FROM pages WHERE crawl = crawls.id) AS hasPages
    FROM crawls ORDER BY id DESC`;
  return dataset.prepare<[], CrawlEntry>(sql).all();
}
