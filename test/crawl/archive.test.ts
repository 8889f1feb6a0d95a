import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { crawlctl } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { scratch } from '../support/scratch.js';
import { warcRecords } from '../support/warc.js';
import { crawl, spiderFolder, startCrawler } from './crawler-process.js';
import { frontPage, newsSite, newsSpider, prose, stories, story } from './news-site.js';
import { itemPaths, links, site, spider, titles } from './sample-site.js';

const ARCHIVE = { ARCHIVE: true };
const REPLAY = { replay: true };
const archiveIn = (home) => join(spiderFolder(home), 'archive');
const storedPages = async (home, type) =>
  (await warcRecords(archiveIn(home))).filter((record) => record.type === type && record.url.includes('/item/'));

function withFields(definition, fields) {
  const [[name, { extract }]] = Object.entries(definition.callbacks);
  return { ...definition, callbacks: { [name]: { extract: { ...extract, ...fields } } } };
}

test('a crawl that failed for a broken selector is mended with no request, first as a trial', async () => {
  const { url, requests } = await site(6, (path) =>
    path === '/item/0' ? { headers: { 'content-encoding': 'gzip' }, body: gzipSync('<h1>/item/0</h1>') } : undefined,
  );
  const file = 'projects/p/spiders/s.json';
  const f = fleet({ [file]: withFields(spider(url, ARCHIVE), { title: { css: 'h9::text' } }) });
  expect((await f.json(['p'])).jobs[0].outcome).toBe('failed');
  const asked = requests.length;

  f.write({ [file]: spider(url, { ...ARCHIVE, DOWNLOAD_DELAY: 600 }) });
  await crawlctl(f.home, ['replay', 'p', 's', '--limit', '2']);
  expect([f.lines('data/p/s/trial/items.jsonl').length, f.has('data/p/s/latest.jsonl')]).toEqual([2, false]);
  const { stdout } = await crawlctl(f.home, ['replay', 'p', 's', '--json']);
  expect(JSON.parse(stdout).jobs).toMatchObject([{ outcome: 'ok', warnings: [] }]);
  expect([titles(f.items('s')), requests.length]).toEqual([itemPaths(6), asked]);
  const fetchedAt = (await storedPages(f.home, 'response')).map(({ field }) => field('WARC-Date'));
  expect(
    f
      .items('s')
      .map((item) => item.scraped_at)
      .sort(),
  ).toEqual(fetchedAt.sort());

  f.write({ [file]: spider(url) });
  await f.run(['p']);
  expect((await crawlctl(f.home, ['replay', 'p', 's'])).stderr).toContain('was not archived');
});

test("an incremental spider's replay mends pages that nothing links to any more, and repeats none", async () => {
  const pages = frontPage(stories('a', 'b'));
  pages['/news/b'] = story('b', { aside: 'Ann' });
  const { url, asked } = await newsSite(pages);
  const home = scratch();
  const broken = withFields(newsSpider(url, {}, ARCHIVE), { author: { css: 'address::text' } });
  await crawl(home, broken);
  // A new layout, of which the selectors find nothing.
  Object.assign(pages, { '/': ['/news/c'], '/news/c': `<h2>c</h2><main>${prose('c')}</main>` });
  expect((await crawl(home, broken)).items).toEqual([]);
  pages['/'] = [];
  asked();

  const mended = withFields(broken, {
    title: { css: 'h1, h2', to_text: true },
    content: { css: 'article, main', to_text: true },
    author: { css: 'aside::text' },
  });
  const replayed = await crawl(home, mended, REPLAY);
  expect([titles(replayed.items), replayed.changes]).toMatchObject([['b', 'c'], { new: 1, changed: 1, unchanged: 1 }]);
  expect(await crawl(home, mended, REPLAY)).toMatchObject({ items: [], warnings: [], changes: { unchanged: 3 } });
  expect(titles((await crawl(home, mended, { ...REPLAY, limit: 9 })).items)).toEqual(['a', 'b', 'c']);
  pages['/'] = ['/news/a', '/news/c'];
  expect([(await crawl(home, mended)).items, asked()]).toEqual([[], []]);
});

