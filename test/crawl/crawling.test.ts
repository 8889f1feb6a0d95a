import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { crawl, publishedFiles, spiderFolder, sql } from './crawler-process.js';
import { itemPaths, links, site, spider, titles } from './sample-site.js';

const redirect = (location, headers = {}) => ({ status: 302, headers: { location, ...headers } });

test('publishes each item with its bookkeeping, and records every URL', async () => {
  const home = scratch();
  const shop = await site(0, (path) =>
    path === '/' ? links(['/item/0', '/gone', 'http://other.invalid/']) : undefined,
  );

  const { exitCode, counts, output, items, stdout } = await crawl(home, spider(shop.url));

  expect(exitCode).toBe(0);
  expect(counts).toEqual({ pages: 3, items: 1, succeeded: 2, refused: 0, failed: 1, incremental: false });
  const scraped_at = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(items).toEqual([{ url: `${shop.url}item/0`, title: '/item/0', spider_name: 's', scraped_at }]);
  expect(publishedFiles(home).map((file) => join(spiderFolder(home), file))).toEqual([output]);
  expect(readFileSync(join(spiderFolder(home), 'latest.jsonl'))).toEqual(readFileSync(output));
  expect(stdout).toContain(`failed ${shop.url}gone: HTTP 404 Not Found\n`);
  expect(shop.pages()[1].headers.referer).toBe(shop.url);
  expect(sql(home, 'SELECT result, status, referrer, bytes > 0 AS sent, reason FROM pages ORDER BY id')).toEqual([
    { result: 'done', status: 200, referrer: null, sent: 1, reason: null },
    { result: 'done', status: 200, referrer: 1, sent: 1, reason: null },
    { result: 'failed', status: 404, referrer: 1, sent: 0, reason: 'HTTP 404 Not Found' },
  ]);
  expect(sql(home, 'SELECT reason FROM ignored_links')).toEqual([
    { reason: 'other.invalid is not in allowed_domains' },
  ]);
});

test('a run that has published is reported again, and the next run gets a file of its own', async () => {
  const home = scratch();
  const shop = await site(2);
  const first = await crawl(home, spider(shop.url), { run: 'one' });
  const again = await crawl(home, spider(shop.url), { run: 'one' });
  expect([again.output, again.counts, shop.pages().length]).toEqual([first.output, first.counts, 3]);

  await crawl(home, spider(shop.url));
  await crawl(home, spider(shop.url));
  expect(publishedFiles(home)).toHaveLength(3);
  expect(sql(home, 'SELECT DISTINCT crawl FROM pages')).toEqual([{ crawl: 2 }, { crawl: 3 }]);
});

test('retries a passing fault, and not a lasting one', async () => {
  let failures = 0;
  const shop = await site(3, (path) => {
    if (path === '/item/0' && failures++ === 0) return { status: 503 };
    return { '/item/1': { status: 500 }, '/item/2': { status: 404 } }[path];
  });
  const { items, counts } = await crawl(scratch(), spider(shop.url, { RETRY_TIMES: 1, AUTOTHROTTLE_ENABLED: false }));
  expect([titles(items), counts.failed]).toEqual([['/item/0'], 2]);
  expect(shop.paths().sort()).toEqual(['/', '/item/0', '/item/0', '/item/1', '/item/1', '/item/2']);
});

test('puts each redirect through the seen set, the scope and robots.txt', async () => {
  const home = scratch();
  const shop = await site(0, (path, request) => {
    if (path === '/item/consent' && !request.headers.cookie) return redirect('/agree');
    return {
      '/robots.txt': 'User-agent: *\nDisallow: /item/private',
      '/': links(['/item/a', '/item/b', '/item/meta', '/item/away', '/item/sly', '/item/consent', '/item/reload']),
      '/item/a': redirect('/item/same'),
      '/item/b': redirect('/item/same#b'),
      '/item/meta': '<meta http-equiv="Refresh" content="0; URL=\'moved\'"><h1>stub</h1>',
      '/item/reload': '<meta http-equiv="refresh" content="60; url=reload"><h1>live</h1>',
      '/item/away': redirect('http://other.invalid/'),
      '/item/sly': redirect('/item/private'),
      '/agree': redirect('/item/consent', { 'set-cookie': 'agreed=1' }),
    }[path];
  });

  const { items } = await crawl(home, spider(shop.url));

  expect(titles(items)).toEqual(['/item/consent', '/item/moved', '/item/same', 'live']);
  expect(items.map(({ url }) => url)).toContain(`${shop.url}item/same`);
  expect(sql(home, `SELECT reason FROM pages WHERE result = 'skipped' ORDER BY id`)).toEqual([
    { reason: 'a redirect was not followed: other.invalid is not in allowed_domains' },
    { reason: 'robots.txt forbids it' },
  ]);
});

test('a start URL is extracted when a rule matches the page that it redirects to', async () => {
  const shop = await site(0, (path) => (path === '/' ? redirect('/item/0') : undefined));
  expect(titles((await crawl(scratch(), spider(shop.url))).items)).toEqual(['/item/0']);
});

test('a crawl whose selectors match on no page fails as empty, and one match is enough', async () => {
  let redesigned = /^\/item\/0/;
  const shop = await site(2, (path) => (redesigned.test(path) ? '<h2>New look</h2>' : undefined));
  const home = scratch();
  expect((await crawl(home, spider(shop.url))).items).toHaveLength(2);
  redesigned = /^\/item\//;
  expect(await crawl(home, spider(shop.url))).toMatchObject({
    output: null,
    failure: { reason: 'empty', detail: expect.stringContaining('every field (title) is blank in 2 items') },
  });
});

