import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { itemPaths, links, site, titles } from '../crawl/sample-site.js';
import { crawlctl } from '../support/commands.js';
import { fleet, project, reportOf, rowsOf, verdicts } from '../support/fleet.js';
import { freePort, testWithPostgres as test } from '../support/postgres.js';
import { clusters, definitions, expectPublishedOnce, gatedSite, heard, PASSWORD } from './cluster.js';

const cluster = clusters();
const SECRET = new RegExp(PASSWORD.slice(0, 4));

function filesWith(folder: string, pattern: RegExp) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  return files.filter((file) => statSync(file).isFile() && pattern.test(readFileSync(file, 'latin1')));
}

test('commands on a worker are tagged, logged, retried, timed out and published as they are locally', async () => {
  const c = await cluster();
  const f = fleet(
    project({
      items: { command: `seq 30000 | sed 's/.*/{"n":&}/' > {output}; echo "secret: $PARALLEL_CRAWL_CLUSTER."` },
      flaky: {
        command: '[ -e tried ] || { touch tried; echo first try >&2; exit 3; }',
        settings: { DELTAFETCH_ENABLED: true },
      },
      stuck: { command: 'sleep 60', timeout: '0.3s' },
    }),
  );
  const worker = await c.worker('w1', ['--allow-exec', '-j3']);
  const ran = await f.run(['p', ...c.flags, '--retries', '2', '--retry-delay', '0', '--halt', 'never', '--json']);

  expect(reportOf(ran).jobs.map(({ spider, reason, attempts }) => [spider, reason, attempts])).toEqual([
    ['flaky', null, 2],
    ['items', null, 1],
    ['stuck', 'timeout', 2],
  ]);
  expect(ran.stderr).toMatch(/^Parallel: 3 jobs, set by the workers' slots$/m);
  expect(ran.stderr).toMatch(/^warning: flaky: what an incremental command has seen stays on its worker/m);
  expect(ran.stderr).toMatch(/^\[items\]\s+secret: \.$/m);
  expect(f.read(reportOf(ran).jobs[0].log)).toContain('first try');
  expect(f.items('items')).toHaveLength(30_000);
  expect(rowsOf(f.jobLogs()[0]).map((row) => row[1])).toEqual(['w1', 'w1', 'w1']);

  expect(`${ran.stdout}${ran.stderr}${worker.said()}`).not.toMatch(SECRET);
  const [kept, ...others] = [f.home, worker.home].flatMap((home) => filesWith(home, SECRET));
  expect([statSync(kept).mode & 0o777, others]).toEqual([0o600, []]);
  expect(await c.sql('SELECT job FROM parallel_crawl.mailboxes')).toEqual([]);
});

test('Scrapy on a worker is judged by its log and by the feed that it keeps there', async () => {
  const c = await cluster();
  const stats = "{'item_scraped_count': 9, 'response_received_count': 9}";
  const log = `echo "Stored jsonl feed (9 items) in: own.jsonl"; echo "Dumping Scrapy stats: ${stats}"`;
  const command = `seq 9 | sed 's/.*/{"n":&}/' > own.jsonl; ${log}`;
  const f = fleet(project({ shop: { command, safetyChecks: { requiredFields: ['price'] } } }));
  await c.worker('w1', ['--allow-exec']);
  expect((await f.json(['p', ...c.flags])).jobs).toMatchObject([
    { outcome: 'ok', judgedBy: 'log', stats: { item_scraped_count: 9 }, warnings: [{ check: 'field' }] },
  ]);
});

test('an incremental crawl follows its spider to another worker, and a shrunken crawl is held', async () => {
  const c = await cluster();
  const sizes = { news: 3, shop: 20 };
  const changing = (name) => site(0, (path) => (path === '/' ? links(itemPaths(sizes[name])) : undefined));
  const [news, shop] = [await changing('news'), await changing('shop')];
  const f = fleet({ ...definitions({ news }, { DELTAFETCH_ENABLED: true }), ...definitions({ shop }) });
  const first = await c.worker('first');
  expect(verdicts(await f.json(['p'], { env: { PARALLEL_CRAWL_CLUSTER: c.url } }))).toEqual({ news: 'ok', shop: 'ok' });
  first.signal('SIGTERM');
  await first.ended.child;
  expect(readdirSync(join(first.home, 'data/.workers'))).toEqual([]);

  Object.assign(sizes, { news: 5, shop: 2 });
  await c.worker('second');
  expect(verdicts(await f.json(['p', ...c.flags, '--halt', 'never']))).toEqual({ news: 'ok', shop: 'held' });
  expect(titles(f.items('news'))).toEqual(['/item/3', '/item/4']);
  expect(f.items('shop')).toHaveLength(20);
  expect((await crawlctl(f.home, ['accept', 'p', 'shop'])).exitCode).toBe(0);
  expect(f.items('shop')).toHaveLength(2);

  const [trial] = (await f.json(['p', 'shop', ...c.flags, '--limit', '1'])).jobs;
  expect([f.lines(trial.output).length, f.items('shop').length]).toEqual([1, 2]);
});

test('status, speed and cancel reach a job on a worker, which no other workspace can start', async () => {
  const [c, a] = [await cluster(), await gatedSite(12, 11)];
  const [f, rival] = [1, 2].map(() => fleet(definitions({ a }, { MAX_PAGES_PER_SECOND: 0.01 })));
  await c.worker('w');
  const run = f.run(['p', ...c.flags, '--json']);
  const steer = (...args) => crawlctl(f.home, args);
  // After robots.txt, its next request is 100 s away.
  await expect.poll(() => a.requests.length).toBe(1);
  expect(verdicts(await rival.json(['p', ...c.flags]))).toEqual({ a: 'already-running' });

  await steer('speed', 'p', 'a', '3');
  await expect.poll(() => f.sql('SELECT items FROM jobs')[0].items).toBeGreaterThan(0);
  expect((await steer('status')).stdout).toMatch(/\ba\b.*running/);
  await steer('cancel', 'p', 'a');
  expect(verdicts(reportOf(await run))).toEqual({ a: 'cancelled' });

  // Its checkpoint came home, so this machine can finish it.
  a.open();
  f.write(definitions({ a }));
  expect(verdicts(await f.json(['p', '--resume', '--no-cluster']))).toEqual({ a: 'ok' });
  expect(a.starts()).toBe(1);
  expectPublishedOnce(f, { a });
});

test('a job that no worker may take fails with the remedy, and the others run', async () => {
  const [c, a] = [await cluster(), await gatedSite(2, 2)];
  const f = fleet({
    ...definitions({ a }),
    ...definitions({ cf: a }, { CLOUDFLARE_ENABLED: true }),
    ...project(['cmd']),
  });
  const worker = await c.worker('w', [], { env: { CHROMIUM_PATH: '/no/such/browser' } });
  const { jobs } = await f.json(['p', ...c.flags, '--worker-wait', '0', '--halt', 'never']);
  expect(jobs.map(({ detail }) => detail)).toEqual([
    null,
    expect.stringContaining('no worker has Chromium'),
    expect.stringContaining('--allow-exec'),
  ]);
  expect(worker.said().match(/p\/\w+ started/g)).toEqual(['p/a started']);
});

test('without workers a run waits: it gives up in time, or starts when one joins', async () => {
  const c = await cluster();
  const f = fleet(project({ a: { command: 'true' } }));
  const lonely = await f.run(['p', ...c.flags, '--worker-wait', '0', '--json']);
  expect(reportOf(lonely)).toMatchObject({ exitStatus: 255, jobs: [{ outcome: 'not-started' }] });
  expect(reportOf(lonely).errors).toEqual([expect.stringContaining('start one with crawlctl worker')]);

  const heartbeat = JSON.stringify({ name: 'old', version: '0.0.1', slots: 9, jobs: {} });
  await c.sql(`INSERT INTO parallel_crawl.workers VALUES ('old', '${heartbeat}', now() + '1 hour')`);
  const run = f.run(['p', ...c.flags]);
  await expect.poll(heard(run)).toMatch(/Waiting up to 1m for a worker: 1 worker has version 0.0.1.*same version/);
  await c.worker('w', ['--allow-exec']);
  expect((await run).exitCode).toBe(0);
});

test('a run on one machine loads neither BullMQ nor the driver', async () => {
  const spy = "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));";
  const f = fleet({ ...project(['a']), 'spy.cjs': spy });
  const env = { NODE_OPTIONS: `--require ${join(f.home, 'spy.cjs')}` };
  const loads = async (...args) => /node_modules\/(bullmq|pg)\//.test((await f.run(['p', ...args], { env })).stderr);
  expect([await loads(), await loads('--cluster', `postgres://127.0.0.1:${await freePort()}/x`)]).toEqual([
    false,
    true,
  ]);
});

test('a wrong URL or a newer cluster gets one line with the remedy and without the password', async () => {
  const c = await cluster();
  const f = fleet(project(['a']));
  await f.run(['p', ...c.flags, '--dry-run']);
  await c.sql('UPDATE parallel_crawl.format SET version = version + 1');
  const cases = [
    [c.url, /newer parallel-crawl; upgrade/],
    [c.url.replace('hush', 'hushed'), /correct the user and password/],
    [c.url.replace(/:hush.*@/, '@'), /password/],
    [`${c.url}x`, /create that database/],
    [c.url.replace(`:${c.server.port}/`, `:${await freePort()}/`), /ECONNREFUSED.*that the server runs/],
    [decodeURIComponent(c.url), /%2F/],
    [c.url.replace('postgresql', 'redis'), /not a PostgreSQL URL/],
  ];
  for (const [url, message] of cases) {
    const ended = await Promise.all([f.run(['p', '--cluster', url]), crawlctl(f.home, ['worker', '--cluster', url])]);
    expect(ended.map(({ exitCode }) => exitCode)).toEqual([255, 1]);
    for (const { stderr } of ended) {
      expect(stderr.split('\n')).toEqual([expect.stringMatching(message)]);
      expect(stderr).not.toMatch(SECRET);
    }
  }
  expect(f.sql('SELECT * FROM runs')).toEqual([]);
});

test('hooks run at the supervisor, and a job on a worker knows its run', async () => {
  const c = await cluster();
  const command = `echo '{"run":"'$PARALLEL_CRAWL_RUN'","spider":"'$PARALLEL_CRAWL_SPIDER'"}' > {output}`;
  const hooks = { beforeRun: 'touch before', afterSpider: 'cp "$PARALLEL_CRAWL_OUTPUT" loaded' };
  const f = fleet(project({ a: { command } }, { hooks }));
  await c.worker('w1', ['--allow-exec']);
  const { run } = await f.json(['p', ...c.flags]);
  expect([f.has('before'), JSON.parse(f.read('loaded'))]).toEqual([true, { run, spider: 'a' }]);
  expect(JSON.stringify(f.sql('SELECT options FROM runs'))).not.toMatch(SECRET);
});
