import { onTestFinished } from 'vitest';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { workspaceAt } from '../../src/model/workspace.js';
import { openStore } from '../../src/store/open-store.js';

/** A folder's workspace and its database, which is closed when the test ends. */
export function workspaceIn(home: string) {
  const workspace = workspaceAt(home);
  const store = openStore(workspace);
  onTestFinished(() => store.close());
  return { workspace, store };
}

/** Reads or changes a SQLite file. */
export function runSql(file: string, text: string) {
  const database = openSqlite(file);
  try {
    const statement = database.prepare(text);
    return statement.reader ? statement.all() : statement.run();
  } finally {
    database.close();
  }
}
