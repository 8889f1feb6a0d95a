import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clusters, definitions, expectPublishedOnce, heard } from '../cluster/cluster.js';
import { site } from '../crawl/sample-site.js';
import { crawlctl } from '../support/commands.js';
import { fleet, project, reportOf, rowsOf, verdicts } from '../support/fleet.js';
import { testWith } from '../support/programs.js';
import { proxy } from '../support/proxy.js';

const LINE = /Our own network seems to be down/g;
const cluster = clusters();

/** Sites behind one proxy, which goes down once when the first three are all in the middle of their crawls. */
async function sitesBehindProxy(names: string[]) {
  const gate = await proxy();
  const waiting = new Set();
  let cut: () => void;
  const wasCut = new Promise<void>((resolve) => (cut = resolve));
  const sites = {};
  for (const name of names) {
    const served = await site(8, async (path) => {
      if (path !== '/item/3' || waiting.size >= 3) return;
      if (waiting.add(name).size === 3) [gate.goDown(), cut()];
      await wasCut;
    });
    sites[name] = { ...served, items: 8 };
  }
  return { gate, sites, env: { http_proxy: gate.origin } };
}

const ONE_BY_ONE = { CONCURRENT_REQUESTS: 1, RETRY_TIMES: 0, AUTOTHROTTLE_ENABLED: false };
const cleanly = (names) => names.map((spider) => ({ spider, outcome: 'ok', attempts: 1, items: 8, warnings: [] }));

test('crawls that a proxy cuts short are continued when it is back, and leave no trace but one notification', async () => {
  const names = ['a', 'b', 'c', 'd'];
  const { gate, sites, env } = await sitesBehindProxy(names);
  const notify = { command: 'cat >> told' };
  const f = fleet({ ...definitions(sites, ONE_BY_ONE), 'projects/p/project.json': { notify } });
  const running = f.run(['p', ...names, '-j3', '--json'], { env });
  await expect.poll(heard(running)).toMatch(LINE);
  await expect
    .poll(async () => (await crawlctl(f.home, ['status'])).stdout)
    .toMatch(/Waiting out an outage of our own network since \d{4}-/);
  expect(f.has('data/p/a/latest.jsonl')).toBe(false);
  gate.comeBack();

  const ended = await running;
  expect(reportOf(ended)).toMatchObject({ status: 'finished', exitStatus: 0, jobs: cleanly(names) });
  expect(ended.stderr.match(LINE)).toHaveLength(1);
  expectPublishedOnce(f, sites);
  expect(sites.a.paths().filter((path) => path === '/item/0')).toHaveLength(1);
  expect(rowsOf(f.jobLogs()[0])).toHaveLength(4);
  expect(f.sql('SELECT outcome FROM attempts')).toEqual(Array(4).fill({ outcome: 'ok' }));
  expect(f.read('told').match(/^p: .*|^Outage: our own network was down/gm)).toEqual([
    'p: 4 healthy',
    'Outage: our own network was down',
  ]);
});

test('an outage of the workers is waited out too', async () => {
  const names = ['a', 'b', 'c'];
  const { gate, sites, env } = await sitesBehindProxy(names);
  const { worker, flags } = await cluster();
  await worker('w', ['-j', '3'], { env });
  const f = fleet(definitions(sites, ONE_BY_ONE));
  const running = f.run(['p', ...names, ...flags, '--json']);
  await expect.poll(heard(running)).toMatch(LINE);
  gate.comeBack();
  expect(reportOf(await running)).toMatchObject({ exitStatus: 0, jobs: cleanly(names) });
  expectPublishedOnce(f, sites);
});

const SCRAPY_SPIDER = `
import scrapy

class Shop(scrapy.Spider):
    name = "shop"
    custom_settings = {"CONCURRENT_REQUESTS": 1, "RETRY_ENABLED": False, "LOG_LEVEL": "INFO", "TELNETCONSOLE_ENABLED": False,
                       "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue"}

    def __init__(self, url):
        self.start_urls = [url]

    def parse(self, response):
        yield from response.follow_all(css="a")
        if response.css("h1"):
            yield {"url": response.url, "title": response.css("h1::text").get()}
`;

