import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type Database from 'better-sqlite3';
import { damaged } from '../errors/storage-fault.js';
import { openSqliteFile, openSqliteFileToRead, SMALL_FOOTPRINT, type SqliteFormat } from '../machine/sqlite-file.js';
import { MIGRATIONS } from './schema.js';

/** One spider's SQLite file: its crawls, their pages and their items. */
export type Dataset = Database.Database;

const FORMAT: SqliteFormat = {
  mark: 'pcsp',
  migrations: MIGRATIONS,
  // A power cut may undo the last commits, but never half of one.
  pragmas: ['synchronous = NORMAL', ...SMALL_FOOTPRINT],
  lockWaitMs: 5000,
};

export function datasetFile(folder: string): string {
  return join(folder, 'crawl.db');
}

/** Creates or upgrades the file in a spider's folder. */
export function openDataset(folder: string): Dataset {
  refuseEmptied(folder);
  return openSqliteFile(datasetFile(folder), FORMAT);
}

/** Null when the folder has no dataset, or a crawler is only just creating it. The caller closes it. */
export function openForReading(folder: string): Dataset | null {
  refuseEmptied(folder);
  return openSqliteFileToRead(datasetFile(folder), FORMAT);
}

export function withDataset<Result>(folder: string, work: (dataset: Dataset) => Result): Result {
  const dataset = openDataset(folder);
  try {
    return work(dataset);
  } finally {
    dataset.close();
  }
}

/** SQLite takes a file of 0 bytes for a new one, and an incremental spider would then publish everything again. */
function refuseEmptied(folder: string): void {
  const file = datasetFile(folder);
  if (existsSync(join(folder, 'latest.jsonl')) && statSync(file, { throwIfNoEntry: false })?.size === 0)
    throw damaged(file);
}
