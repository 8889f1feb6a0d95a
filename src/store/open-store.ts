import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import Database from 'better-sqlite3';
import { explainStorageFault } from '../model/storage-fault.js';
import { errorCode, UserError } from '../model/user-error.js';
import { databaseFile, type Workspace } from '../model/workspace.js';
import { MIGRATIONS } from './migrations.js';
import { Store } from './store.js';

/** "pcrl", in the file's header: how ours is told from any other SQLite file. */
const APPLICATION_ID = 0x7063726c;
const LOCK_WAIT_MS = 5000;

/** Opens the workspace database, creating or upgrading it as needed. */
export function openStore(workspace: Workspace): Store {
  const file = databaseFile(workspace);
  try {
    mkdirSync(workspace.dataDir, { recursive: true });
    accessSync(workspace.dataDir, constants.W_OK);
    return prepared(new Database(file, { timeout: LOCK_WAIT_MS }));
  } catch (error) {
    throw explainStorageFault(error, file);
  }
}

/** For commands that only look: in a folder that is no workspace yet, they leave nothing behind. */
export function openStoreIfPresent(workspace: Workspace): Store {
  return existsSync(databaseFile(workspace)) ? openStore(workspace) : prepared(new Database(':memory:'));
}

function prepared(database: Database.Database): Store {
  try {
    const store = new Store(database);
    const version = checkedVersion(database);
    useWriteAheadLog(database);
    database.pragma('synchronous = NORMAL');
    database.pragma('cache_size = -2000');
    if (version < MIGRATIONS.length) migrate(database, store);
    return store;
  } catch (error) {
    database.close();
    throw error;
  }
}

function checkedVersion(database: Database.Database): number {
  const { owner, version, tables } = database
    .prepare(
      `SELECT application_id AS owner, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    )
    .get() as { owner: number; version: number; tables: number };
  if (owner !== APPLICATION_ID && (owner !== 0 || tables > 0 || version > 0)) {
    throw new UserError(`${database.name} is another program's database; move it away, or set DATA_DIR elsewhere`);
  }
  if (version > MIGRATIONS.length) {
    throw new UserError(
      `${database.name} has format ${version}, newer than this release's ${MIGRATIONS.length}; upgrade parallel-crawl`,
    );
  }
  return version;
}

/** SQLite does not wait for its turn on this switch, and runs that start together all attempt it. */
function useWriteAheadLog(database: Database.Database): void {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (errorCode(error) !== 'SQLITE_BUSY' || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
    }
  }
}

/** One transaction, so that a crash or a second process never meets half a schema. */
function migrate(database: Database.Database, store: Store): void {
  store.writeTransaction(() => {
    for (const migration of MIGRATIONS.slice(checkedVersion(database))) {
      for (const statement of migration(store.query.schema)) store.run(statement);
    }
    database.pragma(`application_id = ${APPLICATION_ID}`);
    database.pragma(`user_version = ${MIGRATIONS.length}`);
  });
}
