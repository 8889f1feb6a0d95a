import type Database from 'better-sqlite3';
import { openSqliteFile, type SqliteFormat } from '../../machine/sqlite-file.js';
import { explainStorageFault } from '../../model/storage-fault.js';
import { PAGE_MIGRATIONS } from './page-schema.js';

/** A project's stored pages and their full-text index. Any number of processes may use it at once. */
export type PageStore = Database.Database;

const CACHE_KB = 4000;
const MAX_IDLE_WAL_BYTES = 16 * 2 ** 20;

const FORMAT: SqliteFormat = {
  mark: 'pcpg',
  migrations: PAGE_MIGRATIONS,
  // A page must be on disk before a checkpoint calls it done.
  pragmas: ['synchronous = FULL', `cache_size = -${CACHE_KB}`, `journal_size_limit = ${MAX_IDLE_WAL_BYTES}`],
  shrinks: true,
  lockWaitMs: 60_000,
};

/** Creates or upgrades the file. */
export function openPageStore(file: string): PageStore {
  return openSqliteFile(file, FORMAT);
}

export function withPageStore<Result>(file: string, work: (pages: PageStore) => Result): Result {
  const pages = openPageStore(file);
  try {
    return work(pages);
  } catch (error) {
    throw explainStorageFault(error, file);
  } finally {
    pages.close();
  }
}
