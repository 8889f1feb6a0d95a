import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import type Database from 'better-sqlite3';
import { explainStorageFault } from '../errors/storage-fault.js';
import { openSqliteFile, openSqliteFileOrCopy, type SqliteFormat } from '../machine/sqlite-file.js';
import { databaseFile, type Workspace } from '../model/workspace.js';
import { MIGRATIONS } from './migrations.js';
import { Store } from './store.js';

const FORMAT: SqliteFormat = {
  mark: 'pcrl',
  migrations: MIGRATIONS.map((migration) => (database: Database.Database): void => {
    const store = new Store(database);
    for (const statement of migration(store.query.schema, store.query)) store.run(statement);
  }),
  pragmas: ['synchronous = NORMAL', 'cache_size = -2000'],
  lockWaitMs: 5000,
};

/** Opens the workspace database, creating or upgrading it as needed. */
export function openStore(workspace: Workspace): Store {
  const file = databaseFile(workspace);
  try {
    mkdirSync(workspace.dataDir, { recursive: true });
    accessSync(workspace.dataDir, constants.W_OK);
  } catch (error) {
    throw explainStorageFault(error, file);
  }
  return new Store(openSqliteFile(file, FORMAT));
}

/** In a folder that is no workspace yet, it leaves nothing behind. */
export function openStoreIfPresent(workspace: Workspace): Store {
  return existsSync(databaseFile(workspace)) ? openStore(workspace) : new Store(openSqliteFile(':memory:', FORMAT));
}

/** The same for commands that only look. Where the database cannot be written, they get a private copy of it. */
export function openStoreToRead(workspace: Workspace): Store {
  const file = databaseFile(workspace);
  return existsSync(file) ? new Store(openSqliteFileOrCopy(file, FORMAT)) : openStoreIfPresent(workspace);
}
