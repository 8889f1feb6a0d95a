import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { databaseFile, workspaceAt } from '../../src/model/workspace.js';
import { openStore } from '../../src/store/open-store.js';
import { parallelCrawl } from '../support/commands.js';
import { scratch } from '../support/scratch.js';

function alter(file, sql) {
  const database = openSqlite(file);
  database.exec(sql);
  database.close();
  return readFileSync(file);
}

test('a database of a newer format is refused, untouched', () => {
  const workspace = workspaceAt(scratch());
  openStore(workspace).close();
  const before = alter(databaseFile(workspace), 'PRAGMA user_version = 999');
  expect(() => openStore(workspace)).toThrow(/newer parallel-crawl \(format 999; .*upgrade/);
  expect(readFileSync(databaseFile(workspace)).equals(before)).toBe(true);
});

test("another program's database is refused, untouched", () => {
  const workspace = workspaceAt(scratch({ 'data/.keep': '' }));
  const before = alter(databaseFile(workspace), 'CREATE TABLE invoices (id)');
  expect(() => openStore(workspace)).toThrow(/another program's database/);
  expect(readFileSync(databaseFile(workspace)).equals(before)).toBe(true);
});

test('runs that start together in a new workspace all get the one schema', async () => {
  const home = scratch();
  const runs = await Promise.all([...'abcdef'].map((name) => parallelCrawl(home, ['p', name, '--exec', 'true'])));
  expect(runs.map(({ exitCode, stderr }) => [exitCode, stderr])).toEqual(Array(6).fill([0, '']));
  const database = openSqlite(join(home, 'data/parallel-crawl.db'));
  expect(database.prepare("SELECT count(*) FROM jobs WHERE outcome = 'ok'").pluck().get()).toBe(6);
  database.close();
});
