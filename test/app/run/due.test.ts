import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSqlite } from '../../../src/machine/sqlite-driver.js';
import { range } from '../../crawl/sample-site.js';
import { crawlctl } from '../../support/commands.js';
import { fleet, project, verdicts } from '../../support/fleet.js';

const DAILY = { schedule: 'every 1 day' };
const DUE = { due: true, halt: 'never' };
const TWO_DAYS_PASS = 'UPDATE standings SET lastOkAt = lastOkAt - 172800000, lastEndedAt = lastEndedAt - 172800000';

test('--due runs what is due, is silent when nothing is, and the report names what is overdue', async () => {
  const yearly = { schedule: { cron: '0 3 29 2 *', timezone: 'Asia/Tokyo' } };
  const { home, run, json, sql } = fleet(
    project({ a: DAILY, bad: DAILY, manual: {}, weekly: { schedule: 'every week' }, yearly }),
  );
  expect(verdicts(await json(['p', '--due']))).toEqual({
    a: 'ok',
    bad: 'exit',
    manual: 'not-due',
    weekly: 'ok',
    yearly: 'ok',
  });
  expect(await run(['p', '--due'])).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  expect([sql('SELECT 1 FROM runs').length, sql('SELECT 1 FROM jobs').length]).toEqual([1, 4]);

  sql(`${TWO_DAYS_PASS} WHERE spider != 'yearly'`);
  expect((await crawlctl(home, ['report', 'p'])).stdout).toMatch(
    /1 overdue.*\nOverdue\n {2}a {2}due since [^\n]*ago\n/s,
  );
  expect(verdicts(await json(['p', '--due']))).toEqual({
    a: 'ok',
    bad: 'exit',
    manual: 'not-due',
    weekly: 'not-due',
    yearly: 'not-due',
  });
});

test('two schedulers at once fire each slot once, whether the spider succeeds or fails', async () => {
  const { run, started, release, untilStarted, write, start } = fleet(project({ a: {}, bad: {} }, DAILY));
  const schedulers = await Promise.all([start(undefined, { ...DUE, jobs: 1 }), start(undefined, { ...DUE, jobs: 1 })]);
  await Promise.all(schedulers.map(({ finished }) => finished));
  expect(started().sort()).toEqual(['a', 'bad']);

  write(project({ slow: {} }, DAILY));
  const live = await start(undefined, DUE);
  await untilStarted('slow');
  expect(await run(['p', '--due'])).toMatchObject({ exitCode: 0, stdout: '' });
  release('all');
  await live.finished;
  expect(started()).toHaveLength(3);
});

test('resuming a scheduled run retries what failed, and starts nothing that is not due', async () => {
  const { finish, write, started } = fleet(project({ bad: DAILY, manual: {} }));
  await finish(undefined, DUE);
  write({ mended: '' });
  expect(verdicts(await finish(undefined, {}, { resume: { failed: true } }))).toEqual({ bad: 'ok', manual: 'not-due' });
  expect(started()).toEqual(['bad', 'bad']);
});

test('a faulty definition, an unknown name and a project without schedules are not passed over in silence', async () => {
  const { plan } = fleet({ ...project(['a']), 'projects/p/spiders/torn.json': '{ "schedule": ' });
  const { report, warnings } = await plan(['a', 'torn', 'slip'], DUE);
  expect(verdicts({ jobs: report.settled })).toEqual({ a: 'not-due', torn: 'invalid', slip: 'invalid' });
  expect(warnings).toEqual([expect.stringContaining('no spider has a schedule')]);
});

test('500 spiders that fall due over 300,000 rows of history all run', async () => {
  const names = range(500).map((index) => `s${index}`);
  const { home, finish, sql } = fleet(project(names, DAILY));
  const options = { ...DUE, jobs: 8, exec: 'true' };
  await finish(['s0'], options);
  sql(TWO_DAYS_PASS);
  const database = openSqlite(join(home, 'data/parallel-crawl.db'));
  const upTo = (count) =>
    `(WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT ${count}) SELECT i FROM n)`;
  database.exec(`
    PRAGMA synchronous = OFF; PRAGMA cache_size = -100000;
    INSERT INTO runs (id, project, options, trial, status, supervisor, pid, slots, paused, startedAt, seenAt, endedAt, tally, unfinished)
      SELECT 'old' || i, project, options, 0, status, supervisor, pid, slots, 0, startedAt - 1 - i, seenAt, endedAt, tally, 0 FROM runs, ${upTo(600)};
    INSERT INTO jobs (run, spider, project, seq, state, outcome)
      SELECT id, 's' || i, 'p', i, 'done', 'ok' FROM runs CROSS JOIN ${upTo(500)} WHERE id LIKE 'old%'`);
  database.close();
  expect(verdicts(await finish(undefined, options))).toEqual(Object.fromEntries(names.map((name) => [name, 'ok'])));
  expect((await crawlctl(home, ['report', 'p'])).stdout).toBe('p: 500 healthy');
});
