import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acceptSpiders } from '../../src/app/operate/accept.js';
import { workspaceIn } from '../support/databases.js';
import { scratch } from '../support/scratch.js';
import { crawl, publishedFiles, readItems, spiderFolder, sql, startCrawler } from './crawler-process.js';
import { itemPaths, links, site, spider, titles } from './sample-site.js';

const PADDING = '<p>A line of a story.</p>'.repeat(400);
const stories = (paths) => Object.fromEntries(paths.map((path) => [path, `<h1>${path}</h1>${PADDING}`]));

/** Serves `pages`, which the test may change. A number is a status, and a promise is awaited. */
async function validatingSite(pages, [validator, condition] = ['etag', 'if-none-match']) {
  const statuses = {};
  const sockets = new Set();
  const served = await site(0, async (path, request) => {
    sockets.add(request.socket);
    const body = (await pages[path]) ?? 404;
    if (typeof body === 'number') return { status: body };
    const digest = createHash('sha256').update(body).digest().readUInt32BE() >>> 2;
    const value = validator === 'etag' ? `W/"${digest}"` : new Date(digest * 1000).toUTCString();
    statuses[path] = request.headers[condition] === value ? 304 : 200;
    return statuses[path] === 304 ? { status: 304 } : { headers: { [validator]: value }, body };
  });
  const bytes = () => [...sockets].reduce((sum, socket) => sum + socket.bytesWritten + socket.bytesRead, 0);
  return { ...served, statuses, bytes };
}

test.each([
  ['etag', 'if-none-match'],
  ['last-modified', 'if-modified-since'],
])('with %s, an unchanged site moves under a tenth of the bytes and gives the same items', async (...headers) => {
  const { url, bytes } = await validatingSite({ '/': links(itemPaths(20)), ...stories(itemPaths(20)) }, headers);
  const home = scratch();
  const first = await crawl(home, spider(url));
  const firstBytes = bytes();
  const second = await crawl(home, spider(url));
  expect(bytes() - firstBytes).toBeLessThan(firstBytes / 10);
  expect([second.items.length, second.items]).toEqual([20, first.items]);
  expect([first.changes.new, second.changes]).toEqual([20, { new: 0, changed: 0, unchanged: 20, gone: 0 }]);
});

test('pages are told apart as new, changed, unchanged and gone by their items', async () => {
  const pages = { '/': links(itemPaths(5)), ...stories(itemPaths(6)) };
  const { url } = await validatingSite(pages);
  const home = scratch();
  await crawl(home, spider(url));
  Object.assign(pages, { '/': links(itemPaths(6).slice(1)), '/item/1': '<h1>Other</h1>', '/item/2': 410 });
  pages['/item/3'] += '<p>Another advertisement</p>';
  const { changes, stdout } = await crawl(home, spider(url));
  expect(changes).toEqual({ new: 1, changed: 1, unchanged: 2, gone: 2 });
  expect(stdout).toMatch(/\(1 new, 1 changed, 2 unchanged, 2 gone\)\n$/);
  expect(JSON.parse(sql(home, 'SELECT changes FROM crawls')[1].changes)).toEqual(changes);
  expect(sql(home, 'SELECT identity FROM readings')).toHaveLength(5);
});

test('a changed definition extracts afresh, and so does --fresh', async () => {
  const { url, statuses } = await validatingSite({ '/': links(itemPaths(1)), ...stories(itemPaths(1)) });
  const home = scratch();
  await crawl(home, spider(url));
  const edited = { ...spider(url), callbacks: { item: { extract: { title: { css: 'p::text' } } } } };
  expect(titles((await crawl(home, edited)).items)).toEqual(['A line of a story.']);
  await crawl(home, edited, { fresh: true });
  expect(statuses).toEqual({ '/': 200, '/item/0': 200 });
});

test('a field that a listing passes on is current even when the page behind it is unchanged', async () => {
  const listing = (price) => `<li><a href="/item/0">x</a><b>${price}</b></li>`;
  const pages = { '/list': listing(1), ...stories(itemPaths(1)) };
  const { origin } = await validatingSite(pages);
  const base = spider(`${origin}/list`);
  const iterate = { selector: 'li', follow: { url: { css: 'a::attr(href)' }, callback: 'item' } };
  const callbacks = { ...base.callbacks, list: { iterate, extract: { price: { css: 'b::text' } } } };
  const definition = { ...base, rules: [{ allow: ['/list'], callback: 'list' }], callbacks };
  const home = scratch();
  await crawl(home, definition);
  pages['/list'] = listing(2);
  expect((await crawl(home, definition)).items).toMatchObject([{ title: '/item/0', price: '2' }]);
});

