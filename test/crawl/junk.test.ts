import { expect, test, vi } from 'vitest';
import { MOST_TRIES } from '../../src/dataset/lost-pages.js';
import { scratch } from '../support/scratch.js';
import { crawl, sql, startCrawler } from './crawler-process.js';
import { itemPaths, links, range, site, spider, titles } from './sample-site.js';

const INCREMENTAL = { DELTAFETCH_ENABLED: true, RETRY_TIMES: 0 };
const articles = (url, settings = {}) => ({
  ...spider(url, { ...INCREMENTAL, ...settings }),
  rules: [{ allow: ['/item/'], callback: 'parse_article' }],
  callbacks: {},
});
const story = (path) =>
  `<title>Story ${path}</title><h1>Story ${path}</h1><p>${`What happened in ${path} was told at length. `.repeat(12)}</p>`;
// In a language that no word list has, under the article's own title.
const wall = (path) =>
  `<title>Story ${path}</title><h1>Hyväksy evästeet</h1><p>Käytämme evästeitä sivulla ${path}. Tunnus ${Math.random().toString(16).slice(2)}7.</p>`;
const paths = (from, to) => itemPaths(to).slice(from);
const results = (home) =>
  Object.fromEntries(
    sql(home, 'SELECT result, count(*) AS n FROM pages WHERE crawl = (SELECT max(id) FROM crawls) GROUP BY 1').map(
      ({ result, n }) => [result, n],
    ),
  );
const named = ({ failure, warnings }) => failure?.reason ?? warnings.map(({ check }) => check).join();
const lastProfile = (home) => JSON.parse(sql(home, 'SELECT profile FROM profiles ORDER BY id DESC')[0].profile);

/** A site whose front page lists `state.listed`, and whose stories are answered by `state.answer` where it has one. */
async function newsSite(listed, answer = (_path) => undefined) {
  const state = { listed, answer };
  const served = await site(0, async (path) => {
    if (path === '/robots.txt') return undefined;
    return (await state.answer(path)) ?? (path === '/' ? links(state.listed) : story(path));
  });
  return { ...served, state, home: scratch() };
}

test('a consent wall gives no item on a first crawl, is known again from one page, and the articles come later', async () => {
  const { url, state, home } = await newsSite(paths(0, 8), (path) => (path === '/' ? undefined : wall(path)));
  const walled = await crawl(home, articles(url));
  expect([walled.items, walled.failure.reason, results(home)]).toEqual([null, 'blocked', { done: 1, junk: 8 }]);
  expect(walled.failure.detail).toMatch(/8 pages with a wall.*Hyväksy evästeet.*\/item\/0/);

  state.listed = paths(8, 10);
  state.answer = (path) => (path === '/item/9' ? wall(path) : undefined);
  const mended = await crawl(home, articles(url));
  expect(titles(mended.items)).toEqual(paths(0, 9).map((path) => `Story ${path}`));
  expect(results(home)).toEqual({ done: 10, junk: 1 });

  state.answer = (path) => (path === '/' ? undefined : story(path).repeat(12));
  expect((await crawl(home, articles(url))).items).toHaveLength(1);
  await crawl(home, articles(url));
  expect(sql(home, 'SELECT url FROM lost_pages')).toEqual([]);
});

test('walls that were taken one a night are given up once they are three, and their articles are fetched', async () => {
  const { url, state, home } = await newsSite(paths(0, 4));
  await crawl(home, articles(url));
  state.answer = (path) => (path === '/' ? undefined : wall(path));
  for (const path of paths(4, 7)) {
    state.listed = [path];
    await crawl(home, articles(url));
  }
  state.answer = () => undefined;
  expect(titles((await crawl(home, articles(url))).items)).toEqual(paths(4, 7).map((path) => `Story ${path}`));
});

test('pages that say "Page not found" with 200 are no items, and a 304 does not bring them back', async () => {
  const home = scratch();
  const served = await site(10, (path, request) => {
    if (!path.startsWith('/item/')) return undefined;
    if (request.headers['if-none-match']) return { status: 304 };
    const body = /[0-2]$/.test(path) ? '<h1>Page not found</h1>' : /[3-6]$/.test(path) ? wall(path) : story(path);
    return { headers: { etag: '"1"' }, body };
  });
  for (const _night of range(2)) {
    const { items, stdout } = await crawl(home, spider(served.url));
    expect(stdout).toContain('left out 4 items as junk or copies');
    expect([titles(items), results(home).junk]).toEqual([paths(7, 10).map((path) => `Story ${path}`), 7]);
  }
  expect((await crawl(scratch(), spider(served.url, { KEEP_JUNK: true }))).items).toHaveLength(10);
});

