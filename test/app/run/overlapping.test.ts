import { expect, test } from 'vitest';
import { fleet, project, reportOf, rowsOf, verdicts } from '../../support/fleet.js';

test('of three runs that start one spider at once, one runs it', async () => {
  const f = fleet();
  const reports = [];
  const runs = [1, 2, 3].map(async () => reports.push(await f.json(['p', 'slow', '--exec', './job'])));
  await expect.poll(() => reports.length).toBe(2);
  f.release('slow');
  await Promise.all(runs);
  expect(reports.map((report) => verdicts(report).slow)).toEqual(['already-running', 'already-running', 'ok']);
  expect(reports.map((report) => report.exitStatus)).toEqual([0, 0, 0]);
  expect(f.started()).toEqual(['slow']);
});

test('runs share one budget: a late one gets a slot, and more as they free up', async () => {
  const budget = { minJobs: 3, maxJobs: 3 };
  const f = fleet(project(['slow1', 'slow2', 'slow3', 'slow4', 'slow5', 'slow6', 'slow7'], { budget }));
  await f.start(['slow1', 'slow2', 'slow3']);
  await f.untilStarted('slow1', 'slow2', 'slow3');
  const late = await f.start(['slow4', 'slow5', 'slow6', 'slow7']);
  await expect.poll(late.running).toEqual(['slow4']);
  f.release('slow1', 'slow2');
  await expect.poll(late.running).toEqual(['slow4', 'slow5']);
  f.release('slow3');
  await expect.poll(late.running).toEqual(['slow4', 'slow5', 'slow6']);
});

test("a run with its own -j does not count the others' jobs", async () => {
  const f = fleet();
  await f.start(['slow1', 'slow2'], { exec: './job', jobs: 2 });
  await f.untilStarted('slow1', 'slow2');
  const late = await f.start(['slow3', 'slow4'], { exec: './job', jobs: 2 });
  await expect.poll(late.running).toEqual(['slow3', 'slow4']);
});

test('a queued spider that another run has finished is skipped, but not one that it failed', async () => {
  const f = fleet();
  const options = { exec: './job', jobs: 1, halt: 'never' };
  const first = await f.start(['slow', 'b', 'bad'], options);
  await f.untilStarted('slow');
  await f.finish(['b', 'bad'], options);
  f.release('slow');
  expect(verdicts(await first.finished)).toEqual({ slow: 'ok', b: 'already-done', bad: 'exit' });
  expect(f.started()).toEqual(['slow', 'b', 'bad', 'bad']);
});

test('a spider stays claimed while it waits for a retry', async () => {
  const f = fleet();
  const first = await f.start(['bad'], { exec: './job', retries: 2, retryDelay: '1h' });
  await expect.poll(() => first.events.at(-1)?.type).toBe('job-retrying');
  expect(verdicts(await f.finish(['bad'], { exec: './job' }))).toEqual({ bad: 'already-running' });
});

test('overlapping runs that name one job log leave every row whole', async () => {
  const f = fleet();
  const flags = ['--exec', './job', '-j2', '--joblog', 'log', '--json'];
  const first = f.run(['p', 'a', 'slow', ...flags]);
  await expect.poll(() => f.read('log')).toContain('./job a');
  await f.run(['p', 'b', 'c', ...flags]);
  f.release('slow');
  expect(reportOf(await first).exitStatus).toBe(0);
  expect(
    rowsOf(f.read('log'))
      .map((row) => row[8].slice(6))
      .sort(),
  ).toEqual(['a', 'b', 'c', 'slow']);
});
