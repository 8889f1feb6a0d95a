import { statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { root } from '../support/commands.js';
import { fleet, reportOf, rowsOf, verdicts } from '../support/fleet.js';
import { peakMemoryMb, testOnLinux } from '../support/processes.js';

const TALKER = ['--exec', './job {}; echo out; echo err >&2', '-j1'];
const inShell = (f, line) =>
  execa('sh', ['-c', line, join(root, 'bin/parallel-crawl')], { cwd: f.home, reject: false, stdin: 'ignore' });

test.each([
  ['SIGHUP', (run) => run.kill('SIGHUP')],
  ['closed output', (run) => [run.stdout.destroy(), run.stderr.destroy()]],
])('a run goes on to its end after %s', async (_, disturb) => {
  const f = fleet();
  const run = f.run(['p', 'slow', 'b', ...TALKER]);
  await f.untilStarted('slow');
  disturb(run);
  f.release('slow');
  expect([(await run).exitCode, rowsOf(f.jobLogs()[0]).length]).toEqual([0, 2]);
});

test('output that no one reads does not hold the run up, and the gap is noted', async () => {
  const f = fleet();
  const exec = `yes ${'x'.repeat(99)} | head -n 50000; ./job {}`;
  const run = inShell(f, `"$0" p a --exec '${exec}' | { ./gate reader; tail -n 10; }`);
  await expect.poll(() => f.started()).toEqual(['a']);
  f.release('reader');
  expect((await run).stdout).toMatch(/The logs have it all.*1 ok/s);
  expect(statSync(join(f.home, f.sql('SELECT log FROM jobs')[0].log)).size).toBe(5_000_000);
});

testOnLinux('a full disk under standard output does not end the run', async () => {
  const f = fleet();
  expect((await inShell(f, '"$0" p a b --exec "echo x; ./job" > /dev/full')).exitCode).toBe(0);
  expect(f.started()).toHaveLength(2);
});

testOnLinux('a job log on a full disk is a named error, and nothing starts', async () => {
  const f = fleet();
  const { exitCode, stderr } = await f.run(['p', 'a', '--exec', './job', '--joblog', '/dev/full']);
  expect([exitCode, f.started(), f.sql('SELECT * FROM runs')]).toEqual([255, [], []]);
  expect(stderr).toMatch(/disk is full.*\/dev\/full/);
});

test("a spider's log that cannot grow is a named error, and costs no crawl", async () => {
  const f = fleet();
  const exec = 'yes 0123456789 | head -c 3000000 # {}';
  const report = reportOf(await inShell(f, `ulimit -f 2000; "$0" p a --exec '${exec}' --json -q`));
  expect(report).toMatchObject({ exitStatus: 1, jobs: [{ outcome: 'ok' }] });
  expect(report.errors).toEqual([expect.stringMatching(/a\.log.*size limit/)]);
});

test('a database that cannot grow stops the run by name, stays sound, and resumes', async () => {
  const f = fleet();
  const names = Array.from({ length: 40 }, (_, index) => `s${index}`);
  const result = await inShell(f, `ulimit -f 800; "$0" p ${names.join(' ')} --exec ./job -j1 --json`);
  expect(result.exitCode, result.stderr).toBe(255);
  expect(reportOf(result).errors[0]).toMatch(/full.*parallel-crawl\.db/);
  expect(f.sql('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  expect((await f.run(['p', '--resume'])).exitCode).toBe(0);
  expect(rowsOf(f.jobLogs()[0]).map((row) => row[8])).toEqual(names.map((name) => `./job ${name}`));
});

test('while the database is locked nothing starts, and nothing is lost', async () => {
  const f = fleet();
  const run = f.run(['p', 'slow', 'b', ...TALKER, '--json']);
  await f.untilStarted('slow');
  const holder = openSqlite(`${f.home}/data/parallel-crawl.db`).exec('BEGIN IMMEDIATE');
  f.release('slow');
  await expect.poll(() => f.read(`logs/p/${f.sql('SELECT id FROM runs')[0].id}/run.log`)).toContain('job-ended');
  expect(f.started()).toEqual(['slow']);
  holder.close();
  expect(verdicts(reportOf(await run))).toEqual({ slow: 'ok', b: 'ok' });
  expect(f.sql('SELECT outcome FROM jobs')).toEqual([{ outcome: 'ok' }, { outcome: 'ok' }]);
});

testOnLinux.each([
  ['lines', `yes ${'x'.repeat(99)} | head -c 100000000`],
  ['one endless line', "head -c 100000000 /dev/zero | tr '\\0' x"],
  ['binary bytes', 'head -c 5000000 /dev/urandom'],
])('a flood of %s leaves memory flat', async (_, flood) => {
  const f = fleet();
  const run = f.run(['p', 'slow1', 'slow2', '-j1', '--exec', `[ {} = slow1 ] || ${flood}; ./job {}`], {
    stdout: 'ignore',
  });
  await f.untilStarted('slow1');
  const before = peakMemoryMb(run.pid);
  f.release('slow1');
  await f.untilStarted('slow2');
  expect(peakMemoryMb(run.pid) - before).toBeLessThan(70);
  f.release('slow2');
  expect((await run).exitCode).toBe(0);
});

test('a success that only the job log had when the supervisor died is not run again', async () => {
  const f = fleet();
  const run = f.run(['p', 'slow', 'b', ...TALKER]);
  await f.untilStarted('slow');
  const holder = openSqlite(`${f.home}/data/parallel-crawl.db`).exec('BEGIN IMMEDIATE');
  f.release('slow');
  await expect.poll(() => f.jobLogs()[0]).toContain('./job slow');
  run.kill('SIGKILL');
  await run;
  holder.close();
  expect(verdicts(await f.json(['p', '--resume']))).toEqual({ slow: 'already-done', b: 'ok' });
  expect(f.started()).toEqual(['slow', 'b']);
});