test('a replay does not bring back a text that a crawl without the archive has replaced', async () => {
  const pages = frontPage(stories('a'));
  const { url } = await newsSite(pages);
  const home = scratch();
  await crawl(home, newsSpider(url, {}, ARCHIVE));
  pages['/news/a'] = story('a', { text: prose('corrected') });
  expect((await crawl(home, newsSpider(url, { revisit: '3d' }))).items).toHaveLength(1);
  expect((await crawl(home, newsSpider(url), REPLAY)).items).toEqual([]);
});

test('each page is stored once, through a SIGKILL, a 304, an unchanged answer and a passing fault', async () => {
  let night = 0;
  const { url, paths } = await site(8, (path, { headers }) => {
    if (night === 0 && path === '/item/7') return new Promise(() => {});
    if (night === 2 && path === '/item/1') return { status: 503 };
    if (path !== '/item/0') return undefined;
    return headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"0"' }, body: `<h1>${path}</h1>` };
  });
  const home = scratch();
  const definition = spider(url, { ...ARCHIVE, RETRY_TIMES: 0, CONCURRENT_REQUESTS: 1 });
  const killed = startCrawler(home, definition);
  await expect.poll(paths).toContain('/item/7');
  await killed.stop('SIGKILL');
  for (night of [1, 2]) await crawl(home, definition);

  expect((await storedPages(home, 'response')).map(({ text }) => text)).toEqual(
    itemPaths(8).map((path) => `<h1>${path}</h1>`),
  );
  expect((await storedPages(home, 'revisit')).map(({ status }) => status)).toContain(304);
  expect(titles((await crawl(home, definition, REPLAY)).items)).toEqual(itemPaths(8));
});

test('no credential is in the archive, and a replay still gives the same items', async () => {
  const secrets = { password: 'password-0123', token: 'token-456789', key: 'key-abcdefgh', cookie: 'cookie-ijklmn' };
  const { origin } = await site(0, (path, { headers }) => {
    const body = path.startsWith('/?') ? links([`/item/0?token=${secrets.token}`]) : `<h1>${headers['x-api-key']}</h1>`;
    return { headers: { 'set-cookie': `id=${secrets.cookie}` }, body };
  });
  const start = `${origin.replace('//', `//me:${secrets.password}@`)}/?token=${secrets.token}`;
  const definition = spider(start, { ...ARCHIVE, DEFAULT_REQUEST_HEADERS: { 'X-Api-Key': secrets.key } });
  const home = scratch();
  const [live, replayed] = [await crawl(home, definition), await crawl(home, definition, REPLAY)];
  const item = { url: `${origin}/item/0?token=${secrets.token}`, title: secrets.key };
  expect([live.items, replayed.items]).toMatchObject([[item], [item]]);

  const stored = readdirSync(archiveIn(home)).map((name) => {
    const bytes = readFileSync(join(archiveIn(home), name));
    return name.endsWith('.gz') ? gunzipSync(bytes) : bytes;
  });
  expect(stored.join()).toContain('<h1>withheld-');
  expect(Object.values(secrets).filter((secret) => stored.join().includes(secret))).toEqual([]);
});

test('the replay of half a first crawl is refused, and once insisted on, warns of what it lacks', async () => {
  const { url, paths } = await site(4, (path) => (path === '/item/3' ? new Promise(() => {}) : undefined));
  const definition = spider(url, { ...ARCHIVE, CONCURRENT_REQUESTS: 1 });
  const f = fleet({ 'projects/p/spiders/s.json': definition });
  const stopped = startCrawler(f.home, definition);
  await expect.poll(paths).toContain('/item/3');
  await stopped.stop();
  expect((await crawlctl(f.home, ['replay', 'p', 's'])).stderr).toContain('has an unfinished crawl');
  const { stdout } = await crawlctl(f.home, ['replay', 'p', 's', '--fresh', '--json']);
  expect(JSON.parse(stdout).jobs).toMatchObject([{ items: 3, warnings: [{ check: 'cut-short' }] }]);
});
