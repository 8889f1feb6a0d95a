import { expect, test } from 'vitest';
import { crawlctl } from '../support/commands.js';
import { CLEAN_FEED, FEEDS, GARBLED_FEED } from '../support/feeds.js';
import { fleet, project, reportOf } from '../support/fleet.js';
import { serve } from '../support/server.js';

const GARBLED = [{ check: 'garbled', message: expect.stringContaining('garbled in 100% of 10 items') }];

function shops(spiders = {}, config = {}) {
  const feeds = { 'good.feed': CLEAN_FEED, 'poor.feed': GARBLED_FEED };
  const made = fleet({ ...project({ good: FEEDS, poor: FEEDS, ...spiders }, config), ...feeds });
  const said = async (...args) => (await crawlctl(made.home, args)).stdout;
  const asked = async (...args) => JSON.parse(await said(...args, '--json'));
  return { ...made, said, asked, report: async () => (await asked('report', 'p')).projects[0] };
}

test('a degraded spider is named in the run and by every command, and leaves the exit status alone', async () => {
  const { run, said, asked, report } = shops({ blind: {} });
  const { exitCode, stdout } = await run(['p', '--halt', 'now,fail=1']);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^ok +poor \(10 items, .*; degraded: garbled\)$/m);
  expect(stdout).toMatch(
    /3 ok \(1 degraded\).*\nDegraded:\n {2}poor {2}text is garbled.*\n1 judged by exit code alone \(blind\)/,
  );

  const [{ run: id, degraded }] = (await asked('runs', 'p')).runs;
  const jobs = Object.fromEntries((await asked('runs', id)).jobs.map((job) => [job.spider, job]));
  expect([degraded, jobs]).toMatchObject([
    1,
    { poor: { warnings: GARBLED, judgedBy: 'crawl', stats: null }, blind: { warnings: [], judgedBy: 'exit' } },
  ]);
  expect(await said('runs', id)).toMatch(/^poor +degraded .*Warnings:\n {2}poor {2}text is garbled/ms);
  expect(await said('status')).toContain('3 ok (1 degraded)');
  expect(await said('list', 'p')).toMatch(/^poor +active .* degraded$/m);
  expect(await report()).toMatchObject({
    degraded: [{ spider: 'poor', isNew: true, warnings: GARBLED }],
    muted: [],
    healthy: 2,
  });

  expect((await run(['p', 'good', 'blind', '-q'])).stdout).toBe('');
  expect(await run(['p', '-q'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('poor  text is garbled'),
  });
});

test('accepting takes a degraded spider as normal, but --all only when asked to', async () => {
  const { finish, said, asked, report } = shops();
  await finish(undefined);
  expect(await said('accept', 'p', '--all')).toMatch(/Nothing is held.\nLeft as degraded: 1 spider/);
  expect((await asked('accept', 'p', 'poor', '--dry-run')).degraded).toEqual([
    { spider: 'poor', cleared: GARBLED, standing: [] },
  ]);
  expect((await report()).degraded).toHaveLength(1);

  expect((await asked('accept', 'p', '--all', '--degraded')).accepted).toMatchObject([
    { spider: 'poor', published: false, items: 10, cleared: GARBLED },
  ]);
  expect(await said('report', 'p')).toBe('p: 2 healthy');
  expect((await finish(['poor'])).jobs).toMatchObject([{ outcome: 'ok', warnings: [] }]);
});

test('a held crawl is explained once, and accepting it clears its warnings but moves no limit', async () => {
  const { finish, write, run, said } = shops({ good: { ...FEEDS, safetyChecks: { requiredFields: ['title'] } } });
  await finish(['good']);
  write({ 'good.feed': `${GARBLED_FEED}{"url":"http://shop.example/untitled"}\n` });
  expect((await run(['p', 'good', '-q'])).stdout.match(/text is garbled/g)).toHaveLength(1);
  expect(await said('accept', 'p', 'good')).toMatch(
    /^Published good.*\n.*moves no limit.*\n {2}title is required[^\n]*$/,
  );
  expect(await said('report', 'p')).toMatch(/^p: 1 not run, 1 healthy/);
  expect((await finish(['good'])).jobs).toMatchObject([{ reason: 'held', warnings: [{ check: 'field' }] }]);
});

test('a warning that comes from a limit alone cannot be accepted', async () => {
  const dry = { command: ': {} {output}', settings: { DELTAFETCH_ENABLED: true }, safetyChecks: { minItems: 1 } };
  const { home, finish, report } = shops({ dry });
  await finish(['dry']);
  expect(await crawlctl(home, ['accept', 'p', 'dry'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/moves no limit in safetyChecks.*minItems is 1/),
  });
  expect((await report()).degraded).toMatchObject([{ spider: 'dry' }]);
});

