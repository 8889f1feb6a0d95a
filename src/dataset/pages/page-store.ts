import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { explainStorageFault } from '../../model/storage-fault.js';
import { errorCode, UserError } from '../../model/user-error.js';
import { PAGE_MIGRATIONS } from './page-schema.js';

/** A project's stored pages and their full-text index. Any number of processes may use it at once. */
export type PageStore = Database.Database;

const LOCK_WAIT_MS = 60_000;
const OPEN_ATTEMPTS = 100;
const CACHE_KB = 4000;
const MAX_IDLE_WAL_BYTES = 16 * 2 ** 20;

function versionOf(pages: PageStore): number {
  return pages.pragma('user_version', { simple: true }) as number;
}

function migrate(pages: PageStore): void {
  for (const migration of PAGE_MIGRATIONS.slice(versionOf(pages))) pages.exec(migration);
  pages.pragma(`user_version = ${PAGE_MIGRATIONS.length}`);
}

function prepare(pages: PageStore): PageStore {
  const version = versionOf(pages);
  if (version > PAGE_MIGRATIONS.length) {
    throw new UserError(`${pages.name} was written by a newer parallel-crawl; upgrade to use it`);
  }
  // So that pruning gives the space back.
  if (version === 0) pages.pragma('auto_vacuum = INCREMENTAL');
  pages.pragma('journal_mode = WAL');
  // A page must be on disk before a checkpoint calls it done.
  pages.pragma('synchronous = FULL');
  pages.pragma(`cache_size = -${CACHE_KB}`);
  pages.pragma(`journal_size_limit = ${MAX_IDLE_WAL_BYTES}`);
  if (version < PAGE_MIGRATIONS.length) pages.transaction(migrate).immediate(pages);
  return pages;
}

/** Creates or upgrades the file. */
export function openPageStore(file: string): PageStore {
  const isNew = !existsSync(`${file}-wal`);
  for (let attempt = 1; ; attempt += 1) {
    let pages: PageStore | undefined;
    try {
      mkdirSync(dirname(file), { recursive: true });
      pages = new Database(file, { timeout: LOCK_WAIT_MS });
      return prepare(pages);
    } catch (error) {
      pages?.close();
      // SQLite does not wait for the lock when several processes turn a new file to WAL at once.
      const isRace = isNew && errorCode(error)?.startsWith('SQLITE_BUSY') && attempt < OPEN_ATTEMPTS;
      if (!isRace) throw explainStorageFault(error, file);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * 20);
    }
  }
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
