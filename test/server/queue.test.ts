import { expect, test } from 'vitest';
import { MAX_QUEUED_RUNS } from '../../src/app/run/queue/start-queue.js';
import { crawlctl } from '../support/commands.js';
import { fleet, project } from '../support/fleet.js';
import { serve } from '../support/server.js';

const RUNS = '/api/v1/projects/p/runs';
const slots = (count) => ({ budget: { minJobs: count, maxJobs: count } });
const LIVE = "SELECT id FROM runs WHERE status = 'running'";
/** Notes how many jobs run beside it, itself included. */
const COUNTED = { command: 'mkdir -p in; touch in/{}; ls in | wc -l >> counts; ./job {}; rm in/{}' };
const counted = (names) => Object.fromEntries(names.map((name) => [name, COUNTED]));

async function startEach(server, names, body = {}) {
  const replies = [];
  for (const name of names) replies.push((await server.post(RUNS, { spiders: [name], ...body })).body);
  return replies;
}

test('twelve starts keep to a budget of two under one supervisor, and each runs once though the server is killed', async () => {
  const names = Array.from({ length: 12 }, (_, index) => `slow${index + 10}`);
  const { home, started, untilStarted, release, lines, sql } = fleet(project(counted(names), slots(2)));
  const first = await serve(home);
  const replies = await startEach(first, names);
  expect(replies.map(({ inQueue = false }) => inQueue)).toEqual(names.map((_, index) => index >= 2));
  await untilStarted('slow10', 'slow11');
  const { live } = (await first.get('/api/v1/status')).body;
  expect(new Set(live.map(({ pid }) => pid))).toEqual(new Set([live[0].pid, null]));
  expect((await first.get('/api/v1/fleet')).body.counts).toMatchObject({ running: 2, queued: 10 });
  const last = `/api/v1/runs/${replies[11].run}`;
  expect((await first.get(last)).body).toMatchObject({ status: 'running', inQueue: true, jobs: [{ state: 'queued' }] });
  expect((await first.get(`${last}/jobs/slow21/log`)).body).toMatchObject({ lines: [], ended: false });
  expect((await first.post(RUNS, { until: '2020-01-01T00:00' })).body.error.message).toContain('has passed');
  expect((await first.post(RUNS, { due: true })).status).toBe(409);

  first.child.kill('SIGKILL');
  release('slow10');
  await untilStarted('slow12');
  expect((await crawlctl(home, ['status'])).stdout).toContain('In the queue: 9 runs. Each begins');
  const second = await serve(home);
  release('all');
  await expect.poll(() => sql(LIVE)).toEqual([]);
  expect(started().sort()).toEqual(names);
  expect(Math.max(...lines('counts').map(Number))).toBe(2);
  expect((await second.get(last)).body).toMatchObject({ status: 'finished', inQueue: false, tally: { ok: 1 } });
});

test('a queued run can be paused, cancelled and resumed, and survives the death of the supervisor', async () => {
  const { home, started, untilStarted, release, sql } = fleet(
    project(['slow', 'a', 'b', 'c', 'd', 'e', 'f'], slots(1)),
  );
  const server = await serve(home);
  const detail = async ({ run }) => (await server.get(`/api/v1/runs/${run}`)).body;
  const [slow, a, b] = await startEach(server, ['slow', 'a', 'b']);
  const both = (await server.post(RUNS, { spiders: ['c', 'd'] })).body;
  const [late] = await startEach(server, ['e'], { until: '1s' });
  const { taskId } = (await server.post('/api/1/crawlers/p:f/reindex')).body;
  const isPending = async () => (await server.get(`/api/1/crawlers/p:f/tasks/${taskId}`)).body.pending;
  expect(await isPending()).toBe(true);
  await server.post(`/api/v1/runs/${a.run}/pause`);
  expect((await crawlctl(home, ['cancel', b.run])).stdout).toContain('Cancelled');
  await server.post(`/api/v1/runs/${both.run}/cancel`, { spiders: ['c'] });
  expect(await detail(b)).toMatchObject({ status: 'interrupted', crashed: false, tally: { 'not-started': 1 } });
  await untilStarted('slow');
  await expect.poll(async () => (await detail(late)).status).toBe('finished');

  process.kill((await detail(slow)).pid, 'SIGKILL');
  await expect.poll(isPending).toBe(false);
  expect(started()).toEqual(['slow', 'd', 'f']);
  expect(await detail(slow)).toMatchObject({ crashed: true });
  expect((await detail(both)).jobs).toMatchObject([{ reason: 'cancelled' }, { outcome: 'ok' }]);
  expect((await detail(late)).jobs).toMatchObject([{ reason: 'deadline' }]);

  release('all');
  await server.post(`/api/v1/runs/${a.run}/unpause`);
  expect((await server.post(`/api/v1/runs/${b.run}/resume`)).body.run).toBe(b.run);
  await expect.poll(() => sql(LIVE)).toEqual([]);
  expect(started().slice(3)).toEqual(['a', 'b']);
});

