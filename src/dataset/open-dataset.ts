import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { UserError } from '../model/user-error.js';
import { MIGRATIONS } from './schema.js';

/** One spider's SQLite file: its crawls, their pages and their items. */
export type Dataset = Database.Database;

const CACHE_KB = 4000;
const MAX_IDLE_WAL_BYTES = 16 * 2 ** 20;

export function datasetFile(folder: string): string {
  return join(folder, 'crawl.db');
}

/** Creates or upgrades the file in a spider's folder. */
export function openDataset(folder: string): Dataset {
  mkdirSync(folder, { recursive: true });
  const dataset = new Database(datasetFile(folder));
  try {
    const version = dataset.pragma('user_version', { simple: true }) as number;
    if (version > MIGRATIONS.length) {
      throw new UserError(`${dataset.name} was written by a newer parallel-crawl; upgrade to use it`);
    }
    // A power cut may undo the last commits, but never half of one.
    dataset.pragma('synchronous = NORMAL');
    dataset.pragma('journal_mode = WAL');
    dataset.pragma(`cache_size = -${CACHE_KB}`);
    dataset.pragma(`journal_size_limit = ${MAX_IDLE_WAL_BYTES}`);
    if (version < MIGRATIONS.length) dataset.transaction(migrate).immediate(dataset);
    return dataset;
  } catch (error) {
    dataset.close();
    throw error;
  }
}

export function withDataset<Result>(folder: string, work: (dataset: Dataset) => Result): Result {
  const dataset = openDataset(folder);
  try {
    return work(dataset);
  } finally {
    dataset.close();
  }
}

function migrate(dataset: Dataset): void {
  const version = dataset.pragma('user_version', { simple: true }) as number;
  for (const migration of MIGRATIONS.slice(version)) dataset.exec(migration);
  dataset.pragma(`user_version = ${MIGRATIONS.length}`);
}