test('walls that were saved before a kill lose their items too', async () => {
  let release: () => void;
  const gate = new Promise<void>((resolve) => {
    release = resolve;
  });
  const { url, home } = await newsSite(paths(0, 6), async (path) => {
    if (/[2-5]$/.test(path)) await gate;
    return /[0-3]$/.test(path) ? wall(path) : undefined;
  });
  const first = startCrawler(home, articles(url));
  await vi.waitFor(() => expect(first.reports.at(-1)?.counts.items).toBe(2), { timeout: 20_000 });
  await first.stop('SIGKILL');
  release();
  const { items, counts } = await crawl(home, articles(url));
  expect([titles(items), counts.items]).toEqual([['Story /item/4', 'Story /item/5'], 2]);
});

test.each([
  ['one wall', () => '/gdpr/consent'],
  ['a wall that quotes them', (path) => `/suostumus?takaisin=${encodeURIComponent(path)}`],
  ['a wall on another site', (path) => `http://consent.other.test/?back=${path}`],
  ['the home page', () => '/'],
])('pages that redirect to %s are junk, and are fetched again', async (_name, target) => {
  const { url, state, home } = await newsSite(paths(0, 7), (path) => {
    if (/^\/item\/[0-4]$/.test(path)) return { status: 302, headers: { location: target(path) } };
    return /^\/(gdpr|suostumus)/.test(path) ? wall('') : undefined;
  });
  const { items } = await crawl(home, articles(url));
  expect([items.length, lastProfile(home).pages.junk.count]).toEqual([2, 5]);
  Object.assign(state, { listed: [], answer: () => undefined });
  expect(titles((await crawl(home, articles(url))).items)).toEqual(paths(0, 5).map((path) => `Story ${path}`));
});

test('one article with many addresses keeps its item, and the home page in place of an article is junk', async () => {
  const aliases = range(6).map((n) => `/item/old-${n}`);
  const front = `<title>Daily</title><p>Today in the Daily, all the news:</p>${range(9).map((n) => `<a href="/x${n}">The headline of story ${n}</a>`)}`;
  const { url, home } = await newsSite([], (path) => {
    if (aliases.includes(path)) return { status: 301, headers: { location: '/story' } };
    const queries = range(6).map((n) => `/item/a-b?from=${n}`);
    if (path === '/' || path === '/item/gone') return front + links([...aliases, ...queries, '/item/gone']);
    return `${story(path.split('?')[0])}${path === '/story' ? '<time>4 May</time>' : ''}`;
  });
  const { items } = await crawl(home, articles(url));
  expect([...new Set(titles(items))]).toEqual(['Story /item/a-b', 'Story /story']);
  expect(sql(home, `SELECT url FROM pages WHERE result = 'junk'`)).toEqual([{ url: `${url}item/gone` }]);
});

test("an incremental spider's empty pages give no item, are named, and are fetched again", async () => {
  const { url, state, home } = await newsSite(paths(0, 10));
  await crawl(home, spider(url, INCREMENTAL));
  Object.assign(state, { listed: paths(10, 30), answer: (path) => (/(1\d|2[0-7])$/.test(path) ? '' : undefined) });
  const broken = await crawl(home, spider(url, INCREMENTAL));
  expect([broken.items.length, named(broken), results(home).blank]).toEqual([2, 'field', 18]);
  state.answer = () => undefined;
  const mended = await crawl(home, spider(url, INCREMENTAL));
  expect([mended.items.length, named(mended)]).toEqual([18, '']);
  expect(mended.changes).toEqual({ new: 18, changed: 0, unchanged: 0, gone: 0, notRead: 2 });
  expect(mended.stdout).toMatch(/\(18 new, 2 not read\)/);
});

test('articles that answered 503 are tried again when nothing links to them, a bounded number of times', async () => {
  const { url, state, home, paths: asked } = await newsSite(paths(0, 4));
  const night = () => crawl(home, articles(url));
  await night();
  Object.assign(state, {
    listed: paths(3, 10),
    answer: (path) => (/[4-9]$/.test(path) ? { status: path.endsWith('9') ? 404 : 503 } : undefined),
  });
  expect(named(await night())).not.toBe('');
  Object.assign(state, { listed: paths(3, 4), answer: (path) => (path.endsWith('8') ? { status: 503 } : undefined) });
  expect((await night()).items).toHaveLength(4);

  sql(home, `UPDATE lost_pages SET tries = ${MOST_TRIES - 1}`);
  await night();
  await night();
  const timesOf = (wanted) => asked().filter((path) => path === wanted).length;
  expect([timesOf('/item/8'), timesOf('/item/9')]).toEqual([3, 1]);
});

