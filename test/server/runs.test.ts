import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { definedProjects } from '../../src/app/report/defined-projects.js';
import { spidersToFire } from '../../src/app/run/execute/scheduler.js';
import { workspaceIn } from '../support/databases.js';
import { fleet, project } from '../support/fleet.js';
import { KEY, serve } from '../support/server.js';

test('a run outlives its server, and the next server steers and resumes it', async () => {
  const spiders = {
    slow: {},
    bad: { command: './job bad 2>&1; echo bad broke on ?key=hunter22; exit 3' },
    env: { command: 'env > env.txt; echo one; echo token=hunter22' },
  };
  const { home, read, started, untilStarted, release } = fleet({
    ...project(spiders, { run: { jobs: 3 } }),
    '.env': `PARALLEL_CRAWL_API_KEY=${KEY}`,
  });
  const first = await serve(home);
  const { run } = (await first.post('/api/v1/projects/p/runs')).body;
  await untilStarted('slow');
  first.child.kill('SIGKILL');

  const server = await serve(home);
  const detail = async () => (await server.get(`/api/v1/runs/${run}`)).body;
  const states = async () => (await server.get('/api/v1/fleet')).body.spiders.map((s) => `${s.spider} ${s.state}`);
  await expect.poll(states).toEqual(['bad broken', 'slow running', 'env ok']);
  expect((await server.get('/api/v1/fleet?match=BROKE')).body).toMatchObject({
    total: 1,
    counts: { all: 3, attention: 1 },
    spiders: [{ reason: 'exit', detail: expect.stringContaining('bad broke on ?key=***') }],
  });
  expect((await server.get('/metrics')).body).toContain(
    'parallel_crawl_spider_failures_in_row{project="p",spider="bad"} 1',
  );
  expect(read('env.txt')).toContain('PATH=');
  expect(read('env.txt')).not.toContain(KEY);
  await expect.poll(async () => (await detail()).memory.some((m) => m.usedMb > 0 && m.jobs > 0)).toBe(true);
  await expect.poll(async () => (await detail()).etaSeconds).toBeGreaterThan(0);

  const log = `/api/v1/runs/${run}/jobs/env/log`;
  const { body: tail } = await server.get(`${log}?lines=1`);
  expect(tail).toMatchObject({ lines: ['token=***'], ended: true });
  expect((await server.get(`${log}?offset=${tail.offset}`)).body.lines).toEqual([]);

  const stream = await fetch(`${server.url}/api/v1/events`, { headers: { authorization: `Bearer ${KEY}` } });
  await server.post(`/api/v1/runs/${run}/pause`);
  for await (const text of stream.body.pipeThrough(new TextDecoderStream())) if (text.includes('"paused":true')) break;
  expect((await server.post(`/api/v1/runs/${run}/resume`)).body.error.message).toContain('still going');
  await server.post('/api/v1/projects/p/cancel');
  await expect.poll(async () => (await detail()).status).not.toBe('running');
  expect(started().sort()).toEqual(['bad', 'slow']);

  release('all');
  expect((await server.post(`/api/v1/runs/${run}/resume`)).body).toEqual({ project: 'p', run });
  await expect.poll(detail).toMatchObject({ status: 'finished', tally: { ok: 2, failed: 1 }, etaSeconds: null });
});

test('two servers and cron fire a slot once', async () => {
  const { home, run, sql, started } = fleet(
    project({ a: { schedule: '0 0 1 1 *' }, bad: { schedule: 'every 1h' }, c: {} }),
  );
  const scheduler = true;
  const [server] = await Promise.all([serve(home, { scheduler }), serve(home, { scheduler })]);
  await run(['p', '--due']);
  await expect.poll(() => sql('SELECT spider FROM standings WHERE lastEndedAt IS NOT NULL')).toHaveLength(2);
  await expect.poll(async () => (await server.get('/api/v1/status')).body.live).toEqual([]);
  expect(started().sort()).toEqual(['a', 'bad']);
});

