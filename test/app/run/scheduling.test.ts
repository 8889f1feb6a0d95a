import { expect, test } from 'vitest';
import { fleet, project, rowsOf, verdicts } from '../../support/fleet.js';

test('a project starts by priority, then longest first, with the last failures at the end', async () => {
  const f = fleet(project({ bad: {}, long: {}, short: {}, urgent: { priority: 5 }, off: { active: false } }));
  await f.finish(undefined, { halt: 'never' });
  f.sql("UPDATE standings SET lastSeconds = CASE spider WHEN 'long' THEN 90 WHEN 'bad' THEN 900 ELSE 1 END");
  f.write({ started: '' });
  await f.finish(undefined, { jobs: 1, halt: 'never', joblog: `${f.home}/log` });
  expect(f.started()).toEqual(['urgent', 'long', 'short', 'bad']);
  expect(rowsOf(f.read('log')).map(([seq]) => seq)).toEqual(['4', '2', '3', '1']);
});

test('named spiders start in the order given, once each', async () => {
  const f = fleet(project({ a: { priority: 9 }, b: {}, c: {} }));
  await f.finish(['c', ' a\r', 'b', 'c'], { jobs: 1 });
  expect(f.started()).toEqual(['c', 'a', 'b']);
});

test.each([
  [{ only: 'cloudflare' }, ['a', 'b']],
  [{ only: 'regular' }, ['c', 'd']],
  [{ exclude: ['a', 'c,d'] }, ['b']],
  [{ tag: ['uk'] }, ['a', 'c']],
  [{ tag: ['uk'], only: 'regular' }, ['c']],
])('%j narrows the fleet to %j', async (options, order) => {
  const a = { tags: ['uk'], settings: { CLOUDFLARE_ENABLED: 'TRUE' } };
  const f = fleet(project({ a, b: { settings: { BROWSER_ENABLED: 1 } }, c: { tags: ['uk'] }, d: {} }));
  expect((await f.plan(undefined, options)).report.order).toEqual(order);
});

test('a flag beats the spider, which beats the project', async () => {
  const f = fleet(
    project(
      { own: { timeout: '1h', command: 'own {}' }, plain: { command: undefined } },
      { command: 'shared {}', run: { timeout: '2h', jobs: 7 } },
    ),
  );
  const planned = async (options) => {
    const { fleet: plan, report } = await f.plan(undefined, options);
    return [report.jobs, ...plan.jobs.map((job) => `${job.command} ${job.timeoutSeconds}`)];
  };
  expect(await planned({})).toEqual([7, 'own own 3600', 'shared plain 7200']);
  expect(await planned({ exec: 'flag', timeout: '0', jobs: '3' })).toEqual([3, 'flag own 0', 'flag plain 0']);
});

test('--per-host goes by the hosts of the start URLs', async () => {
  const on = (host) => ({ start_urls: [`http://${host}/`] });
  const f = fleet(project({ slow1: on('127.0.0.1'), slow2: on('127.0.0.1'), slow3: on('127.0.0.2') }));
  const run = await f.start(undefined, { jobs: 3, perHost: 1 });
  await expect.poll(run.running).toEqual(['slow1', 'slow3']);
  f.release('slow1');
  await expect.poll(run.running).toEqual(['slow3', 'slow2']);
});

test('each attempt is on record, and only the last has a row in the job log', async () => {
  const f = fleet();
  const { jobs } = await f.finish(['bad'], { exec: './job', retries: 3, retryDelay: '0.01' });
  expect(jobs).toMatchObject([{ attempts: 3, exitCode: 3, detail: expect.stringContaining('bad broke') }]);
  expect(rowsOf(f.jobLogs()[0])).toHaveLength(1);
  expect(f.sql('SELECT exitCode FROM attempts')).toEqual(Array(3).fill({ exitCode: 3 }));
});

test('a job that waits for its retry holds no slot, and is left for a resume', async () => {
  const f = fleet();
  const run = await f.start(['bad', 'slow'], { exec: './job', jobs: 1, retries: 2, retryDelay: '1h' });
  await f.untilStarted('slow');
  run.interrupt('SIGINT');
  expect((await run.finished).jobs).toMatchObject([{ outcome: 'interrupted' }, { outcome: 'interrupted' }]);
  expect((await f.plan(undefined, {}, { resume: { failed: false } })).report.order).toEqual(['bad', 'slow']);
});

test('after 50 failed spawns every slot still works', async () => {
  const unspawnable = Array.from({ length: 50 }, (_, index) => [`n${index}`, { command: `: ${'x'.repeat(140_000)}` }]);
  const f = fleet(project({ ...Object.fromEntries(unspawnable), slow1: {}, slow2: {}, slow3: {} }));
  const run = await f.start(undefined, { jobs: 3, halt: 'never' });
  await f.untilStarted('slow1', 'slow2', 'slow3');
  f.release('all');
  const report = await run.finished;
  expect(report.exitStatus).toBe(process.platform === 'linux' ? 50 : 0);
});

test('a missing command is not tried again', async () => {
  const { jobs } = await fleet().finish(['a'], { exec: './missing', retries: 3, retryDelay: 0 });
  expect(jobs).toMatchObject([{ reason: 'exit', exitCode: 127, attempts: 1 }]);
});

test('{output} is published when it holds items, and never when it is empty or broken', async () => {
  const exec = `case {} in good) echo '{"a":1}';; torn) echo '{"a":';; esac > {output}`;
  const f = fleet();
  const report = await f.finish(['good', 'none', 'torn'], { exec, halt: 'never' });
  expect(verdicts(report)).toEqual({ good: 'ok', none: 'empty', torn: 'output' });
  expect(report.jobs[0].output).toMatch(/^data\/p\/good\/\d{4}-\d\d-\d\d\/crawl_\d{6}\.jsonl$/);
  expect(['good', 'none', 'torn'].map((name) => f.items(name))).toEqual([[{ a: 1 }], [], []]);
});
