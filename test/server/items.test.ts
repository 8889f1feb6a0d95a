import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { itemList } from '../../src/model/crawl-views.js';
import { startCrawler } from '../crawl/crawler-process.js';
import { frontPage, newsSite, newsSpider, stories } from '../crawl/news-site.js';
import { range, site, spider, titles } from '../crawl/sample-site.js';
import { crawlctl } from '../support/commands.js';
import { columnTypes, duckdb, testWithDuckdb } from '../support/duckdb.js';
import { fleet } from '../support/fleet.js';
import { serve } from '../support/server.js';

const SPIDER = '/api/v1/projects/p/spiders/s';
const SECRET = 'sesame-0123456789';

const jsonl = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join('');
const shop = (items) => ({
  'projects/p/spiders/s.json': { command: 'cp feed {output}', env: { API_TOKEN: SECRET } },
  feed: jsonl(items).replaceAll('Ж', '\\u0416'),
});

/** From the last page to the first, which gives all but the last again. */
async function pagesBack(server, query) {
  let page = { next: '' };
  while (page.next !== null) page = (await server.get(`${SPIDER}/items?${query}&after=${page.next}`)).body;
  expect(page.position).toBe(1);
  const pages = [];
  while (page.previous !== null) {
    page = itemList.parse((await server.get(`${SPIDER}/items?${query}&before=${page.previous}`)).body);
    pages.unshift(page.items);
  }
  return pages;
}

async function allPages(server, query, first = '') {
  const pages = [];
  for (let after = first; after !== null; after = pages.at(-1).next)
    pages.push(itemList.parse((await server.get(`${SPIDER}/items?${query}&after=${after}`)).body));
  return pages.map(({ items }) => items);
}

test("a command's items are paged and searched, and a cursor stays with its crawl", async () => {
  const items = range(250).map((n) => ({ n, text: `${n % 100 === 7 ? 'Жук' : '東京'} ${'é'.repeat(n * 3)}` }));
  const f = fleet(shop(items));
  const [server] = await Promise.all([serve(f.home), f.finish(['s'])]);
  const { items: first, next } = (await server.get(`${SPIDER}/items`)).body;
  f.write({ feed: jsonl(items.map((item) => ({ ...item, n: -1 - item.n }))) });
  await f.finish(['s']);

  expect([first, ...(await allPages(server, '', next))]).toEqual([0, 100, 200].map((n) => items.slice(n, n + 100)));
  expect(await allPages(server, 'crawl=1&match=жук&limit=2')).toEqual([[items[7], items[107]], [items[207]]]);
  expect(await allPages(server, 'crawl=1&match=207%20ЖУК')).toEqual([[items[207]]]);
  expect(await pagesBack(server, 'crawl=1&limit=240')).toEqual([items.slice(0, 240)]);
  expect(await pagesBack(server, 'crawl=1&match=жук&limit=1')).toEqual([[], [items[7]], [items[107]], [items[207]]]);
  expect(await allPages(server, 'match=text')).toEqual([[]]);
  expect((await server.get(`${SPIDER}/items?after=1-2.file.0`)).body.error.message).toContain('begin again');
});

test('the items of an unfinished crawl are paged too', async () => {
  const { url } = await site(6, (path) => (path === '/item/5' ? new Promise(() => {}) : undefined));
  const f = fleet({ 'projects/p/spiders/s.json': spider(url) });
  startCrawler(f.home, spider(url));
  const server = await serve(f.home);
  await expect.poll(async () => (await server.get(`${SPIDER}/items`)).body.items?.length).toBe(5);
  const pages = await allPages(server, 'limit=2');
  expect(pages.map(titles)).toEqual([['/item/0', '/item/1'], ['/item/2', '/item/3'], ['/item/4']]);
  expect(await pagesBack(server, 'limit=2')).toEqual(pages.slice(0, 2));
});

testWithDuckdb('the command and the route export Parquet and gzip, the route without secrets', async () => {
  const f = fleet(
    shop([
      { n: 1, text: '=Жук' },
      { n: 2, text: `key ${SECRET}` },
    ]),
  );
  const [server] = await Promise.all([serve(f.home), f.finish(['s'])]);
  const fetched = (query) =>
    fetch(`${server.url}${SPIDER}/export?${query}`, { headers: { authorization: `Bearer ${server.key}` } });
  const bytes = async (reply) => Buffer.from(await reply.arrayBuffer());

  const reply = await fetched('format=parquet&all=true');
  expect(reply.headers.get('content-disposition')).toContain('s.parquet');
  writeFileSync(join(f.home, 'served.parquet'), await bytes(reply));
  expect(duckdb(`FROM '${f.home}/served.parquet'`)).toEqual([
    { n: 1, text: '=Жук' },
    { n: 2, text: 'key ***' },
  ]);
  expect(gunzipSync(await bytes(await fetched('format=csv&raw=true&gzip=true'))).toString()).toBe(
    'n,text\r\n1,=Жук\r\n2,key ***\r\n',
  );
  expect([(await fetched('crawl=9')).status, (await fetched('since=soon')).status]).toEqual([404, 400]);

  await Promise.all(['s.PARQUET', 's.tsv.gz'].map((file) => crawlctl(f.home, ['export', 'p', 's', '-o', file])));
  expect(columnTypes(`${f.home}/s.PARQUET`)).toEqual({ n: 'BIGINT', text: 'VARCHAR' });
  expect(duckdb(`SELECT text FROM '${f.home}/s.tsv.gz'`)).toEqual([{ text: "'=Жук" }, { text: `key ${SECRET}` }]);
});

test('--since gives what was published, or found gone, from then on', async () => {
  const pages = frontPage(stories('a', 'b'));
  const { url } = await newsSite(pages);
  const f = fleet({ 'projects/p/spiders/s.json': newsSpider(url, { revisit: '3d' }) });
  const [{ output }] = (await f.json(['p'])).jobs;
  f.write({ 'data/p/s/2020-01-01/crawl_120000.jsonl': '' });
  renameSync(join(f.home, output), join(f.home, 'data/p/s/2020-01-01/crawl_120000.jsonl'));
  Object.assign(pages, frontPage(stories('c')), { '/news/b': 410 });
  await f.run(['p']);
  const since = async (time) => {
    const { stdout } = await crawlctl(f.home, ['export', 'p', 's', '--json', '--since', time]);
    return JSON.parse(stdout).map(({ title, gone }) => (gone ? `${title} gone` : title));
  };
  expect(await Promise.all(['1d', '2020-01-01', '2999-01-01T00:00Z'].map(since))).toEqual([
    ['c', 'b gone'],
    ['c', 'a', 'b gone'],
    [],
  ]);
});
