import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { crawl, publishedFiles, spiderFolder, sql, startCrawler } from './crawler-process.js';
import { itemPaths, links, site, spider, titles } from './sample-site.js';

const HOUR = 3_600_000;

/** A crawl of /item/index and six items, stopped while the site sits on the last three. */
async function interrupted(settings = {}, stop = (crawler) => crawler.stop()) {
  const home = scratch();
  const state = { hangs: true, down: false, paths: itemPaths(6) };
  const shop = await site(0, (path) => {
    if (state.down) return { status: 503 };
    if (path === '/item/index') return `<h1>index</h1>${links(state.paths)}`;
    return state.hangs && /[345]$/.test(path) ? new Promise(() => {}) : undefined;
  });
  const definition = spider(`${shop.url}item/index`, { CONCURRENT_REQUESTS: 1, RETRY_TIMES: 0, ...settings });
  const crawler = startCrawler(home, definition);
  await expect.poll(shop.paths).toContain('/item/3');
  const stopped = await stop(crawler);
  state.hangs = false;
  shop.requests.length = 0;
  return { home, shop, definition, state, stopped };
}

const everything = [...itemPaths(6), 'index'];

test('after three SIGKILLs the finished file has each of 200 items once', async () => {
  const home = scratch();
  const shop = await site(200);
  const definition = spider(shop.url, { MAX_PAGES_PER_SECOND: 120 });
  for (const pages of [50, 110, 170]) {
    const crawler = startCrawler(home, definition);
    await expect.poll(() => shop.pages().length).toBeGreaterThan(pages);
    await crawler.stop('SIGKILL');
  }
  const { items, counts, stdout } = await crawl(home, definition);
  expect(titles(items)).toEqual(itemPaths(200).sort());
  expect(counts).toMatchObject({ pages: 201, items: 200 });
  expect(stdout).toMatch(/^resuming after [1-9]/);
});

test('SIGTERM saves, reports and exits 143, and the next start fetches only what was left', async () => {
  const { home, shop, definition, stopped } = await interrupted({ DELTAFETCH_ENABLED: true });
  expect(stopped.exitCode).toBe(143);
  expect(stopped.reports.at(-1)).toMatchObject({ type: 'progress', counts: { pages: 4, items: 4 }, queued: 3 });
  expect(publishedFiles(home)).toEqual([]);

  const settings = { ...definition.settings, MAX_PAGES_PER_SECOND: 500 };
  const { items } = await crawl(home, { ...definition, priority: 9, tags: ['new'], timeout: '1h', settings });
  expect(titles(items)).toEqual(everything);
  expect(shop.paths()).toEqual(['/item/3', '/item/4', '/item/5']);
});

test('saves and exits when the supervisor dies', async () => {
  const { home, stopped } = await interrupted({}, ({ child, ended }) => {
    for (const stream of child.stdio.toReversed()) stream.destroy();
    return ended;
  });
  expect(stopped.exitCode).toBe(143);
  expect(sql(home, 'SELECT id FROM items')).toHaveLength(4);
});

test('a fresh start refetches everything, and an unpublished item is still new', async () => {
  const { home, shop, definition } = await interrupted({ DELTAFETCH_ENABLED: true });
  const { items, stdout } = await crawl(home, definition, { fresh: true });
  expect([titles(items), shop.pages().length]).toEqual([everything, 7]);
  expect(stdout).toContain('without the checkpoint');
});

test('after an hour it reads the start URLs again, without doubling their items', async () => {
  const { home, shop, definition, state } = await interrupted();
  sql(home, `UPDATE crawls SET saved_at = saved_at - ${2 * HOUR}`);
  state.paths = itemPaths(7);
  const { items, counts } = await crawl(home, definition);
  expect(titles(items)).toEqual([...itemPaths(7), 'index']);
  expect(counts).toMatchObject({ pages: 8, succeeded: 8, items: 8 });
  expect(shop.paths()).toEqual(['/item/index', '/item/3', '/item/4', '/item/5', '/item/6']);
});

