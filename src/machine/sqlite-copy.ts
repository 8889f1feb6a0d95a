// Private copies of SQLite files that cannot be written where they are. What is written to a copy is lost with it.
import { chmodSync, constants, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type Database from 'better-sqlite3';
import { explainStorageFault } from '../errors/storage-fault.js';
import { errorCode, UserError } from '../errors/user-error.js';
import { openSqlite } from './sqlite-driver.js';

/** In the header, two bytes that are 2 in a file with a write-ahead log, and 1 otherwise. */
const LOG_MODE_OFFSET = 18;

/** SQLite reads a file with a write-ahead log through an index beside it, which it must be able to make or find. */
export function lacksLogIndex(error: unknown): boolean {
  return /^SQLITE_(?:CANTOPEN|READONLY|IOERR_SHM)/.test(errorCode(error) ?? '');
}

function copyTo(copy: string, file: string): void {
  const original = openSqlite(file, { readonly: true });
  try {
    // One moment of a file that another user may be writing.
    original.prepare('VACUUM INTO ?').run(copy);
  } catch (error) {
    if (!lacksLogIndex(error)) throw error;
    // Without an index nobody is writing, so the bytes will do. The log holds a dead process's last commits.
    for (const ending of ['', '-wal'].filter((one) => existsSync(file + one))) {
      copyFileSync(file + ending, copy + ending, constants.COPYFILE_FICLONE);
      chmodSync(copy + ending, 0o600);
    }
  } finally {
    original.close();
  }
}

/** In the temporary folder, but without a name there, so that it goes however this process ends. No file is an empty one. */
export function copyOnDisk(file: string): Database.Database {
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), 'parallel-crawl-copy-'));
    const copy = join(folder, 'copy.db');
    if (existsSync(file)) copyTo(copy, file);
    const database = openSqlite(copy);
    database.pragma('journal_mode = MEMORY');
    database.pragma('synchronous = OFF');
    return database;
  } catch (error) {
    const lacksRoom = !folder || /^(?:ENOSPC|EDQUOT|SQLITE_FULL)$/.test(errorCode(error) ?? '');
    if (!lacksRoom) throw explainStorageFault(error, file);
    const remedy = 'set TMPDIR to a writable folder with room for it';
    throw new UserError(`${file} must be copied to be read here, and ${tmpdir()} cannot take it; ${remedy}`, {
      cause: error,
    });
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** For a full disk, where the temporary folder is likely to be full too. */
export function copyInMemory(file: string): Database.Database {
  const bytesOf = (lockingMode: string): Buffer => {
    const original = openSqlite(file, { fileMustExist: true });
    try {
      original.pragma(`locking_mode = ${lockingMode}`);
      original.pragma('schema_version');
      return original.serialize();
    } finally {
      original.close();
    }
  };
  let bytes: Buffer;
  try {
    bytes = bytesOf('NORMAL');
  } catch {
    // A connection that has the file to itself keeps the log's index in memory.
    bytes = bytesOf('EXCLUSIVE');
  }
  return openSqlite(bytes.length > 0 ? bytes.fill(1, LOG_MODE_OFFSET, LOG_MODE_OFFSET + 2) : ':memory:');
}
