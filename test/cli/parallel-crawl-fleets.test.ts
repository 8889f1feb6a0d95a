import { execa } from 'execa';
import { expect, test } from 'vitest';
import { newsSite } from '../../src/app/demo/sites/news.js';
import { STORIES } from '../../src/app/demo/sites/stories.js';
import { itemPaths, site, spider, titles } from '../crawl/sample-site.js';
import { crawlctl } from '../support/commands.js';
import { fleet, project, reportOf, verdicts } from '../support/fleet.js';
import { serve } from '../support/http-server.js';
import { testWith } from '../support/programs.js';

const never = () => new Promise(() => {});

/** Hangs on its last item until `open` is called. */
async function gatedSite() {
  let isOpen = false;
  const server = await site(3, (path) => (path === '/item/2' && !isOpen ? never() : undefined));
  const open = () => {
    isOpen = true;
  };
  return { ...server, open, reached: () => expect.poll(server.paths).toContain('/item/2') };
}

async function brokenSites() {
  return {
    unreachable: (await site(0, (path) => (path === '/' ? { status: 500 } : undefined))).url,
    blocked: (await site(0, (path) => (path === '/' ? { status: 403 } : undefined))).url,
    empty: (await site(0)).url,
  };
}

const builtin = (urls, settings = {}) =>
  Object.fromEntries(
    Object.entries(urls).map(([name, url]) => [`projects/p/spiders/${name}.json`, spider(url, settings, name)]),
  );

function scrapyProject(urls) {
  const classes = Object.entries(urls).map(
    ([name, url]) => `class Site_${name}(Base):\n    name = "${name}"\n    start_urls = ["${url}"]\n`,
  );
  return {
    'scrapy.cfg': '[settings]\ndefault = settings\n',
    'settings.py':
      'SPIDER_MODULES = ["sites"]\nRETRY_TIMES = 1\nTELNETCONSOLE_ENABLED = False\nDOWNLOAD_TIMEOUT = 50\n',
    'sites.py': `import scrapy
class Base(scrapy.Spider):
    def parse(self, response):
        for title in response.css("h1::text").getall():
            yield {"title": title}
        yield from response.follow_all(css="a")
${classes.join('')}`,
  };
}

test('built-in spiders, interrupted and resumed, run exactly what was left', async () => {
  const [a, b, c] = [await site(3), await gatedSite(), await site(3)];
  const f = fleet(builtin({ a: a.url, b: b.url, c: c.url }));
  const run = f.run(['p', '-j1', '--json', '--grace', '2']);
  await b.reached();
  const status = async () => reportOf(await crawlctl(f.home, ['status', '--json']));
  await expect
    .poll(async () => (await status()).live[0].jobs.find((job) => job.spider === 'b').memoryMb)
    .toBeGreaterThan(10);
  run.kill('SIGTERM');
  const stopped = reportOf(await run).jobs;
  expect(stopped.map((job) => job.outcome)).toEqual(['ok', 'interrupted', 'not-started']);
  expect(stopped[1].peakMemoryMb).toBeGreaterThan(10);
  b.open();
  const { jobs } = await f.json(['p', '--resume']);
  expect(jobs).toMatchObject([{ outcome: 'skipped' }, { items: 3 }, { outcome: 'ok', items: 3, pages: 4 }]);
  expect(a.paths()).toHaveLength(4);
  expect(b.paths().filter((path) => path === '/')).toHaveLength(1);
  for (const name of 'abc') expect(titles(f.items(name))).toEqual(itemPaths(3));
});

test('an added site gives its articles; a trial publishes none, and a night with none new is healthy', async () => {
  const { origin } = await serve(newsSite());
  const f = fleet(project([], { settings: { DOWNLOAD_DELAY: 0, MAX_PAGES_PER_SECOND: 200 } }));
  await crawlctl(f.home, ['add', 'p', origin, '--name', 'post']);
  expect((await f.json(['p', '--limit', '2'])).jobs).toMatchObject([{ outcome: 'ok', items: 2 }]);
  expect(f.items('post')).toEqual([]);
  await f.run(['p']);
  expect(titles(f.items('post'))).toEqual(titles(STORIES));
  expect((await f.json(['p'])).jobs).toMatchObject([{ outcome: 'ok', items: 0 }]);
});

