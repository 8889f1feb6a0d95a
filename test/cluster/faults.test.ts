import { expect } from 'vitest';
import { fleet, reportOf, rowsOf, verdicts } from '../support/fleet.js';
import { testWithPostgres as test } from '../support/postgres.js';
import { clusters, definitions, expectPublishedOnce, gatedSite, heard } from './cluster.js';

const cluster = clusters();
const hostsOf = (f) => rowsOf(f.jobLogs()[0]).map((row) => row[1]);

async function twoSpiders() {
  const sites = { a: await gatedSite(), b: await gatedSite() };
  const untilHanging = () => Promise.all([sites.a.untilHanging(), sites.b.untilHanging()]);
  const open = () => [sites.a.open(), sites.b.open()];
  return { sites, untilHanging, open, f: fleet(definitions(sites)) };
}

test("a killed worker's children end, and its jobs restart on another", async () => {
  const [c, { sites, f, untilHanging, open }] = [await cluster(), await twoSpiders()];
  const doomed = await c.worker('doomed', ['-j2']);
  const run = f.run(['p', ...c.flags, '--json']);
  await untilHanging();
  doomed.signal('SIGKILL');
  await expect.poll(() => sites.a.hanging() + sites.b.hanging()).toBe(0);
  open();
  await c.worker('heir', ['-j2']);

  const ended = await run;
  expect(verdicts(reportOf(ended))).toEqual({ a: 'ok', b: 'ok' });
  expect(hostsOf(f)).toEqual(['heir', 'heir']);
  expectPublishedOnce(f, sites);
});

test('a frozen worker that wakes stops its child, and its finished crawl is not published', async () => {
  const [c, { sites, f, untilHanging, open }] = [await cluster(), await twoSpiders()];
  const sleeper = await c.worker('sleeper', ['-j2']);
  const run = f.run(['p', ...c.flags, '--json']);
  const said = heard(run);
  await untilHanging();
  sleeper.signal('SIGSTOP');
  // One of its children finishes meanwhile, and the other is still crawling when it wakes.
  sites.a.open();
  await c.worker('heir', ['-j2']);
  await expect.poll(said).toContain('b lost its worker, and restarts on heir');
  await expect.poll(() => sites.b.starts()).toBe(2);
  await expect.poll(() => f.has('data/p/a/latest.jsonl')).toBe(true);
  sleeper.signal('SIGCONT');
  await expect.poll(() => sleeper.said().match(/its result is dropped/g)).toHaveLength(2);
  open();

  expect(verdicts(reportOf(await run))).toEqual({ a: 'ok', b: 'ok' });
  expect(hostsOf(f)).toEqual(['heir', 'heir']);
  expectPublishedOnce(f, sites);
});

test("--resume picks up a killed submitter's finished and running jobs, and repeats neither", async () => {
  const [c, { sites, f, untilHanging }] = [await cluster(), await twoSpiders()];
  const all = { ...sites, c: await gatedSite(3, 3) };
  f.write(definitions(all));
  const worker = await c.worker('w', ['-j2']);
  const killed = f.run(['p', ...c.flags]);
  await untilHanging();
  killed.kill('SIGKILL');
  sites.a.open();
  await expect.poll(worker.said).toContain('p/a ran to its end');

  const resumed = f.run(['p', '--resume', '--json']);
  await expect.poll(() => f.has('data/p/a/latest.jsonl') && f.has('data/p/c/latest.jsonl')).toBe(true);
  sites.b.open();
  expect(verdicts(reportOf(await resumed))).toEqual({ a: 'ok', b: 'ok', c: 'ok' });
  expect(worker.said().match(/p\/\w started/g)).toHaveLength(3);
  expect(Object.values(all).map((site) => site.paths().length - site.items)).toEqual([1, 1, 1]);
  expectPublishedOnce(f, all);
  expect(await c.sql('SELECT job FROM parallel_crawl.mailboxes')).toEqual([]);
});

test("a new run stops a dead submitter's job and continues from its checkpoint", async () => {
  const [c, a] = [await cluster(), await gatedSite()];
  const f = fleet(definitions({ a }));
  const worker = await c.worker('w');
  const killed = f.run(['p', ...c.flags, '--grace', '5']);
  await a.untilHanging();
  killed.kill('SIGKILL');
  const run = f.run(['p', ...c.flags, '--json']);
  await expect.poll(() => worker.said().match(/p\/a started/g)).toHaveLength(2);
  a.open();
  expect(verdicts(reportOf(await run))).toEqual({ a: 'ok' });
  expect(a.starts()).toBe(1);
  expectPublishedOnce(f, { a });
});

test('a crash of the database delays the run and loses nothing', async () => {
  const [c, { sites, f, untilHanging }] = [await cluster(), await twoSpiders()];
  const worker = await c.worker('w', ['-j2']);
  const run = f.run(['p', ...c.flags, '--json']);
  const said = heard(run);
  await untilHanging();
  await c.server.stop('immediate');
  // One crawl ends during the outage. The other outlasts its lock, so the worker stops it.
  sites.a.open();
  try {
    await expect.poll(said).toContain('Waiting for the cluster');
    await expect.poll(sites.b.hanging).toBe(0);
  } finally {
    await c.server.start();
  }
  sites.b.open();

  expect(verdicts(reportOf(await run))).toEqual({ a: 'ok', b: 'ok' });
  expect(said()).toContain('The cluster is back.');
  expect(worker.said().match(/p\/a started/g)).toHaveLength(1);
  expectPublishedOnce(f, sites);
});

test('SIGTERM drains a worker, and a second one hands its crawl on with its checkpoint', async () => {
  const [c, { sites, f, untilHanging }] = [await cluster(), await twoSpiders()];
  const leaver = await c.worker('leaver', ['-j2']);
  const run = f.run(['p', ...c.flags, '--json']);
  await untilHanging();
  leaver.signal('SIGTERM');
  await expect.poll(leaver.said).toContain('Draining: 2 jobs');
  sites.a.open();
  await expect.poll(leaver.said).toContain('p/a ran to its end');
  leaver.signal('SIGTERM');
  expect((await leaver.ended.child).exitCode).toBe(0);
  sites.b.open();
  await c.worker('heir');

  expect(verdicts(reportOf(await run))).toEqual({ a: 'ok', b: 'ok' });
  expect([hostsOf(f), sites.b.starts()]).toEqual([['leaver', 'heir'], 1]);
  expectPublishedOnce(f, sites);
});
