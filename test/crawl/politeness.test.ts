import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { crawl, sql, startCrawler } from './crawler-process.js';
import { range, rateOf, site, spider } from './sample-site.js';

// A busy machine can delay the first request of a series, which makes the rate look a little higher.
const SLACK = 1.2;

test('five spiders that share a host stay within the strictest limit between them', async () => {
  const home = scratch();
  const shop = await site(500, () => sleep(20));
  const strict = startCrawler(home, spider(shop.url, { MAX_PAGES_PER_SECOND: 20, USER_AGENT: 'strict' }, 'strict'));
  await expect.poll(() => shop.pages().length).toBeGreaterThan(0);
  const others = [0, 0, 100, 20].map((rate, index) =>
    startCrawler(home, spider(shop.url, { MAX_PAGES_PER_SECOND: rate, USER_AGENT: `s${index}` }, `s${index}`)),
  );
  const agents = (requests) => new Set(requests.map(({ headers }) => headers['user-agent'])).size;
  await expect.poll(() => agents(shop.requests)).toBe(5);
  shop.requests.length = 0;
  await expect.poll(() => shop.requests.length).toBeGreaterThan(30);

  expect(rateOf(shop.requests)).toBeLessThan(20 * SLACK);
  expect(agents(shop.requests)).toBe(5);
  await Promise.all([strict, ...others].map((crawler) => crawler.stop()));
});

test('keeps no more requests in flight than its pages a second', async () => {
  const shop = await site(5, (path) => (path.startsWith('/item/') ? sleep(900) : undefined));
  await crawl(scratch(), spider(shop.url, { MAX_PAGES_PER_SECOND: 3.5, CLOSESPIDER_ITEMCOUNT: 1 }));
  expect(shop.load.peak).toBeGreaterThan(1);
  expect(shop.load.peak).toBeLessThanOrEqual(4);
  expect(rateOf(shop.requests)).toBeLessThan(3.5 * SLACK);
});

test('after a 429 with Retry-After that host waits, and the others go on', async () => {
  const strict = await site(2, () =>
    strict.requests.length === 2 ? { status: 429, headers: { 'retry-after': 2 } } : undefined,
  );
  const easy = await site(10);
  const { items } = await crawl(scratch(), spider([strict.url, easy.url]));
  const [refusal, retry] = strict.pages();
  expect(items).toHaveLength(12);
  expect(retry.at - refusal.at).toBeGreaterThan(1990);
  expect(easy.requests.at(-1).at).toBeLessThan(retry.at);
});

test.each([
  [429, 7200, 'blocked', '2h'],
  [503, 600, 'unreachable', '10m'],
])(
  'HTTP %i with a Retry-After of %i s ends the crawl as %s, without another request',
  async (status, wait, reason, words) => {
    const shop = await site(5, (path) =>
      path === '/item/1' ? { status, headers: { 'retry-after': wait } } : undefined,
    );
    const { failure } = await crawl(scratch(), spider(shop.url, { CONCURRENT_REQUESTS: 1 }));
    expect(failure).toEqual({ reason, detail: expect.stringContaining(`Retry-After of ${words}`) });
    expect(shop.paths()).toEqual(['/', '/item/0', '/item/1']);
  },
);

test('a Crawl-delay of 3600 is cut to 10 s, and neither it nor a hanging robots.txt holds up other hosts', async () => {
  const robots = (answer) => (path) => (path === '/robots.txt' ? answer : undefined);
  const slow = await site(5, robots('User-agent: *\nCrawl-delay: 3600'));
  const hanging = await site(5, robots(new Promise(() => {})));
  const quick = await Promise.all([site(30), site(30)]);
  const crawler = startCrawler(scratch(), spider([slow, hanging, ...quick].map(({ url }) => url)));
  await expect.poll(() => quick.map((host) => host.pages().length)).toEqual([31, 31]);
  const { stdout } = await crawler.stop();
  expect([slow.paths(), hanging.paths()]).toEqual([[], []]);
  expect(stdout).toContain('asks for 1h between requests; MAX_CRAWL_DELAY cuts that to 10s');
});

test('follows the redirects of robots.txt, obeys its Crawl-delay, and takes a 4xx as no rules', async () => {
  const rules = await site(0, () => 'User-agent: *\nDisallow: /item/1\nCrawl-delay: 0.3');
  const robots = (answer) => (path) => (path === '/robots.txt' ? answer : undefined);
  const moved = await site(4, robots({ status: 301, headers: { location: rules.url } }));
  const looping = await site(2, robots({ status: 302, headers: { location: '/robots.txt' } }));
  const forbidden = await site(2, robots({ status: 403 }));
  const { items } = await crawl(scratch(), spider([moved.url, looping.url, forbidden.url]));
  expect(moved.paths()).toEqual(['/', '/item/0', '/item/2', '/item/3']);
  expect(rateOf(moved.pages())).toBeLessThan(SLACK / 0.3);
  expect(items).toHaveLength(7);
});

test('hosts that hang cannot take every slot', async () => {
  const hanging = await Promise.all(
    range(2).map(() => site(20, (path) => (path.startsWith('/item/') ? new Promise(() => {}) : undefined))),
  );
  const quick = await site(60);
  startCrawler(scratch(), spider([...hanging, quick].map(({ url }) => url)));
  await expect.poll(() => quick.pages().length).toBe(61);
});

test('speed, pause and unpause act on a running crawl', async () => {
  const home = scratch();
  const shop = await site(40);
  const crawler = startCrawler(home, spider(shop.url, { DOWNLOAD_DELAY: 600 }));
  await expect.poll(() => shop.requests.length).toBe(1);
  crawler.send({ type: 'speed', pagesPerSecond: 30 });
  await expect.poll(() => shop.pages().length).toBeGreaterThan(5);

  crawler.send({ type: 'pause' });
  await expect.poll(() => crawler.output.stdout).toContain('paused');
  const reported = crawler.reports.length;
  await expect.poll(() => crawler.reports.length).toBeGreaterThan(reported + 1);
  expect(sql(home, `SELECT id FROM pages WHERE result = 'queued'`).length).toBe(41 - shop.pages().length);
  expect(shop.pages().length).toBeLessThan(41);

  crawler.send({ type: 'speed', pagesPerSecond: 1000 });
  crawler.send({ type: 'unpause' });
  expect((await crawler.ended).items).toHaveLength(40);
});
