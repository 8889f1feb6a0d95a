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
