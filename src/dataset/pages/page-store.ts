import type Database from 'better-sqlite3';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { openSqliteFile, openSqliteFileOrCopy, SMALL_FOOTPRINT, type SqliteFormat } from '../../machine/sqlite-file.js';
import { PAGE_MIGRATIONS } from './page-schema.js';

/** A project's stored pages and their full-text index. Any number of processes may use it at once. */
export type PageStore = Database.Database;

const FORMAT: SqliteFormat = {
  mark: 'pcpg',
  migrations: PAGE_MIGRATIONS,
  // A page must be on disk before a checkpoint calls it done.
  pragmas: ['synchronous = FULL', ...SMALL_FOOTPRINT],
  shrinks: true,
  lockWaitMs: 60_000,
};

/** Creates or upgrades the file. */
export function openPageStore(file: string): PageStore {
  return openSqliteFile(file, FORMAT);
}

/** Where the file cannot be written, a private copy of it. */
export function openPageStoreToRead(file: string): PageStore {
  return openSqliteFileOrCopy(file, FORMAT);
}

export function withPageStore<Result>(
  file: string,
  access: 'read' | 'write',
  work: (pages: PageStore) => Result,
): Result {
  const pages = access === 'read' ? openPageStoreToRead(file) : openPageStore(file);
  try {
    return work(pages);
  } catch (error) {
    throw explainStorageFault(error, file);
  } finally {
    pages.close();
  }
}