test('the scheduler starts what is due, and leaves what was cancelled alone for an hour', async () => {
  const { home, untilStarted, sql } = fleet(project({ slow: { schedule: 'every 1h' } }));
  const server = await serve(home, { scheduler: true });
  await untilStarted('slow');
  await server.post('/api/v1/projects/p/cancel');
  await expect.poll(() => sql("SELECT id FROM runs WHERE status = 'running'")).toEqual([]);

  const { workspace, store } = workspaceIn(home);
  const [defined] = await definedProjects(workspace, store);
  const dueIn = (minutes) => spidersToFire(store, defined, Date.now() + minutes * 60_000).due;
  expect([dueIn(0), dueIn(59), dueIn(61)]).toEqual([[], [], ['slow']]);
});

test('a resume of named spiders runs those alone, and refuses one that it would not run', async () => {
  const config = { run: { jobs: 4, halt: 'never' } };
  const f = fleet(project({ bad1: {}, bad2: {}, fine: {}, slow: {}, next: { after: ['slow'] } }, config));
  const server = await serve(f.home);
  const { run } = (await server.post('/api/v1/projects/p/runs')).body;
  const path = `/api/v1/runs/${run}`;
  const detail = async () => (await server.get(path)).body;
  await expect.poll(detail).toMatchObject({ tally: { ok: 1, failed: 2 } });
  expect((await server.get(`${path}/resume`)).status).toBe(409);
  await server.post(`${path}/cancel`);
  await expect.poll(detail).toMatchObject({ status: 'interrupted' });
  f.write({ ...project(['added'], config), mended: '', 'go/all': '' });

  async function resume(body) {
    f.write({ started: '' });
    const { status, body: reply } = await server.post(`${path}/resume`, body);
    if (status !== 200) return `${status} ${reply.error.message}`;
    await expect.poll(detail).toMatchObject({ status: 'finished' });
    return f.started().sort();
  }
  expect(await resume({ spiders: ['bad1', 'fine'] })).toMatch(/^409 .*fine cannot be resumed, since it finished/);
  expect(await resume({ spiders: ['typo'] })).toMatch(/^409 .*typo cannot be resumed, since it is not in this run/);
  expect(await resume({ spiders: ['bad1', 'next'] })).toEqual(['bad1']);
  expect(Object.fromEntries((await detail()).jobs.map((job) => [job.spider, job.reason]))).toEqual({
    bad1: null,
    bad2: 'exit',
    fine: null,
    slow: 'cancelled',
    next: 'upstream',
  });
  expect(await resume({ failed: true })).toEqual(['added', 'bad2', 'next', 'slow']);
  expect((await detail()).idle).toHaveLength(2);
});

test('a run that failed in its beforeRun is resumed as its preview says', async () => {
  const f = fleet(project(['a', 'b'], { hooks: { beforeRun: '[ -e mended ]' } }));
  const [server] = await Promise.all([serve(f.home), f.run(['p'])]);
  const [{ run }] = (await server.get('/api/v1/runs')).body.runs;
  f.write({ mended: '' });
  const spiders = (await server.get(`/api/v1/runs/${run}/resume`)).body.spiders.map(({ spider }) => spider);
  await server.post(`/api/v1/runs/${run}/resume`, { spiders });
  await expect
    .poll(async () => (await server.get(`/api/v1/runs/${run}`)).body)
    .toMatchObject({ status: 'finished', tally: { ok: 2 }, idle: [{ until: expect.any(String) }] });
});

test("an attempt's log holds its own lines, or says that they are gone", async () => {
  const f = fleet(project({ a: { command: 'echo . >> tries; echo "try $(wc -l < tries)"; exit 3' } }));
  const { run } = await f.finish(undefined, { retries: '2', retryDelay: '0' });
  const server = await serve(f.home);
  const log = async (query) => {
    const { status, body } = await server.get(`/api/v1/runs/${run}/jobs/a/log?${query}`);
    return status !== 200 ? status : body.removed ? 'removed' : body.lines.join();
  };
  const logs = () => Promise.all([1, 2, 3].map((attempt) => log(`attempt=${attempt}`)));
  expect([await log(''), ...(await logs())]).toEqual(['try 1,try 2', 'try 1', 'try 2', 404]);
  rmSync(join(f.home, 'logs/p', run), { recursive: true });
  expect(await log('')).toBe('removed');
  await f.finish(undefined, { retries: '1' }, { resume: { failed: true } });
  expect(await logs()).toEqual(['removed', 'removed', 'try 3']);
});