test("our crawler's failures are told apart", async () => {
  const stuck = (await site(0, never)).url;
  const f = fleet({
    ...builtin(await brokenSites(), { RETRY_TIMES: 0 }),
    ...builtin({ stalled: stuck }),
    'projects/p/spiders/timeout.json': { ...spider(stuck, {}, 'timeout'), timeout: '0.5' },
  });
  const flags = ['--halt', 'never', '--grace', '1', '-j3'];
  const reports = [
    await f.json(['p', 'unreachable', 'blocked', 'empty', 'timeout', ...flags]),
    await f.json(['p', 'stalled', '--stall-timeout', '0.5', ...flags]),
    await f.json(['p', 'stalled', '--max-memory', '5M', ...flags]),
  ];
  expect(reports.map((report) => Object.values(verdicts(report)))).toEqual([
    ['unreachable', 'blocked', 'empty', 'timeout'],
    ['stalled'],
    ['memory'],
  ]);
  expect(reports[0].exitStatus).toBe(4);
});

testWith('scrapy')('a Scrapy project, interrupted and resumed, publishes each item once', async () => {
  const [a, b] = [await site(3), await gatedSite()];
  const f = fleet(scrapyProject({ a: a.url, b: b.url }));
  const { stdout: input } = await execa('scrapy', ['list'], { cwd: f.home });
  const run = f.run(['shop', '-a', '-', '--exec', 'scrapy crawl {} -o {output}', '-j1', '--grace', '0.3'], { input });
  await b.reached();
  run.kill('SIGINT');
  expect([(await run).exitCode, f.items('b', 'shop')]).toEqual([130, []]);
  b.open();
  const { jobs } = await f.json(['shop', '--resume']);
  expect(jobs).toMatchObject([{ outcome: 'skipped' }, { outcome: 'ok', pages: 4, items: 3 }]);
  expect(a.paths()).toHaveLength(4);
  for (const name of 'ab') expect(titles(f.items(name, 'shop'))).toEqual(itemPaths(3));
});

testWith('scrapy')("Scrapy's failures are told apart, though it exits 0", async () => {
  const f = fleet(scrapyProject({ ...(await brokenSites()), ok: (await site(2)).url }));
  const input = 'unreachable\nblocked\nempty\nok\n';
  const report = await f.json(['shop', '-a', '-', '--exec', 'scrapy crawl {}', '--halt', 'never'], { input });
  expect(report.jobs).toMatchObject([
    ...['unreachable', 'blocked', 'empty'].map((reason) => ({ reason, exitCode: 0 })),
    { outcome: 'ok', pages: 3, items: 2 },
  ]);
  expect(report.exitStatus).toBe(3);
});

testWith('scrapy').each([
  ['stalled', { stallTimeout: 0.5 }],
  ['memory', { maxMemory: '15M' }],
  ['timeout', { timeout: 0.5 }],
])('Scrapy is stopped as %s', async (reason, limit) => {
  const f = fleet(scrapyProject({ a: (await site(0, never)).url }));
  expect(verdicts(await f.finish(['a'], { exec: 'scrapy crawl', grace: 0.1, ...limit }))).toEqual({ a: reason });
});

test('a busy job whose page count stands still has stalled; one that progresses or gives no count has not', async () => {
  const say = (pages) => `echo "INFO: Crawled ${pages} pages (at 0 pages/min), scraped 1 items (at 0 items/min)"`;
  const loop = (pages) => `n=0; while [ ! -e go/all ] && [ -e gate ]; do n=$((n+1)); ${say(pages)}; sleep 0.1; done`;
  const f = fleet(project({ busy: { command: loop('7') }, moving: { command: loop('$n') }, slow: {} }));
  const run = await f.start(undefined, { jobs: 3, stallTimeout: 1.5, halt: 'never' });
  await expect.poll(() => run.progress().failed).toBe(1);
  f.release('all');
  expect(verdicts(await run.finished)).toEqual({ busy: 'stalled', moving: 'ok', slow: 'ok' });
});
