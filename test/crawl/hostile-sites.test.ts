import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { crawl, sql } from './crawler-process.js';
import { links, range, site, spider, titles } from './sample-site.js';

const reasons = (home) => sql(home, `SELECT reason FROM pages WHERE result IN ('failed', 'skipped') ORDER BY id`);
const matching = (...patterns) => patterns.map((pattern) => ({ reason: expect.stringMatching(pattern) }));
const numberIn = (path) => Number(/\d+$/.exec(path));

test('redirect loops and endless redirects cost those pages alone', async () => {
  const home = scratch();
  const shop = await site(0, (path) => {
    if (path === '/') return links(['/self', '/ping', '/hop/0', '/item/0']);
    const location = { '/self': '/self', '/ping': '/pong', '/pong': '/ping' }[path] ?? `/hop/${numberIn(path) + 1}`;
    return /item|robots/.test(path) ? undefined : { status: 302, headers: { location } };
  });
  expect(titles((await crawl(home, spider(shop.url))).items)).toEqual(['/item/0']);
  expect(reasons(home)).toEqual(matching(/redirect loop/, /redirect loop/, /redirect loop/));
});

test('endless calendars and growing paths end, while a long pagination is followed to its end', async () => {
  const home = scratch();
  const shop = await site(0, (path) => {
    const next = numberIn(path) + 1;
    if (path === '/') return links(['/calendar?day=0', '/maze/', '/list/0', `/item/${new Date().getFullYear()}-01`]);
    if (path.startsWith('/calendar')) return links([`?day=${next}`]);
    if (path.startsWith('/maze')) return links(['again/']);
    if (path.startsWith('/list')) return next > 120 ? '' : links([`/item/n${next}`, `/list/${next}`]);
    const [, year] = /^\/item\/(\d{4})-01$/.exec(path) ?? [];
    return year && `<h1>month</h1>${links([`/item/${Number(year) + 1}-01`])}`;
  });
  const { items } = await crawl(home, spider(shop.url));
  expect(items.filter(({ title }) => title !== 'month')).toHaveLength(120);
  expect(reasons(home)).toEqual(matching(/endless calendar/, /endless calendar/));
  expect(sql(home, 'SELECT reason FROM ignored_links')).toEqual(matching(/repeats a segment/));
});

test('a listing that runs far ahead of its items on a slow host is no trap', async () => {
  const progress = new EventEmitter();
  const listed = once(progress, 'far');
  const articles = await site(0, () => listed.then(() => sleep(5)));
  const listing = await site(0, (path) => {
    const page = numberIn(path);
    if (page === 100) progress.emit('far');
    return page < 130 ? links([`${articles.url}item/${page}`, `/list/${page + 1}`]) : '';
  });
  expect((await crawl(scratch(), spider(`${listing.url}list/0`))).items).toHaveLength(130);
});

test('a pattern that takes forever costs its page alone', async () => {
  const home = scratch();
  const shop = await site(3, (path) => (path === '/item/1' ? `<h1>${'a'.repeat(60)}!</h1>` : undefined));
  const title = { css: 'h1::text', processors: [{ type: 'regex', pattern: String.raw`^(a+)+\1$` }] };
  const { items } = await crawl(home, { ...spider(shop.url), callbacks: { item: { extract: { title } } } });
  expect(titles(items)).toEqual(['/item/0', '/item/2']);
  expect(reasons(home)).toEqual(matching(/reading took over 10 s/));
});

test('a sitemap bomb, a page in place of a sitemap and endless indexes cost themselves alone', async () => {
  const home = scratch();
  const index = (paths) =>
    `<sitemapindex>${paths.map((path) => `<sitemap><loc>${path}</loc></sitemap>`).join('')}</sitemapindex>`;
  const bomb = Buffer.concat([gzipSync('<urlset>'), ...Array(200).fill(gzipSync(' '.repeat(2 ** 20)))]);
  const unwanted = range(50_000).map((n) => `<url><loc>/tag/${n}</loc></url>`);
  const shop = await site(0, (path) => {
    if (path.startsWith('/deeper/')) return index([`/deeper/${numberIn(path) + 1}`]);
    return {
      '/map': index(['/bomb.gz', '/html', '/deeper/0', '/map', '/huge']),
      '/bomb.gz': bomb,
      '/html': '<!doctype html><html>Not found</html>',
      '/huge': `<urlset>${unwanted.join('')}<url><loc>/item/last</loc></url></urlset>`,
    }[path];
  });
  const rules = [{ allow: ['/item/'], callback: 'item' }];
  const { items } = await crawl(home, { ...spider(`${shop.url}map`, { USE_SITEMAP: true }), rules });
  expect(items.map(({ url }) => url)).toEqual([`${shop.url}item/last`]);
  expect(reasons(home)).toEqual(matching(/over 64 MB/, /not a sitemap/));
  expect(sql(home, 'SELECT reason FROM ignored_links')).toEqual(matching(/nest over 5 deep/));
});
