// Opens our own SQLite files, which any number of processes may do at once.
import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type Database from 'better-sqlite3';
import { refuseNewerFormat } from '../errors/newer-format.js';
import { damaged, explainStorageFault, isBusy, isDiskFull } from '../errors/storage-fault.js';
import { errorCode, UserError } from '../errors/user-error.js';
import { MB } from '../model/units.js';
import { blockFor } from './block-for.js';
import { copyInMemory, copyOnDisk, lacksLogIndex } from './sqlite-copy.js';
import { openSqlite } from './sqlite-driver.js';

export interface SqliteFormat {
  /** Four letters, kept in the file's header as `application_id`: how it is told from any other SQLite file. */
  readonly mark: string;
  /** Entry N takes a file from version N to N + 1, as SQL or as a function. */
  readonly migrations: readonly (string | ((database: Database.Database) => void))[];
  /** For each connection that writes. */
  readonly pragmas: readonly string[];
  /** Whether a new file is made so that `incremental_vacuum` can give space back. */
  readonly shrinks?: boolean;
  /** For a new file. */
  readonly pageBytes?: number;
  readonly lockWaitMs: number;
}

/** Pragmas for a file that many children each have open: 4 MB of cache, and a log that shrinks to 16 MB when idle. */
export const SMALL_FOOTPRINT: readonly string[] = ['cache_size = -4000', `journal_size_limit = ${16 * MB}`];

/** Creates or upgrades the file. One that is newer, or not ours, is refused before anything is written. */
export function openSqliteFile(file: string, format: SqliteFormat): Database.Database {
  let database: Database.Database | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true });
    // A connection that may write folds a dead process's log into the file as it closes, even after a refusal.
    if (existsSync(`${file}-wal`) && existsSync(file)) openReadOnly(file, format).database.close();
    database = openSqlite(file, { timeout: format.lockWaitMs });
    const version = checkedVersion(database, format);
    if (version === 0 && format.pageBytes) database.pragma(`page_size = ${format.pageBytes}`);
    if (version === 0 && format.shrinks) patiently(database, 'auto_vacuum = INCREMENTAL', format);
    patiently(database, 'journal_mode = WAL', format);
    for (const pragma of format.pragmas) database.pragma(pragma);
    // One transaction, so that a crash or a second process never meets half a schema.
    if (version < format.migrations.length) database.transaction(migrate).immediate(database, format);
    return database;
  } catch (error) {
    database?.close();
    throw explainStorageFault(error, file);
  }
}

/**
 * For a reader that also keeps its own notes in the file, such as an index. Where the file cannot be written, the
 * reader gets an upgraded private copy.
 */
export function openSqliteFileOrCopy(file: string, format: SqliteFormat): Database.Database {
  if (!isWritable(file)) return upgradedCopy(file, format, copyOnDisk);
  try {
    return openSqliteFile(file, format);
  } catch (error) {
    if (!isDiskFull(error) || !existsSync(file)) throw error;
    return upgradedCopy(file, format, copyInMemory);
  }
}

/** Always in today's format. Null when there is no file, or another process is only just creating it. */
export function openSqliteFileToRead(file: string, format: SqliteFormat): Database.Database | null {
  if (!existsSync(file)) return null;
  try {
    const { database, version } = openReadOnly(file, format);
    if (version === format.migrations.length) return database;
    database.close();
    if (version === 0) return null;
  } catch (error) {
    if (!lacksLogIndex(error) || (isWritable(file) && !isDiskFull(error))) throw explainStorageFault(error, file);
    return upgradedCopy(file, format, copyOnDisk);
  }
  return openSqliteFileOrCopy(file, format);
}

function openReadOnly(file: string, format: SqliteFormat): { database: Database.Database; version: number } {
  const database = openSqlite(file, { readonly: true, fileMustExist: true, timeout: format.lockWaitMs });
  try {
    return { database, version: checkedVersion(database, format) };
  } catch (error) {
    database.close();
    throw error;
  }
}

/** SQLite also makes files beside it. A missing file or folder is as writable as the folder above. */
function isWritable(file: string): boolean {
  const allows = (path: string): boolean => {
    try {
      accessSync(path, constants.W_OK);
      return true;
    } catch (error) {
      return errorCode(error) === 'ENOENT' && allows(dirname(path));
    }
  };
  return allows(file) && allows(dirname(file));
}

function upgradedCopy(file: string, format: SqliteFormat, copy: typeof copyOnDisk): Database.Database {
  let database: Database.Database | undefined;
  try {
    database = copy(file);
    if (checkedVersion(database, format, file) < format.migrations.length)
      database.transaction(migrate)(database, format);
    return database;
  } catch (error) {
    database?.close();
    throw explainStorageFault(error, file);
  }
}

/** Reads the whole file. SQLite itself notices damage only in the pages that a query happens to need. */
export function refuseDamaged(database: Database.Database): void {
  if (database.pragma('quick_check(1)', { simple: true }) !== 'ok') throw damaged(database.name);
}

function applicationId({ mark }: SqliteFormat): number {
  return Buffer.from(mark).readInt32BE();
}

function checkedVersion(database: Database.Database, format: SqliteFormat, file = database.name): number {
  const { owner, version, tables } = database
    .prepare(
      `SELECT application_id AS owner, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    )
    .get() as { owner: number; version: number; tables: number };
  if (owner !== applicationId(format) && (owner !== 0 || tables > 0 || version > 0)) {
    throw new UserError(`${file} is another program's database; move it away, or set DATA_DIR elsewhere`);
  }
  refuseNewerFormat(file, version, format.migrations.length);
  return version;
}

/** SQLite does not wait for its turn to set up a new file, and processes that start together all attempt it. */
function patiently(database: Database.Database, pragma: string, { lockWaitMs }: SqliteFormat): void {
  const deadline = performance.now() + lockWaitMs;
  for (;;) {
    try {
      database.pragma(pragma);
      return;
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
      blockFor(5 + Math.random() * 20);
    }
  }
}

function migrate(database: Database.Database, format: SqliteFormat): void {
  for (const migration of format.migrations.slice(checkedVersion(database, format))) {
    if (typeof migration === 'string') database.exec(migration);
    else migration(database);
  }
  database.pragma(`application_id = ${applicationId(format)}`);
  database.pragma(`user_version = ${format.migrations.length}`);
}
