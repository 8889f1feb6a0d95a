import { existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type Database from 'better-sqlite3';
import { isBusy } from '../errors/storage-fault.js';
import { openSqlite } from './sqlite-driver.js';

// A lock is lost silently if its handle is garbage-collected.
const openLocks = new Set<Database.Database>();

export interface FileLock {
  /** Deletes the file too, so a lock's name must not be used for anything new afterwards. */
  release(): void;
}

const RETRY_MS = 100;

function lockedDatabase(file: string): Database.Database | null {
  const database = openSqlite(file, { timeout: 0 });
  try {
    database.pragma('journal_mode = MEMORY');
    database.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    database.close();
    if (isBusy(error)) return null;
    throw error;
  }
  return database;
}

/** Waits its turn, and has the lock for as long as `work` takes. The file stays. */
export async function withLock<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  for (; ; await sleep(RETRY_MS * Math.random())) {
    const database = lockedDatabase(file);
    if (!database) continue;
    try {
      return await work();
    } finally {
      database.close();
    }
  }
}

/** A lock that the kernel frees the instant its holder dies. Null when another process has it. */
export function tryLock(file: string): FileLock | null {
  const database = lockedDatabase(file);
  if (!database) return null;
  openLocks.add(database);
  return {
    release(): void {
      rmSync(file, { force: true });
      database.close();
      openLocks.delete(database);
    },
  };
}

/** Only reads, so that two processes that ask at once do not mistake each other for the holder. */
export function isLocked(file: string): boolean {
  let database: Database.Database | undefined;
  try {
    database = openSqlite(file, { timeout: 0, readonly: true, fileMustExist: true });
    database.pragma('schema_version');
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    if (existsSync(file)) throw error;
    return false;
  } finally {
    database?.close();
  }
}
