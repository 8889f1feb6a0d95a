// A spider's state as one file, for crossing between machines.
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { openSqlite } from '../machine/sqlite-driver.js';
import { type Dataset, datasetFile, openDataset } from './open-dataset.js';

const PAGES_PER_STEP = 1000;

/** Consistent even while a crawler writes. */
export async function saveSnapshot(folder: string, file: string): Promise<void> {
  removeSnapshot(file);
  mkdirSync(dirname(file), { recursive: true });
  const dataset = openDataset(folder);
  try {
    // Without an open read, each of the crawler's commits would start the copy again.
    dataset.exec('BEGIN; SELECT 1 FROM crawls LIMIT 1');
    await dataset.backup(file, { progress: () => PAGES_PER_STEP });
  } finally {
    dataset.close();
  }
}

/** In one transaction, so that neither a crash nor a reader sees half of it. */
export async function restoreSnapshot(file: string, folder: string): Promise<void> {
  openDataset(folder).close();
  const snapshot = openSqlite(file, { fileMustExist: true });
  try {
    await snapshot.backup(datasetFile(folder), { progress: () => PAGES_PER_STEP });
  } finally {
    snapshot.close();
  }
}

export function removeSnapshot(file: string): void {
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(`${file}${suffix}`, { force: true });
}

/** Changes with each crawl that is published, held or accepted, and when pages are forgotten or recrawled, but not with a checkpoint. */
export function historyDigest(dataset: Dataset): string {
  // Accepting a held crawl shows in its state. To count its profile too would change the digest when a file is upgraded.
  const sql = `SELECT id, state, finished_at FROM crawls WHERE finished_at IS NOT NULL
    UNION ALL SELECT id, 'accepted', NULL FROM profiles
      WHERE accepted AND NOT EXISTS (SELECT 1 FROM crawls WHERE crawls.id = profiles.crawl AND hold IS NOT NULL)
    UNION ALL SELECT rowid, 'forgot', at FROM forgettings
    UNION ALL SELECT recrawls, 'recrawled', NULL FROM memory WHERE recrawls > 0 ORDER BY 1, 2`;
  return createHash('sha256')
    .update(JSON.stringify(dataset.prepare(sql).raw().all()))
    .digest('hex');
}