test('when robots.txt answers 503, nothing is fetched and nothing stored is lost', async () => {
  const { home, shop, definition, state } = await interrupted();
  state.down = true;
  const { failure } = await crawl(home, definition);
  expect(failure).toEqual({ reason: 'unreachable', detail: expect.stringContaining('robots.txt answered HTTP 503') });
  expect([shop.paths(), publishedFiles(home)]).toEqual([[], []]);

  state.down = false;
  expect(titles((await crawl(home, definition)).items)).toEqual(everything);
  const latest = readFileSync(join(spiderFolder(home), 'latest.jsonl'));

  state.down = true;
  shop.requests.length = 0;
  expect((await crawl(home, definition)).failure.reason).toBe('unreachable');
  expect([shop.paths(), readFileSync(join(spiderFolder(home), 'latest.jsonl'))]).toEqual([[], latest]);
});

test('a site that goes down in the middle is not published in part', async () => {
  const home = scratch();
  let lastGood = 10;
  const shop = await site(60, () => (shop.requests.length > lastGood ? { status: 502 } : undefined));
  const definition = spider(shop.url, { RETRY_TIMES: 0, AUTOTHROTTLE_ENABLED: false });
  expect((await crawl(home, definition)).failure.detail).toContain('the next start continues');
  expect(shop.pages().length).toBeLessThan(40);

  lastGood = Number.POSITIVE_INFINITY;
  expect(titles((await crawl(home, definition)).items)).toEqual(itemPaths(60).sort());
});

test('generated URLs continue where they stopped', async () => {
  const home = scratch();
  const shop = await site(0, (path) => void (path === '/item/50' && crawler.child.kill()));
  const GENERATED_URLS = [{ template: `${shop.url}item/{n}`, vars: { n: { type: 'range', from: 0, to: 1299 } } }];
  const crawler = startCrawler(home, spider([], { GENERATED_URLS }));
  expect((await crawler.ended).exitCode).toBe(143);
  expect(titles((await crawl(home, spider([], { GENERATED_URLS }))).items)).toEqual(itemPaths(1300).sort());
});

test('a crawl that dies while publishing is published once, by the next start', async () => {
  const home = scratch({ 'data/p/s/latest.jsonl/obstacle': '' });
  const shop = await site(3);
  expect((await crawl(home, spider(shop.url))).failure.detail).toContain('is a folder');
  rmSync(join(spiderFolder(home), 'latest.jsonl'), { recursive: true });

  const { items } = await crawl(home, spider(shop.url));
  expect([items.length, shop.pages().length, publishedFiles(home).length]).toEqual([3, 4, 1]);
});

test('a disk that fills is a named error, and the crawl continues once there is room', async () => {
  const home = scratch();
  const shop = await site(150, (path) => (path.startsWith('/item/') ? `<h1>${path.padEnd(20_000)}</h1>` : undefined));
  const { exitCode, failure, stderr } = await crawl(home, spider(shop.url), { shell: 'ulimit -f 1000' });
  expect([exitCode, failure.reason]).toEqual([1, 'exit']);
  expect(stderr).toMatch(/^the disk .*full.*crawl\.db.*\n$/);

  const { items } = await crawl(home, spider(shop.url));
  expect(titles(items).map((title) => title.trim())).toEqual(itemPaths(150).sort());
});

test('a damaged file is named, and left as it is', async () => {
  const home = scratch({ 'data/p/s/crawl.db': '' });
  const file = join(spiderFolder(home), 'crawl.db');
  writeFileSync(file, 'not a database '.repeat(100));
  const { stderr } = await crawl(home, spider((await site(1)).url));
  expect(stderr).toContain(`${file} is not a SQLite database`);
  expect(readFileSync(file, 'utf8')).toBe('not a database '.repeat(100));
});
