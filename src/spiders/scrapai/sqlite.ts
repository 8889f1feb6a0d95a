import {
  accessSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  mkdtempSync,
  openSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorCode, UserError } from '../../errors/user-error.js';
import { openSqlite } from '../../machine/sqlite-driver.js';
import { MB } from '../../model/units.js';
import type { Row, Snapshot } from './source.js';

type Reader<Result> = (snapshot: Snapshot) => Promise<Result>;

const LOCK_WAIT_MS = 3000;
/** ScrapAI keeps its items in the same file, which can be too large to copy at every run. */
const MAX_ROUTINE_COPY_BYTES = 64 * MB;
const MAGIC = 'SQLite format 3\0';
const JOURNAL_MODE_OFFSET = 18;
const WAL_MODE = 2;

function headerOf(path: string): Buffer {
  const header = Buffer.alloc(JOURNAL_MODE_OFFSET + 1);
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, header);
    return header;
  } finally {
    closeSync(descriptor);
  }
}

export function isSqliteFile(path: string): boolean {
  return statSync(path).isFile() && headerOf(path).toString('latin1').startsWith(MAGIC);
}

async function readInPlace<Result>(path: string, read: Reader<Result>): Promise<Result> {
  const database = openSqlite(path, { readonly: true, fileMustExist: true, timeout: LOCK_WAIT_MS });
  try {
    database.exec('BEGIN');
    return await read({
      columns: async (table) =>
        database.prepare('SELECT name FROM pragma_table_info(?)').pluck().all(table) as string[],
      rows: async (sql, parameter) =>
        database.prepare(sql).all(parameter === undefined ? {} : { 1: parameter }) as Row[],
    });
  } finally {
    database.close();
  }
}

async function readCopy<Result>(path: string, read: Reader<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'parallel-crawl-'));
  try {
    const copy = join(folder, 'scrapai.db');
    const changedAt = statSync(path).mtimeMs;
    copyFileSync(path, copy, constants.COPYFILE_FICLONE);
    if (existsSync(`${path}-wal`)) copyFileSync(`${path}-wal`, `${copy}-wal`);
    // A writer came meanwhile, so the copy may be torn. Its log is there now, and SQLite can read beside it.
    return await readInPlace(statSync(path).mtimeMs === changedAt ? copy : path, read);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Even a reader leaves -wal and -shm files beside an idle database in WAL mode, which is ScrapAI's. */
async function readUntouched<Result>(path: string, read: Reader<Result>): Promise<Result> {
  const isIdleWal = !existsSync(`${path}-wal`) && headerOf(path)[JOURNAL_MODE_OFFSET] === WAL_MODE;
  if (isIdleWal && statSync(path).size <= MAX_ROUTINE_COPY_BYTES) return readCopy(path, read);
  try {
    return await readInPlace(path, read);
  } catch (error) {
    if (/^SQLITE_(?:CANTOPEN|READONLY_DIRECTORY|READONLY_CANTINIT)/.test(errorCode(error) ?? ''))
      return readCopy(path, read);
    throw error;
  }
}

export async function readSqlite<Result>(path: string, read: Reader<Result>): Promise<Result> {
  try {
    if (!statSync(path).isFile()) throw new UserError(`${path} is not a file; name ScrapAI's database file`);
    accessSync(path, constants.R_OK);
    return await readUntouched(realpathSync(path), read);
  } catch (error) {
    if (errorCode(error) !== 'SQLITE_NOTADB') throw explainStorageFault(error, path);
    throw new UserError(`${path} is not a SQLite database; name ScrapAI's database file, usually scrapai.db`);
  }
}