testWith('scrapy')(
  'what Scrapy wrote before an outage is not published, and its hosts come from its log',
  async () => {
    const names = ['a', 'b', 'c'];
    const { gate, sites, env } = await sitesBehindProxy(names);
    const command = (name) => ({ command: `scrapy runspider shop.py -a url=${sites[name].url} -o {output}` });
    const f = fleet({
      ...project(Object.fromEntries(names.map((name) => [name, command(name)]))),
      'shop.py': SCRAPY_SPIDER,
    });
    const running = f.run(['p', ...names, '-j3', '--json'], { env });
    await expect.poll(heard(running), { timeout: 60_000 }).toMatch(LINE);
    gate.comeBack();
    expect(reportOf(await running)).toMatchObject({ exitStatus: 0, jobs: cleanly(names) });
    expectPublishedOnce(f, sites);
  },
  120_000,
);

test('when the last spider fails, the sites that answered earlier tell a dead site from an outage', async () => {
  const down = new Set(['c']);
  let takesAllDown = false;
  const sites = {};
  for (const name of ['a', 'b', 'c']) {
    sites[name] = await site(1, (_path, request) => {
      if (name === 'c' && takesAllDown) down.add('a').add('b');
      if (down.has(name)) request.socket.destroy();
    });
  }
  const f = fleet(definitions(sites, ONE_BY_ONE));
  const night = () => f.json(['p', 'a', 'b', 'c', '-j1', '--outage-wait', '0.1s']);
  takesAllDown = true;
  expect(verdicts(await night())).toEqual({ a: 'ok', b: 'ok', c: 'outage' });
  takesAllDown = false;
  for (const name of ['a', 'b']) down.delete(name);
  expect(verdicts(await night())).toEqual({ a: 'ok', b: 'ok', c: 'unreachable' });
});

test('commands whose last words blame the network need no probe', async () => {
  const names = ['a', 'b', 'c', 'd'];
  const command = `test ! -e down || { echo "curl: (6) Could not resolve host: {}.example" >&2; exit 6; }`;
  const f = fleet(project(Object.fromEntries(names.map((name) => [name, { command }]))));
  await f.finish(names);
  f.write({ down: '' });
  const run = await f.start(names, { jobs: 1 });
  await expect.poll(run.notices).toMatch(/seems to be down \(host name not resolved\)/);
  rmSync(join(f.home, 'down'));
  expect(await run.finished).toMatchObject({ exitStatus: 0, jobs: names.map(() => ({ outcome: 'ok', attempts: 1 })) });
});

test('an outage past the wait ends as a run that --resume completes', async () => {
  const f = fleet(project(['ok', 'bad1', 'bad2', 'bad3']));
  const names = ['ok', 'bad1', 'bad2', 'bad3'];
  const first = await f.finish(names, { jobs: 1, probe: 'test -e mended', outageWait: '0.5s' });
  expect(first).toMatchObject({ status: 'interrupted', exitStatus: 255, outages: [{ until: null }] });
  expect(verdicts(first)).toEqual({ ok: 'ok', bad1: 'outage', bad2: 'outage', bad3: 'outage' });
  expect(f.sql('SELECT spider FROM standings WHERE failuresInRow > 0')).toEqual([]);
  f.write({ mended: '' });
  expect(await f.finish(undefined, {}, { resume: { failed: false } })).toMatchObject({ run: first.run, exitStatus: 0 });
  expect(f.started()).toEqual(['ok', 'bad1', 'bad1', 'bad2', 'bad3']);
});

test('a probe that cannot be run is named, and holds nothing up', async () => {
  const run = await fleet(project(['bad', 'ok'])).start(['bad', 'ok'], { probe: './no-such-probe', halt: 'never' });
  expect(verdicts(await run.finished)).toEqual({ bad: 'exit', ok: 'ok' });
  expect(run.notices()).toMatch(/--probe cannot be run \(.*no-such-probe/);
});

test('a retry of the failed reaches the one that was mended, unless --halt is given', async () => {
  const names = ['ok1', 'ok2', 'ok3', 'ok4', 'ok5', 'bad1', 'bad2', 'bad3', 'late'];
  const f = fleet(
    project({ ...Object.fromEntries(names.map((name) => [name, {}])), late: { command: 'test -e fixed' } }),
  );
  const retry = async (options) => verdicts(await f.finish(names, options, { resume: { failed: true } }));
  await f.finish(names, { jobs: 1 });
  expect(await retry({})).toMatchObject({ bad3: 'exit', late: 'exit' });
  f.write({ fixed: '' });
  expect(await retry({})).toMatchObject({ bad3: 'exit', late: 'ok' });
  expect(await retry({ halt: 'soon,fail=50%' })).toMatchObject({ bad2: 'exit', bad3: 'halted' });
});
