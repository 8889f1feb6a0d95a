import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { resultWithoutAttempt } from '../../src/model/jobs.js';
import { databaseFile, workspaceAt } from '../../src/model/workspace.js';
import { columnsOf, jobOf, judgementOf, updateJob } from '../../src/store/job-records.js';
import { markPaused, pauseMarksIn } from '../../src/store/mark-records.js';
import { MIGRATIONS } from '../../src/store/migrations.js';
import { openStore } from '../../src/store/open-store.js';
import { Store } from '../../src/store/store.js';
import { scratch } from '../support/scratch.js';

function upgradedStore() {
  const workspace = workspaceAt(scratch());
  mkdirSync(dirname(databaseFile(workspace)), { recursive: true });
  const database = openSqlite(databaseFile(workspace));
  const old = new Store(database);
  for (const statement of MIGRATIONS[0](old.query.schema, old.query)) old.run(statement);
  database.exec(`PRAGMA user_version = 1; PRAGMA application_id = ${Buffer.from('pcrl').readInt32BE()};
    INSERT INTO runs VALUES ('r', 'p', NULL, '{}', 0, 'finished', 'x', 1, 1, 0, 1, 1, 1, 0, NULL, 0);
    INSERT INTO jobs (run, project, spider, seq, state, outcome) VALUES ('r', 'p', 'a', 1, 'done', 'ok');
    INSERT INTO marks (project, spider, paused) VALUES ('p', 'a', 1), ('p', 'pruned', 1), ('p', 'going', 0);
    INSERT INTO tasks (id, project, spider, kind, createdAt)
    VALUES ('1', 'p', 'a', 'pause', 100), ('2', 'p', 'a', 'pause', 200), ('3', 'p', 'a', 'config', 300)`);
  old.close();
  const store = openStore(workspace);
  onTestFinished(() => store.close());
  return store;
}

test("a job from version 1 has no warnings, and a newer one keeps them with Scrapy's statistics", () => {
  const store = upgradedStore();
  expect(judgementOf(jobOf(store, 'r', 'a'))).toEqual({ warnings: [], judgedBy: null, stats: null });
  const judgement = {
    warnings: [{ check: 'errors', message: '3 exceptions' }],
    judgedBy: 'log',
    stats: { finish_reason: 'finished', 'log_count/ERROR': 3 },
  };
  const result = { ...resultWithoutAttempt('a', { outcome: 'ok', reason: null, detail: null }), ...judgement };
  updateJob(store, 'r', 'a', columnsOf(result));
  expect(judgementOf(jobOf(store, 'r', 'a'))).toEqual(judgement);
});

test('a pause from version 1 is dated by its task, and pausing again keeps that date', () => {
  const store = upgradedStore();
  markPaused(store, 'p', 'a', true);
  expect(Object.fromEntries(pauseMarksIn(store, 'p'))).toEqual({ a: 200, pruned: null });
});