test.each([
  ['unreachable', /1 of 1 requests failed: HTTP 404/, { '/': { status: 404 } }],
  ['unreachable', /other.invalid is not in allowed_domains/, { '/': redirect('http://other.invalid/') }],
  ['blocked', /refused 2 of 3 requests: HTTP 403/, { '/item/0': { status: 403 }, '/item/1': { status: 403 } }],
  ['blocked', /robots.txt forbids it/, { '/robots.txt': 'User-agent: parallel-crawl\nDisallow: /' }],
  ['empty', /read 1 page and found no item/, { '/': 'nothing here' }],
])('a crawl without items fails as %s, says %s, and is not published', async (reason, detail, answers) => {
  const home = scratch();
  const shop = await site(2, (path) => answers[path]);
  const result = await crawl(home, spider(shop.url, { DELTAFETCH_ENABLED: true }));
  expect(result).toMatchObject({
    exitCode: 1,
    output: null,
    failure: { reason, detail: expect.stringMatching(detail) },
  });
  expect(result.stderr).toMatch(detail);
  expect(publishedFiles(home)).toEqual([]);
});

test('names a refused connection, and begins anew once the site is back', async () => {
  const home = scratch();
  const shop = await site(1);
  const definition = spider(shop.url, { RETRY_TIMES: 0 });
  shop.server.close();
  const { failure } = await crawl(home, definition);
  expect(failure).toEqual({
    reason: 'unreachable',
    detail: expect.stringMatching(`connection refused.* at 127.0.0.1:${shop.port}`),
  });

  shop.server.listen(shop.port, '127.0.0.1');
  expect((await crawl(home, definition)).items).toHaveLength(1);
});

test('a trial stops at its limit and leaves no trace on real crawls', async () => {
  const home = scratch();
  const definition = spider((await site(30)).url, { DELTAFETCH_ENABLED: true });
  expect((await crawl(home, definition, { limit: 5 })).items).toHaveLength(5);
  expect(existsSync(join(spiderFolder(home), 'latest.jsonl'))).toBe(false);
  expect((await crawl(home, definition)).items).toHaveLength(30);
});

test('CLOSESPIDER_PAGECOUNT and CLOSESPIDER_ITEMCOUNT are exact', async () => {
  const shop = await site(50);
  const byPages = await crawl(scratch(), spider(shop.url, { CLOSESPIDER_PAGECOUNT: 12 }));
  expect([byPages.items.length, shop.pages().length]).toEqual([11, 12]);
  expect((await crawl(scratch(), spider(shop.url, { CLOSESPIDER_ITEMCOUNT: 7 }))).items).toHaveLength(7);
});

test('an incremental crawl gives only new items, and no new item is healthy', async () => {
  const home = scratch();
  let paths = ['/item/0', '/item/moved'];
  const shop = await site(0, (path) => {
    if (path === '/item/moved') return redirect('/item/1');
    return path === '/item/index' ? `<h1>index</h1>${links(paths)}` : undefined;
  });
  const definition = spider(`${shop.url}item/index`, { DELTAFETCH_ENABLED: true });
  expect(titles((await crawl(home, definition)).items)).toEqual([...itemPaths(2), 'index']);

  paths = [...paths, '/item/2'];
  shop.requests.length = 0;
  expect(titles((await crawl(home, definition)).items)).toEqual(['/item/2']);
  expect(shop.paths()).toEqual(['/item/index', '/item/2']);
  expect(await crawl(home, definition)).toMatchObject({ exitCode: 0, items: [], counts: { incremental: true } });
});

test('keeps the password of a start URL out of items and output', async () => {
  const shop = await site(2, (path) => (path === '/item/1' ? { status: 404 } : undefined));
  const { items, stdout } = await crawl(scratch(), spider(shop.url.replace('//', '//me:secret@')));
  expect(items).toHaveLength(1);
  expect(JSON.stringify([items, stdout, shop.requests.map(({ headers }) => headers.referer)])).not.toContain('secret');
});

test('expands a template of a billion URLs only as far as it crawls', async () => {
  const home = scratch();
  const shop = await site(0);
  const vars = { id: { type: 'range', from: 1, to: 1e9 } };
  const GENERATED_URLS = [{ template: `${shop.url}item/{id}`, vars, callback: 'item' }];
  const { items } = await crawl(home, spider([], { GENERATED_URLS, CLOSESPIDER_ITEMCOUNT: 20 }));
  expect(items).toHaveLength(20);
  expect(sql(home, 'SELECT id FROM pages').length).toBeLessThan(2000);
});

test('crawls more hosts than it serves at once', async () => {
  const shop = await site(0);
  const hosts = await Promise.all(itemPaths(270).map(() => site(0)));
  const urls = [shop, ...hosts].map(({ url }) => `${url}item/0`);
  expect((await crawl(scratch(), spider(urls))).items).toHaveLength(271);
});

test('a trial of a large sitemap index reads only the sitemaps that it needs', async () => {
  const shop = await site(0, (path) => {
    if (path === '/index')
      return itemPaths(100)
        .map((item) => `Sitemap: ${shop.url}map${item}`)
        .join('\n');
    return path.startsWith('/map') ? path.replace('/map', shop.origin) : undefined;
  });
  const definition = spider(`${shop.url}index`, { USE_SITEMAP: true, CONCURRENT_REQUESTS: 1 });
  expect((await crawl(scratch(), definition, { limit: 2 })).items).toHaveLength(2);
  expect(shop.paths()).toEqual(['/index', '/map/item/0', '/item/0', '/map/item/1', '/item/1']);
});