test('no article disappears when an index answers 304, and next time 503', async () => {
  const pages = { '/': links(['/index', '/item/3']), '/index': links(itemPaths(3)), ...stories(itemPaths(4)) };
  const { url, statuses } = await validatingSite(pages);
  const home = scratch();
  const latestAfter = async (changes) => {
    Object.assign(pages, changes);
    const { failure } = await crawl(home, spider(url, { RETRY_TIMES: 0 }));
    return [failure?.reason, titles(readItems(join(spiderFolder(home), 'latest.jsonl')))];
  };
  await latestAfter({});
  expect([await latestAfter({}), statuses['/index']]).toEqual([[undefined, itemPaths(4)], 304]);
  expect(await latestAfter({ '/index': 503 })).toEqual([undefined, itemPaths(4)]);
  expect(await latestAfter({ '/': 503 })).toEqual(['unreachable', itemPaths(4)]);
});

test('an unchanged sitemap still leads to its pages, and a changed page among them is seen', async () => {
  const pages = stories(itemPaths(2));
  const { origin, statuses } = await validatingSite(pages);
  pages['/index.xml'] = `<sitemapindex><sitemap><loc>${origin}/a.txt</loc></sitemap></sitemapindex>`;
  pages['/a.txt'] = `${origin}/item/0\n${origin}/item/1\n`;
  const [home, definition] = [scratch(), spider(`${origin}/index.xml`, { USE_SITEMAP: true })];
  await crawl(home, definition);
  pages['/item/1'] = '<h1>Other</h1>';
  expect(titles((await crawl(home, definition)).items)).toEqual(['/item/0', 'Other']);
  expect(statuses).toEqual({ '/index.xml': 304, '/a.txt': 304, '/item/0': 304, '/item/1': 200 });
});

test('nothing is stored of a page without a validator, and a 304 that was not asked for is a failure', async () => {
  const { url } = await site(2, (path) => (path === '/item/1' ? { status: 304 } : undefined));
  const home = scratch();
  expect((await crawl(home, spider(url))).counts).toMatchObject({ items: 1, failed: 1 });
  expect(sql(home, 'SELECT 1 FROM readings')).toEqual([]);
});

async function heldIncrementalCrawl() {
  const pages = { '/': links(['/item/0', '/item/1', '/dead']), ...stories(itemPaths(4)) };
  const { url } = await validatingSite(pages);
  const home = scratch();
  const definition = { ...spider(url, { DELTAFETCH_ENABLED: true }), safetyChecks: { maxFailedUrls: 0 } };
  expect((await crawl(home, definition)).failure.detail).toMatch(/^1 URL failed .*HTTP 404/);
  const published = () => titles(publishedFiles(home).flatMap((file) => readItems(join(spiderFolder(home), file))));
  return { pages, home, definition, published };
}

test('held items of an incremental crawl are published once, even after the site stops linking to them', async () => {
  const { pages, home, definition, published } = await heldIncrementalCrawl();
  for (const paths of [['/item/1', '/item/2', '/dead'], ['/item/3'], itemPaths(4)]) {
    pages['/'] = links(paths);
    await crawl(home, definition);
  }
  expect(published()).toEqual(itemPaths(4));
});

test('accepting an incremental crawl takes its items out of a later one that was interrupted', async () => {
  const { pages, home, definition, published } = await heldIncrementalCrawl();
  Object.assign(pages, { '/': links(itemPaths(3)), '/item/2': new Promise(() => {}) });
  const later = startCrawler(home, definition);
  await expect.poll(() => sql(home, 'SELECT 1 FROM items WHERE crawl = 2')).toHaveLength(2);
  await later.stop();
  const { workspace, store } = workspaceIn(home);
  await acceptSpiders(workspace, store, 'p', ['s']);
  Object.assign(pages, stories(['/item/2']));
  await crawl(home, definition);
  expect(published()).toEqual(itemPaths(3));
});
