// Pages are first gathered in the temporary table `chosen`, so that any number of them can be forgotten.
import type { Dataset } from './open-dataset.js';
import { HARVESTED_REASON } from './page.js';

export function startChoosing(dataset: Dataset): void {
  dataset.exec(`CREATE TEMP TABLE IF NOT EXISTS chosen (identity TEXT PRIMARY KEY, url TEXT NOT NULL, fields TEXT);
    DELETE FROM chosen`);
}

/** Makes the next crawl fetch the chosen pages again. `loss` is what they are already known to be. Call it in a transaction. */
export function forgetChosen(dataset: Dataset, loss: 'junk' | null): void {
  const isChosen = 'identity IN (SELECT identity FROM chosen)';
  const sql = `REPLACE INTO lost_pages (identity, url, fields, visit, depth, last_crawl, loss, forgotten, first_at, last_at)
    SELECT chosen.identity, chosen.url, fields, visit, coalesce(depth, 1), crawl, :loss, 1, :now, :now FROM chosen
    LEFT JOIN pages ON pages.id = (SELECT max(id) FROM pages WHERE crawl IN (SELECT id FROM kept) AND identity = chosen.identity)`;
  dataset
    .prepare(`WITH kept AS MATERIALIZED (SELECT DISTINCT crawl AS id FROM pages) ${sql}`)
    .run({ loss, now: Date.now() });
  dataset.exec(
    `REPLACE INTO forgotten_addresses SELECT identity, record FROM harvested WHERE record > 0 AND ${isChosen}`,
  );
  for (const table of ['harvested', 'readings', 'signs']) dataset.exec(`DELETE FROM ${table} WHERE ${isChosen}`);
  if (loss !== null) return;
  dataset.prepare('INSERT INTO forgettings VALUES (?)').run(Date.now());
  // An unfinished crawl has passed them over already.
  dataset
    .prepare(`UPDATE pages SET result = 'queued', reason = NULL
      WHERE crawl IN (SELECT id FROM crawls WHERE state = 'crawling') AND reason = ? AND source != 'entry' AND ${isChosen}`)
    .run(HARVESTED_REASON);
}
