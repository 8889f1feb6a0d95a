// The first release remembered only that a page was harvested. What it gave is in the published files.
import { statSync } from 'node:fs';
import { relative } from 'node:path';
import { canonicalUrl } from '../../extract/canonical-url.js';
import { cleanUrl } from '../../extract/links/clean-url.js';
import type { Dataset } from '../open-dataset.js';
import { itemsInFile, parseItem } from '../queries/item-batches.js';
import { publishedFiles } from '../queries/published-files.js';
import { prepareAll } from '../statements.js';
import { FINGERPRINT_COLUMNS, fingerprintOf } from './fingerprint.js';
import type { RecordSettings } from './records.js';

const STATEMENTS = {
  anyUnrecorded: 'SELECT 1 FROM harvested WHERE record IS NULL',
  isUnrecorded: 'SELECT 1 FROM harvested WHERE identity = ? AND record IS NULL',
  add: `INSERT OR IGNORE INTO records (identity, url, depth, crawl, ${FINGERPRINT_COLUMNS}, born_at, checked_at)
    VALUES (:identity, :url, 1, :crawl, :digest, :title, :text, :rest, :sketch, :datedAt, min(coalesce(:datedAt, :at), :at), :at)`,
  link: 'UPDATE harvested SET record = (SELECT id FROM records WHERE identity = :identity) WHERE identity = :identity',
  crawlOf: 'SELECT id FROM crawls WHERE output = ?',
};

/** Gives a record to each harvested page that has none. After a kill it goes on where it was. */
export async function recordEarlierFiles(dataset: Dataset, folder: string, settings: RecordSettings): Promise<void> {
  const sql = prepareAll(dataset, STATEMENTS);
  if (!sql.anyUnrecorded.get()) return;
  const record = dataset.transaction((lines: readonly string[], crawl: unknown, fileTime: number): void => {
    for (const item of lines.map(parseItem)) {
      if (typeof item?.url !== 'string') continue;
      const url = settings.cleansUrls ? cleanUrl(item.url) : item.url;
      const identity = canonicalUrl(url);
      if (!sql.isUnrecorded.get(identity)) continue;
      const at = Date.parse(String(item.scraped_at)) || fileTime;
      sql.add.run({ identity, url, crawl, at, ...fingerprintOf([item]) });
      sql.link.run({ identity });
    }
  });
  // A complete spider's newest file has all that is still there.
  for (const file of publishedFiles(folder).slice(0, settings.incremental ? undefined : 1)) {
    const crawl = sql.crawlOf.pluck().get(relative(folder, file)) ?? null;
    const fileTime = Math.round(statSync(file).mtimeMs);
    for await (const lines of itemsInFile(file)) record.immediate(lines, crawl, fileTime);
  }
  dataset.exec('UPDATE harvested SET record = 0 WHERE record IS NULL');
}
