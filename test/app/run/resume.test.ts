import { rmSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { fleet, project, verdicts } from '../../support/fleet.js';
import { testWith } from '../../support/programs.js';

const resume = { resume: { failed: false } };
const resumeFailed = { resume: { failed: true } };
const withinHour = { resume: { failed: false, withinSeconds: 3600 } };
const SERIAL = { jobs: 1, halt: 'never' };

/** Runs until a slow spider starts, and stops there. */
async function interrupted(f, names, options = {}, request = {}) {
  const run = await f.start(names, { ...SERIAL, ...options }, request);
  await expect.poll(() => run.running().join()).toContain('slow');
  run.interrupt('SIGINT');
  return run.finished;
}

const orderOf = async (f, names, request, options = {}) =>
  (await f.plan(names, options, request)).report.order.toSorted();
const ageRuns = (f) => f.sql('UPDATE runs SET startedAt = startedAt - 7200000');

test('a resume runs what was left, and says what it skipped', async () => {
  const f = fleet(project(['a', 'bad', 'slow', 'z']));
  const first = await interrupted(f);
  expect(first).toMatchObject({ status: 'interrupted', exitStatus: 130 });
  expect(first.jobs.map((job) => job.outcome)).toEqual(['ok', 'failed', 'interrupted', 'not-started']);
  f.release('all');
  f.write({ started: '' });
  const { stdout, exitCode } = await f.run(['p', '--resume']);
  expect([exitCode, f.started()]).toEqual([0, ['slow', 'z']]);
  expect(stdout).toMatch(/skipping 2.*\ba\b.*bad/);
  expect((await f.run(['p', '--resume'])).stdout).toMatch(/Nothing is left.*\n.*--resume-failed/);
  expect(f.started()).toHaveLength(2);
});

test('--resume-failed runs what was left and what failed', async () => {
  const f = fleet(project(['a', 'bad', 'slow', 'z']));
  await interrupted(f);
  expect(await orderOf(f, undefined, resumeFailed)).toEqual(['bad', 'slow', 'z']);
});

test('with no earlier run, a resume runs everything', async () => {
  expect(await orderOf(fleet(project(['a', 'b'])), undefined, resume)).toEqual(['a', 'b']);
});

test('a spider added since runs too, and a removed one does not', async () => {
  const f = fleet(project(['b', 'slow', 'z']));
  await interrupted(f);
  f.write(project(['a']));
  rmSync(`${f.home}/projects/p/spiders/z.json`);
  expect(await orderOf(f, undefined, resume)).toEqual(['a', 'slow']);
});

test('staggered batches each resume their own run, in any order of names', async () => {
  const f = fleet(project(['a', 'b', 'slow1', 'slow2']));
  await interrupted(f, ['a', 'slow1']);
  await interrupted(f, ['b', 'slow2']);
  expect(await orderOf(f, ['slow1', 'a'], resume)).toEqual(['slow1']);
  expect(await orderOf(f, ['b', 'slow2'], resume)).toEqual(['slow2']);
  expect(await orderOf(f, ['a', 'b'], resume)).toEqual(['a', 'b']);
});

test('without names, --resume takes the latest unfinished run and --resume-failed the latest run', async () => {
  const f = fleet(project(['a', 'bad', 'slow', 'other']));
  await interrupted(f, ['a', 'slow']);
  await f.finish(['bad']);
  expect(await orderOf(f, undefined, resume)).toEqual(['slow']);
  expect(await orderOf(f, undefined, resumeFailed)).toEqual(['bad']);
});

test("a resume keeps the run's options unless others are given", async () => {
  const f = fleet();
  await interrupted(f, ['slow'], { exec: './job {} first', timeout: '5m', jobs: 3 });
  const { report, fleet: plan } = await f.plan(undefined, { jobs: 5 }, resume);
  expect([report.jobs, report.timeoutSeconds, plan.jobs[0].command]).toEqual([5, 300, './job slow first']);
});

test("a resume keeps the run's filters, and its own filter does not last", async () => {
  const f = fleet(project(['left_out', 'slow', 'y', 'z']));
  await interrupted(f, undefined, { exclude: ['left_out'] });
  expect(verdicts(await f.finish(undefined, { exclude: ['slow', 'z'] }, resume))).toEqual({ y: 'ok' });
  expect(await orderOf(f, undefined, resume)).toEqual(['slow', 'z']);
});

test('a trial is never resumed', async () => {
  const f = fleet(project(['a', 'slow']));
  await interrupted(f, undefined, {}, { limit: 1 });
  expect((await f.plan(undefined, {}, resume)).report).toMatchObject({ resumes: null, spiders: { total: 2 } });
});

test('a live run is not taken over, and its work is not repeated', async () => {
  const f = fleet(project(['a', 'slow']));
  const live = await f.start(undefined, SERIAL);
  await f.untilStarted('slow');
  const report = await f.finish(undefined, {}, resume);
  expect(report.run).not.toBe(live.id);
  expect(verdicts(report)).toEqual({ a: 'already-done', slow: 'already-running' });
});

test('--resume-within resumes a recent run, and starts afresh after an old one', async () => {
  const f = fleet(project(['a', 'slow']));
  await interrupted(f);
  expect(await orderOf(f, undefined, withinHour)).toEqual(['slow']);
  ageRuns(f);
  expect(await orderOf(f, undefined, withinHour)).toEqual(['a', 'slow']);
  expect(await orderOf(f, undefined, resume)).toEqual(['slow']);
});

test('--resume-within does not take a finished batch for the whole project', async () => {
  const f = fleet(project(['a', 'b']));
  await f.finish(['a']);
  expect(await orderOf(f, undefined, withinHour)).toEqual(['a', 'b']);
});

test('what a later run has finished is not run again by a resume', async () => {
  const f = fleet(project(['slow', 'z']));
  await interrupted(f);
  await f.finish(['z']);
  f.release('all');
  expect(verdicts(await f.finish(undefined, {}, resume))).toEqual({ slow: 'ok', z: 'already-done' });
});

test('the command in the summary resumes the run', async () => {
  const f = fleet();
  const { stdout } = await f.run(['p', 'bad', 'b', '--exec', './job', '-j1']);
  expect(stdout).toMatch(/bad +exit code 3: bad broke/);
  f.write({ mended: '' });
  const again = await f.run(/Retry: +parallel-crawl (.*)/.exec(stdout)[1].split(' '));
  expect([again.exitCode, f.started().sort()]).toEqual([0, ['b', 'bad', 'bad']]);
});

test('a killed run resumes, however many of its jobs were waiting for a retry', async () => {
  const f = fleet();
  const names = Array.from({ length: 600 }, (_, index) => `bad${index}`);
  const args = ['p', ...names, '--exec', './job', '-j2', '--halt', 'never', '--yes'];
  const killed = f.run([...args, '--retries', '2', '--retry-delay', '10m']);
  await expect.poll(() => f.started().length, { timeout: 120_000 }).toBe(600);
  killed.kill('SIGKILL');
  await killed;
  f.write({ mended: '' });
  const report = await f.json([...args, '--resume']);
  expect(report.jobs.filter(({ outcome }) => outcome === 'ok')).toHaveLength(600);
}, 240_000);

testWith('pgrep')(
  'a run killed with 300 jobs running resumes, and obeys SIGTERM while it waits for their end',
  async () => {
    const f = fleet();
    const names = Array.from({ length: 300 }, (_, index) => `s${index}`);
    const exec = `[ -e mended ] || { trap '' TERM; echo {} >> started; exec sleep 60; }`;
    const args = ['p', ...names, '--exec', exec, '-j0', '--grace', '4', '--yes'];
    const killed = f.run(args);
    await expect.poll(() => f.started().length).toBe(300);
    // Without the watchdog, it falls to the resume to end them.
    const watchdog = await execa('pgrep', ['-P', String(killed.pid), '-f', 'parallel-crawl-watchdog']);
    process.kill(Number(watchdog.stdout), 'SIGKILL');
    killed.kill('SIGKILL');
    await killed;
    f.write({ mended: '' });
    const waiting = f.run([...args, '--resume']);
    const runLog = `logs/p/${f.sql('SELECT id FROM runs')[0].id}/run.log`;
    await expect.poll(() => f.read(runLog)).toContain(`"pid":${waiting.pid},`);
    waiting.kill('SIGTERM');
    expect((await waiting).exitCode).toBe(143);
    const report = await f.json([...args, '--resume']);
    expect(report.jobs.filter(({ outcome }) => outcome === 'ok')).toHaveLength(300);
  },
);