test('old dead links and blank pages raise nothing on a quiet night, and new refusals are named each night', async () => {
  const dead = range(9).map((n) => `/item/dead-${n}`);
  const usual = (path) => (/dead-[0-5]/.test(path) ? { status: 404 } : path.includes('dead') ? '' : undefined);
  const { url, state, home } = await newsSite([...paths(0, 20), ...dead], usual);
  const night = async () => named(await crawl(home, articles(url)));
  expect([await night(), await night()]).toEqual(['', '']);
  state.answer = (path) => usual(path) ?? (path === '/' ? undefined : { status: 403 });
  for (const last of [23, 26]) {
    state.listed = [...paths(last - 3, last), ...dead];
    expect(await night()).toBe('failed-pages');
  }
});

test('a new ban in robots.txt is named on its first night, although an incremental spider loses nothing', async () => {
  let [robots, listed] = ['Disallow: /item/0', paths(0, 6)];
  const { url } = await site(
    0,
    (path) => ({ '/robots.txt': `User-agent: *\n${robots}`, '/': links(listed) })[path] ?? story(path),
  );
  const home = scratch();
  expect(named(await crawl(home, articles(url)))).toBe('');
  [robots, listed] = ['Disallow: /item/', paths(0, 10)];
  const { warnings } = await crawl(home, articles(url));
  expect(warnings).toMatchObject([
    { check: 'failed-pages', message: expect.stringContaining('robots.txt forbids 5 new pages') },
  ]);
});

test('a site that becomes a parking page is named, and its start page leads to nothing', async () => {
  const { url, state, home } = await newsSite([...paths(0, 5), 'http://other.test/item/1']);
  await crawl(home, articles(url));
  expect(lastProfile(home).starts).toEqual({ [url]: { all: 5, toItems: 5 } });
  state.answer = () => '<h1>Tämä verkkotunnus on myytävänä</h1>';
  expect(named(await crawl(home, articles(url)))).toBe('no-links');
  state.answer = () => '<h1>This domain is for sale</h1>';
  expect((await crawl(home, articles(url))).failure.detail).toContain('it says "This domain is for sale"');
});

test("a sitemap's entries count as taken when they are old, known or unchanged", async () => {
  const { url, origin, home } = await newsSite([], (path) => {
    const entries = paths(0, 3).map(
      (one, n) => `<url><loc>${origin}${one}</loc><lastmod>20${n}9-01-01</lastmod></url>`,
    );
    return path === '/map.xml' ? { headers: { etag: '"1"' }, body: `<urlset>${entries.join('')}</urlset>` } : undefined;
  });
  const { items } = await crawl(home, articles(`${url}map.xml`, { USE_SITEMAP: true, SITEMAP_SINCE: '2015-01-01' }));
  expect([items.length, lastProfile(home).starts]).toEqual([2, { [`${url}map.xml`]: { all: 3, toItems: 3 } }]);
});

test('a theme change that empties three fields of four is held, and its pages are published once when mended', async () => {
  const product = (path) => `<h1>${path}</h1><b>Maker of ${path}</b><i>Kind of ${path}</i><u>Size of ${path}</u>`;
  const { url, state, home } = await newsSite(paths(0, 20), (path) => (path === '/' ? undefined : product(path)));
  const extract = Object.fromEntries(['h1', 'b', 'i', 'u'].map((tag) => [tag, { css: `${tag}::text` }]));
  const night = () => crawl(home, { ...spider(url, INCREMENTAL), callbacks: { item: { extract } } });
  const { answer } = state;
  await night();
  Object.assign(state, { listed: paths(20, 40), answer: (path) => (path === '/' ? undefined : `<h1>${path}</h1>`) });
  expect(named(await night())).toBe('held');
  Object.assign(state, { listed: paths(30, 45), answer });
  const { items, failure } = await night();
  expect([failure, items.map(({ b }) => b).sort()]).toEqual([null, paths(20, 45).map((path) => `Maker of ${path}`)]);
});