test('the queue waits for a run from cron, which then leaves it a slot', async () => {
  const night = ['slow1', 'slow2', 'slow3'];
  const { home, run, started, untilStarted, release, lines, sql } = fleet(
    project(counted([...night, 'a', 'b']), slots(2)),
  );
  const cron = run(['p', ...night]);
  const server = await serve(home);
  await untilStarted('slow1', 'slow2');
  expect(await startEach(server, ['a', 'b'])).toMatchObject([{ inQueue: true }, { inQueue: true }]);
  await expect.poll(async () => (await server.get('/api/v1/status')).body.queueStalled).toBe(false);
  release('slow1');
  await untilStarted('slow3');
  expect(started().slice(2)).toEqual(['a', 'b', 'slow3']);
  release('all');
  await cron;
  await expect.poll(() => sql(LIVE)).toEqual([]);
  expect(Math.max(...lines('counts').map(Number))).toBe(2);
});

test('a start that needs its own crawl waits for the spider, and one that can no longer start says why', async () => {
  const files = { 'projects/q/spiders/x.json': { command: './job {}' }, 'projects/q/project.json': slots(1) };
  const { home, write, started, untilStarted, release, sql } = fleet({ ...project(['slow', 'a'], slots(2)), ...files });
  const server = await serve(home);
  await startEach(server, ['slow']);
  await startEach(server, ['slow', 'slow'], { fresh: true });
  await startEach(server, ['a']);
  await untilStarted('slow', 'a');
  const { run } = (await server.post('/api/v1/projects/q/runs')).body;
  write({ 'projects/q/project.json': '{' });
  release('all');
  await expect.poll(() => sql(LIVE)).toEqual([]);
  expect(started().sort()).toEqual(['a', 'slow', 'slow', 'slow']);
  expect((await server.get(`/api/v1/runs/${run}`)).body).toMatchObject({
    status: 'interrupted',
    jobs: [{ outcome: 'not-started', detail: expect.stringMatching(/could not start: .*project\.json/) }],
  });
});

test('starts keep to "after" in whatever order they were asked for, and one whose deadline comes ends in the queue', async () => {
  const spiders = {
    slow: {},
    a: { after: ['b'] },
    b: {},
    bad: {},
    c: { after: ['bad'] },
    d: { after: ['c'] },
    late: {},
    x: { after: ['y'] },
    y: {},
  };
  const hooks = { beforeRun: 'echo $PARALLEL_CRAWL_RUN >> begun' };
  const f = fleet(project(spiders, { ...slots(1), hooks }));
  const server = await serve(f.home);
  await startEach(server, ['slow', 'a', 'b', 'd', 'bad', 'c', 'x']);
  // The start of x must give up its wait, or the two would wait for each other.
  f.write(project({ x: {}, y: { after: ['x'] } }, { ...slots(1), hooks }));
  await startEach(server, ['y']);
  const [{ run }] = await startEach(server, ['late'], { until: '1s' });
  await expect
    .poll(async () => (await server.get(`/api/v1/runs/${run}`)).body)
    .toMatchObject({ status: 'finished', exitStatus: 0, jobs: [{ outcome: 'not-started', reason: 'deadline' }] });
  f.release('all');
  await expect.poll(() => f.sql(LIVE)).toEqual([]);
  expect(f.started()).toEqual(['slow', 'b', 'a', 'bad', 'x', 'y']);
  expect(f.sql("SELECT spider FROM jobs WHERE reason = 'upstream' ORDER BY 1")).toEqual([
    { spider: 'c' },
    { spider: 'd' },
  ]);
  expect(f.lines('begun')).not.toContain(run);
});

test('a full queue refuses a start until one has been cancelled', async () => {
  const { home, untilStarted, release, sql } = fleet(project(['slow', 'a'], slots(1)));
  const server = await serve(home);
  const [, { run }] = await startEach(server, ['slow', 'a']);
  await untilStarted('slow');
  // Copies without jobs, which fill the queue and never get a turn.
  sql(`WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ${MAX_QUEUED_RUNS})
    INSERT INTO runs (id, project, options, trial, status, supervisor, pid, slots, paused, startedAt, seenAt, unfinished)
    SELECT 'copy' || i, 'other', '{}', 0, 'running', '', 0, 1, 0, 0, 0, 0 FROM n RETURNING id`);
  sql(`INSERT INTO starts (run, request, askedAt, ownCrawl, local)
    SELECT id, '{}', 0, 0, 1 FROM runs WHERE project = 'other' RETURNING id`);
  expect(await server.post(RUNS)).toMatchObject({ status: 429, body: { error: { code: 'busy' } } });
  await server.post(`/api/v1/runs/${run}/cancel`);
  expect(await startEach(server, ['a'])).toMatchObject([{ inQueue: true }]);
  sql("DELETE FROM starts WHERE run LIKE 'copy%' RETURNING id");
  sql("DELETE FROM runs WHERE project = 'other' RETURNING id");
  release('all');
  await expect.poll(() => sql(LIVE)).toEqual([]);
});