test('warnings outlive a supervisor that died before it could record them, and its resume tells them', async () => {
  const { finish, sql, report, run } = shops();
  await finish(undefined);
  sql(`UPDATE runs SET status = 'running', endedAt = NULL, exitStatus = NULL, tally = NULL`);
  sql(
    `UPDATE jobs SET state = 'running', outcome = NULL, warnings = '[]', judgedBy = NULL, startedAt = startedAt - 1000`,
  );
  sql(`UPDATE jobs SET state = 'queued', startedAt = NULL WHERE spider = 'good'`);
  sql('DELETE FROM standings');
  expect((await report()).degraded).toMatchObject([{ spider: 'poor', warnings: GARBLED }]);

  const resumed = await run(['p', '--resume', '-q', '--json']);
  expect(reportOf(resumed).jobs.find(({ spider }) => spider === 'poor')).toMatchObject({
    outcome: 'skipped',
    warnings: GARBLED,
    judgedBy: 'crawl',
  });
  expect(resumed.stderr).toContain('poor  text is garbled');
});

test('staggered batches tell each change once, and one that reached nobody is told by the next', async () => {
  const command = '[ -e up ] && echo "$PARALLEL_CRAWL_SUBJECT" >> mails';
  const { finish, write, lines } = shops({ bad: {}, bad2: {} }, { notify: { command, on: 'change' } });
  await finish(['poor']);
  write({ up: '' });
  for (const batch of [['good'], ['bad'], ['bad2'], ['poor'], ['good']]) await finish(batch);
  write({ mended: '', 'poor.feed': CLEAN_FEED });
  for (const batch of [['bad'], ['poor']]) await finish(batch);
  expect(lines('mails')).toEqual([
    'p: 1 newly degraded, 2 not run, 1 healthy',
    'p: 1 newly broken, 1 still degraded, 1 not run, 1 healthy',
    'p: 1 newly broken, 1 still broken, 1 still degraded, 1 healthy',
    'p: 1 recovered, 1 still broken, 1 still degraded, 1 healthy',
    'p: 1 recovered, 1 still broken, 2 healthy',
  ]);
});

test('"on": "failure" sends the report of a run with a warning', async () => {
  const { finish, lines } = shops({}, { notify: { command: 'echo sent >> mails', on: 'failure' } });
  for (const batch of [['good'], ['poor'], ['good'], ['poor']]) await finish(batch);
  expect(lines('mails')).toHaveLength(2);
});

test('spiders that wait in a paused run are reported as paused, until it goes on', async () => {
  const { start, said, report, untilStarted, release } = shops({ slow: {} });
  const live = await start(['slow', 'good'], { jobs: '1' });
  await untilStarted('slow');
  await said('pause', 'p');
  const paused = ['good', 'slow'].map((spider) => ({ spider, pausedSince: expect.any(String) }));
  await expect.poll(async () => (await report()).paused).toMatchObject(paused);
  await said('unpause', live.id);
  await expect.poll(async () => (await report()).paused).toEqual([]);
  release('all');
  await live.finished;
});

test('the API and the metrics show a degraded spider, which has succeeded and is not due again', async () => {
  const secret = { ...FEEDS, settings: { DEFAULT_REQUEST_HEADERS: { Authorization: 'hunter2hunter2' } } };
  const { home, finish, write, json } = shops({ poor: secret }, { schedule: 'every 1 day' });
  write({ 'poor.feed': GARBLED_FEED.replaceAll('example/', 'example/hunter2hunter2/') });
  const [server, { run }] = await Promise.all([serve(home), finish(undefined)]);
  const get = async (path) => (await server.get(path)).body;
  const replies = await Promise.all(['fleet', 'report', `runs/${run}`].map((path) => get(`/api/v1/${path}`)));
  expect(replies).toMatchObject([
    {
      counts: { degraded: 1, ok: 1, attention: 1 },
      spiders: [{ state: 'degraded', warnings: GARBLED }, { warnings: [] }],
    },
    { projects: [{ degraded: [{ spider: 'poor' }], paused: [], causes: [] }] },
    { degraded: 1, jobs: [{ warnings: [] }, { warnings: GARBLED, judgedBy: 'crawl', stats: null }] },
  ]);
  expect(await get('/metrics')).toMatch(/state="degraded"} 1\n.*spider_warnings{project="p",spider="poor"} 1\n/s);
  expect(await get('/api/1/crawlers/p:poor')).toMatchObject({ blocked: false, lastReindexEndedAt: expect.any(String) });
  expect((await json(['p', '--due'])).jobs.map(({ reason }) => reason)).toEqual(['not-due', 'not-due']);

  expect((await server.post('/api/v1/projects/p/accept')).body.accepted).toEqual([]);
  const { body } = await server.post('/api/v1/projects/p/accept', { spiders: ['poor'] });
  expect(body.accepted).toMatchObject([{ spider: 'poor', cleared: GARBLED }]);
  expect(JSON.stringify([replies, body])).not.toContain('hunter2');
  expect((await get('/api/v1/fleet')).counts).toMatchObject({ degraded: 0, ok: 2 });
});
