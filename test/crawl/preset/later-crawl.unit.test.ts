import { expect, test } from 'vitest';
import { hasNews, takeTurns, whySitemapUnread, whyUnread } from '../../../src/crawl/preset/later-crawl.js';
import { sourcesOf } from '../../../src/crawl/preset/site-sources.js';
import { takesUndated } from '../../../src/crawl/preset/undated-pages.js';
import { DAY_MS } from '../../../src/model/units.js';
import { range } from '../sample-site.js';

const NOW = Date.UTC(2026, 5, 15);
const at = (path: string) => `https://news.example${path}`;
const known = (path: string, type: string, daysAgo = 1) => ({ url: at(path), type, readAt: NOW - daysAgo * DAY_MS });

test.each([
  ['a page that no crawl has met', '/new-story/', undefined, null, { role: 'source' }, true],
  ['a section in the menu', '/world/', 'menu', 'listing', {}, true],
  ['a category in the menu', '/category/world/', 'menu', 'listing', {}, true],
  ['a category in the sidebar', '/category/world/', 'aside', 'listing', {}, false],
  ['the same on a site without sources', '/category/world/', 'aside', 'listing', { hasSources: false }, true],
  ['a tag in the footer', '/tag/rivers/', 'menu', 'listing', {}, false],
  ['a static page', '/about/', 'menu', 'static', {}, false],
  ['a page that was undated, and now has a date in a listing', '/a/', 'dated-entry', 'undated', {}, true],
  ['a redirect that a feed lists', '/a/', 'feed', 'other', { role: 'source' }, true],
  ['a page of text in the menu, without sources', '/news/', 'menu', 'undated', { hasSources: false }, true],
  ['a section of a section', '/world/asia/', 'menu', 'listing', { role: 'listing', depth: 1 }, true],
  ['a deeper listing', '/world/asia/japan/', 'list', 'listing', { role: 'listing', depth: 2 }, false],
  ['the same in a manual', '/a/b/c/', 'list', 'listing', { role: 'listing', depth: 2, takesUndated: true }, true],
  ['a listing that an article links to', '/world/', 'menu', 'listing', { role: 'other' }, false],
  ['the next page after news', '/page/2/', 'next', 'listing', { hasNews: true }, true],
  ['the last page after news', '/page/9/', 'pager', 'listing', { hasNews: true }, false],
  ['a next page with a new cursor, after no news', '/?before=77', 'next', null, {}, false],
])('%s (%s)', (_what, path, place, type, facts, isRead) => {
  const all = { role: 'start', depth: 0, hasNews: false, hasSources: true, takesUndated: false, ...facts };
  expect(whyUnread({ url: at(path), place }, type ? known(path, type) : undefined, all, all) === null).toBe(isRead);
});

test('one new entry is news on a section, and an archive needs half', () => {
  const links = range(6).map((index) => ({ url: at(`/${index}`), place: index < 5 ? 'entry' : 'aside' }));
  const newUpTo = (count: number) => (link) => links.indexOf(link) < count;
  expect([hasNews(links, newUpTo(1), false), hasNews(links, newUpTo(1), true)]).toEqual([true, false]);
  expect(hasNews(links, newUpTo(3), true)).toBe(true);
  expect(hasNews(links, (link) => link.place === 'aside', false)).toBe(false);
});

test.each([
  ['/map-1.xml', undefined, 1, true],
  ['/map-1.xml', NOW - 2 * DAY_MS, 1, true],
  ['/map-1.xml', NOW - 9 * DAY_MS, 1, false],
  ['/map-1.xml', NOW - 90 * DAY_MS, 31, true],
  ['/map-2019-04.xml', undefined, 1, false],
  ['/map-2026-06.xml', undefined, 1, true],
])('the sitemap %s, changed at %s and read %i days ago', (path, lastmod, daysAgo, isRead) => {
  expect(whySitemapUnread(at(path), lastmod, NOW - daysAgo * DAY_MS, NOW) === null).toBe(isRead);
});

test('every page that was passed over gets its turn within two months, a few at a time', () => {
  const pages = [
    ...range(300).map((index) => known(`/tag/${index}x/`, 'listing', 0)),
    ...range(8).map((index) => known(`/section-${index}/`, 'listing', 0)),
    ...range(20).map((index) => known(`/static-${index}/`, 'static', 0)),
  ];
  for (let now = NOW + DAY_MS; now < NOW + 60 * DAY_MS; now += DAY_MS) {
    const turns = takeTurns(
      pages.toSorted((one, other) => one.readAt - other.readAt),
      now,
    );
    expect(turns.length).toBeLessThanOrEqual(16);
    for (const page of pages) if (turns.includes(page.url)) page.readAt = now;
  }
  expect(pages.filter(({ readAt }) => readAt === NOW)).toEqual([]);
});

test.each([
  [{ posts: 0, undated: 3, hasFeed: false }, true],
  [{ posts: 2, undated: 200, hasFeed: false }, true],
  [{ posts: 5, undated: 12, hasFeed: false }, false],
  [{ posts: 2, undated: 200, hasFeed: true }, false],
])('the undated pages of a site with %j are its articles: %s', (counts, expected) => {
  expect(takesUndated(counts)).toBe(expected);
});

test('the usual places are tried only for what the site does not name', () => {
  const paths = (start: string, named) => sourcesOf(at(start), named).map(({ url }) => url.replace(at(''), ''));
  expect(paths('/', { feeds: [at('/f')], sitemaps: ['/s.xml'] })).toEqual(['/f', '/s.xml']);
  expect(paths('/', { feeds: [at('/f')], sitemaps: null })).toEqual([
    '/f',
    '/robots.txt',
    '/sitemap.xml',
    '/sitemap_index.xml',
  ]);
  expect(paths('/blog/', { feeds: [], sitemaps: ['/s.xml'] })).toEqual(
    expect.arrayContaining(['/blog/feed/', '/blog/atom.xml', '/s.xml', '/blog/sitemap.xml']),
  );
});
