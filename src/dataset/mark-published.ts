import { rememberPages } from './known-pages.js';
import { settleLosses } from './lost-pages.js';
import type { Dataset } from './open-dataset.js';
import { HARVESTED_REASON } from './page.js';
import { publishVersions } from './record/publish-versions.js';
import { dropUnusedReadings } from './stored-readings.js';

/** Records that a crawl's file is in place. Either state supersedes a crawl that was held before. */
export function markMoved(dataset: Dataset, crawl: number, state: 'published' | 'held'): void {
  dataset.exec(`UPDATE crawls SET state = 'superseded', output = NULL WHERE state = 'held'`);
  dataset.prepare('UPDATE crawls SET state = ?, draft = NULL WHERE id = ?').run(state, crawl);
  if (state === 'held') return;
  markHarvested(dataset, crawl);
  publishVersions(dataset, crawl);
  rememberPages(dataset, crawl);
  settleLosses(dataset, crawl);
  withdrawFromCheckpoint(dataset, crawl);
  dropUnusedReadings(dataset, crawl);
}

function markHarvested(dataset: Dataset, crawl: number): void {
  const withItems = 'FROM pages WHERE crawl = ? AND items > 0';
  dataset.prepare(`INSERT OR IGNORE INTO harvested (identity) SELECT identity ${withItems}`).run(crawl);
  dataset
    .prepare(
      `INSERT OR IGNORE INTO harvested (identity) SELECT identity FROM pages WHERE id IN (SELECT redirected_from ${withItems})`,
    )
    .run(crawl);
}

/** An incremental crawl that began while this one was held has fetched the same pages, and must not publish them too. */
function withdrawFromCheckpoint(dataset: Dataset, accepted: number): void {
  const doubled = `SELECT now.crawl, now.id FROM crawls AS own, crawls AS later, pages AS now, pages AS old
    WHERE own.id = :accepted AND own.hold ->> 'incremental' AND later.id > own.id AND later.state = 'crawling'
    AND now.crawl = later.id AND old.crawl = own.id AND old.identity = now.identity AND old.items > 0 AND now.items > 0`;
  dataset.prepare(`DELETE FROM items WHERE (crawl, page) IN (${doubled})`).run({ accepted });
  dataset
    .prepare(
      `UPDATE pages SET items = 0, result = 'skipped', reason = :reason WHERE id IN (SELECT id FROM (${doubled}))`,
    )
    .run({ accepted, reason: HARVESTED_REASON });
}
