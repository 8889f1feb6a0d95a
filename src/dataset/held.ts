import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CrawlCounts } from '../model/crawl-counts.js';
import type { Hold } from '../model/held-crawl.js';
import { type Crawl, newestCrawlIn } from './crawls.js';
import type { Dataset } from './open-dataset.js';
import { FINGERPRINT_COLUMNS } from './record/fingerprint.js';

const CARRIED_REASON = 'its item comes from a held crawl';

export type Held = Crawl & { readonly hold: Hold; readonly counts: CrawlCounts; readonly output: string };

/** The crawl that waits to be accepted. One whose file was deleted has been turned down. */
export function heldCrawlIn(dataset: Dataset, folder: string): Held | null {
  const crawl = newestCrawlIn(dataset, 'held') as Held | null;
  return crawl && existsSync(join(folder, crawl.output)) ? crawl : null;
}

/** A command's crawl has none. */
export function hasPages(dataset: Dataset, crawl: number): boolean {
  return dataset.prepare('SELECT 1 FROM pages WHERE crawl = ?').get(crawl) !== undefined;
}

/** Copies and counts the items of each page of `held` that gave none in `crawl`. A second call finds none. */
export function carryItems(dataset: Dataset, held: number, crawl: number): number {
  const pairs = `pages AS old JOIN pages AS now ON now.crawl = :crawl AND now.identity = old.identity`;
  // A page that this crawl found unchanged, gone or a copy has no need of the held item.
  const lacking = `old.crawl = :held AND old.items > 0 AND now.items = 0
    AND NOT EXISTS (SELECT 1 FROM versions WHERE crawl = :crawl AND identity = old.identity)`;
  const columns = 'identity, url, host, kind, source, visit, depth';
  const version = `identity, change, owner, url, recipe, canonical, etag, last_modified, ${FINGERPRINT_COLUMNS}`;
  const run = (sql: string): number => dataset.prepare(sql).run({ held, crawl, reason: CARRIED_REASON }).changes;
  return dataset
    .transaction((): number => {
      run(`INSERT OR IGNORE INTO pages (crawl, ${columns}, result, reason)
        SELECT :crawl, ${columns}, 'skipped', :reason FROM pages WHERE crawl = :held AND items > 0 ORDER BY id`);
      const carried = run(`INSERT INTO items (crawl, page, json) SELECT :crawl, now.id, json
        FROM ${pairs} JOIN items ON items.crawl = :held AND items.page = old.id WHERE ${lacking} ORDER BY items.id`);
      run(`UPDATE pages AS now SET items = old.items FROM pages AS old
        WHERE now.crawl = :crawl AND now.identity = old.identity AND ${lacking}`);
      run(`INSERT OR IGNORE INTO versions (crawl, ${version}) SELECT :crawl, ${version} FROM versions
        WHERE crawl = :held AND identity IN (SELECT identity FROM pages WHERE crawl = :held AND items > 0)`);
      return carried;
    })
    .immediate();
}
