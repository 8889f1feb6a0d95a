import { expect, test } from 'vitest';
import { pastedSections } from '../../../src/spiders/pasted-sections.js';
import { scratch } from '../../support/scratch.js';
import { crawl, sql } from '../crawler-process.js';
import { links, range, site } from '../sample-site.js';
import { blog, entry, feedOf, page, pathsOf, post, presetSpider, prose } from './blog.js';

const healthy = { failure: null, warnings: [] };

test('every post is an item whatever its address, and a later night reads only what is likely new', async () => {
  const news = await blog(12);
  news.posts.push(post(-1, '/brexit/'), post(-2, '/2023/10/04/1984/'));
  const unlinked = post(-3, '/moving-on/');
  news.mapped.push(unlinked);
  news.answers[unlinked.path] = page(unlinked.title, `<time datetime="2023-05-03">3 May</time>${prose(50)}`);
  const [home, spider] = [scratch(), presetSpider(news.url)];

  const first = await crawl(home, spider);
  expect(first).toMatchObject(healthy);
  expect(pathsOf(first.items)).toEqual(pathsOf([...news.posts, unlinked]));
  expect(first.items[0]).toMatchObject({
    canonical_url: first.items[0].url,
    language: 'en',
    modified_date: null,
    tags: [],
  });
  expect(new Set(first.items.map((item) => item.content_hash)).size).toBe(15);
  const asked = news.asked();
  expect(asked).toEqual([...new Set(asked)]);

  // The sitemap is stale, and the feed holds only two of the four.
  const added = [16, 15, 14, 13].map((number) => post(number));
  news.posts.unshift(...added);
  const second = await crawl(home, spider);
  expect(second).toMatchObject(healthy);
  expect(pathsOf(second.items)).toEqual(pathsOf(added));
  expect(news.asked().filter((path) => path.includes('latest-news'))).toEqual([
    '/latest-news/',
    '/latest-news/page/2/',
    '/latest-news/page/3/',
  ]);

  expect(await crawl(home, spider)).toMatchObject({ ...healthy, items: [] });
  const nightly = ['/', '/latest-news/', '/map.xml', '/robots.txt', '/stream', '/tag/all/'];
  // Nothing that was read tonight links to that story, so it is asked for once, in case it was withdrawn.
  expect(news.asked().sort()).toEqual([...nightly, '/story-13/'].sort());

  news.answers['/stream'] = { status: 404 };
  const { warnings } = await crawl(home, spider);
  expect(warnings).toEqual([{ check: 'no-links', message: expect.stringContaining('/stream leads to no page') }]);
});

test('old articles that the site no longer lists are asked for, and marked gone without an alarm', async () => {
  const news = await blog(12);
  const [home, spider] = [scratch(), presetSpider(news.url)];
  const unlist = (count: number) => {
    news.mapped.splice(-count);
    return news.posts.splice(-count);
  };
  const night = async () => {
    news.asked();
    expect(await crawl(home, spider)).toMatchObject({ ...healthy, items: [] });
    const gone = pathsOf(sql(home, 'SELECT url FROM records WHERE gone_at IS NOT NULL'));
    return { asked: news.asked().filter((path) => path.startsWith('/story')), gone };
  };
  await crawl(home, spider);

  const [kept] = unlist(2);
  news.answers[kept.path] = page(kept.title, `<time datetime="${kept.date}">2024-01-02</time>${kept.text}`);
  const { asked, gone } = await night();
  expect([asked.sort(), gone]).toEqual([['/story-1/', '/story-2/'], ['/story-1/']]);
  expect((await night()).asked).toEqual([]);

  // So many at once are believed only when they stay away.
  unlist(6);
  expect((await night()).gone).toHaveLength(1);
  sql(home, 'UPDATE records SET missing_since = missing_since - 2 * 86400000');
  expect((await night()).gone).toHaveLength(7);

  delete news.answers[kept.path];
  sql(home, 'UPDATE records SET checked_at = checked_at - 31 * 86400000');
  expect(await night()).toEqual({ asked: [kept.path], gone: expect.arrayContaining([kept.path]) });
});

test('the usual places are tried once, and a site without a feed or sitemap is no fault', async () => {
  const news = await blog(4, { hasSources: false });
  news.answers['/feed/'] = { status: 301, headers: { location: '/story-1/' } };
  news.answers['/sitemap.xml'] = page('Welcome', prose(103));
  news.answers['/sitemap_index.xml'] = { status: 301, headers: { location: '/sitemap_index.xml/' } };
  news.answers['/sitemap_index.xml/'] = page('Welcome', prose(103));
  const [home, spider] = [scratch(), presetSpider(news.url)];
  const first = await crawl(home, spider);
  expect(first).toMatchObject({ ...healthy, counts: { failed: 0 } });
  expect(pathsOf(first.items)).toEqual(pathsOf(news.posts));
  expect(news.asked()).toEqual(expect.arrayContaining(['/sitemap.xml', '/feed/', '/atom.xml']));

  news.posts.unshift(post(5));
  expect(await crawl(home, spider)).toMatchObject({ ...healthy, items: [{ title: post(5).title }] });
  expect(news.asked().filter((path) => /xml|feed/.test(path))).toEqual([]);
});

test('a guess that redirects to a feed is read every night, and an article moves off an address that has become a listing', async () => {
  const news = await blog(3, { hasSources: false });
  news.answers['/rss.xml'] = { status: 301, headers: { location: '/all.xml' } };
  news.answers['/all.xml'] = feedOf(news.origin, news.posts);
  const [home, spider] = [scratch(), presetSpider(news.url)];
  await crawl(home, spider);
  news.asked();

  // As WordPress answers its old addresses once its permalinks are plain.
  news.posts[0].path = '/?p=3';
  const [{ title, date, text }] = news.posts;
  news.answers['/?p=3'] = page(title, `<time datetime="${date}">${date.slice(0, 10)}</time>${text}`);
  news.answers['/story-3/'] = page('Latest news', news.posts.map(entry).join(''));
  expect(await crawl(home, spider)).toMatchObject({ ...healthy, items: [] });
  expect(news.asked()).toContain('/all.xml');
  const live = sql(home, 'SELECT url FROM records WHERE gone_at IS NULL').map(({ url }) =>
    url.replace(news.origin, ''),
  );
  expect(live.sort()).toEqual(['/?p=3', '/story-1/', '/story-2/']);
});

test('a crawl that a limit cut short does not hide the rest from the next one', async () => {
  const news = await blog(12, { hasSources: false });
  const [home, spider] = [scratch(), presetSpider(news.url, { settings: { CLOSESPIDER_ITEMCOUNT: 7 } })];
  const items = [...(await crawl(home, spider)).items, ...(await crawl(home, spider)).items];
  expect(pathsOf(items)).toEqual(pathsOf(news.posts));
});

test("a feed's address gives its articles, also where they are on another host", async () => {
  const news = await blog(5);
  const feeds = await site(0, (path) => (path === '/latest' ? feedOf(news.origin, news.posts.slice(0, 2)) : undefined));
  const { items } = await crawl(
    scratch(),
    presetSpider(`http://localhost:${feeds.port}/latest`, { settings: { ALLOW_PRIVATE_ADDRESSES: true } }),
  );
  expect(pathsOf(items)).toEqual(['/story-4/', '/story-5/']);
});

test('a JSON Feed gives its articles, whether a page names it or it is the address', async () => {
  const news = await blog(2, { hasSources: false });
  const items = news.posts.map(({ path }) => ({ id: path, url: news.origin + path }));
  news.answers['/stories'] = JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', items });
  news.answers['/'] = page('Home', prose(9), '<link rel="alternate" type="application/feed+json" href="/stories">');
  news.answers['/latest-news/'] = { status: 404 };
  news.answers['/tag/all/'] = { status: 404 };
  for (const start of [news.url, `${news.url}stories`]) {
    expect(pathsOf((await crawl(scratch(), presetSpider(start))).items)).toEqual(pathsOf(news.posts));
  }
});

test('an undated <article> that a listing has is an item beside the dated ones', async () => {
  const paths = ['/2025/10/04/1984/', '/brexit/', '/moving-on/'];
  const news = await site(0, (path) => {
    if (path === '/') return `<ul>${paths.map((one) => `<li><a href="${one}">Story ${one}</a>`).join('')}</ul>`;
    return paths.includes(path) ? `<article><h1>${path}</h1>${prose(paths.indexOf(path), 1)}</article>` : undefined;
  });
  expect(pathsOf((await crawl(scratch(), presetSpider(news.url))).items)).toEqual(paths);
});

test('a part of a site gives the articles that it lists, and none from the feed or sitemap of the whole', async () => {
  const news = await blog(6);
  const feedLink = '<link rel="alternate" type="application/rss+xml" href="/stream">';
  news.answers['/science/'] = page('Science', news.posts.slice(3, 5).map(entry).join(''), feedLink);
  const { items } = await crawl(scratch(), presetSpider(`${news.url}science/`));
  expect(pathsOf(items)).toEqual(['/story-2/', '/story-3/']);
});

test('on a site without dates the pages are the articles, and each is fetched once', async () => {
  const chapters = range(5).map((index) => `/chapter-${index}.html`);
  const manual = await site(0, (path) => {
    if (path === '/')
      return `<h1>Manual</h1><ul><li>${links([...chapters, '/copyright.html']).replaceAll('</a>', '</a><li>')}</ul>`;
    return path.endsWith('.html')
      ? `<title>${path}</title><h1>${path}</h1>${prose(chapters.indexOf(path) + 2)}`
      : undefined;
  });
  const { items, counts } = await crawl(scratch(), presetSpider(manual.url));
  expect(pathsOf(items)).toEqual(chapters);
  expect(
    manual
      .paths()
      .filter((path) => path.startsWith('/chapter'))
      .sort(),
  ).toEqual(chapters);
  expect(counts.succeeded).toBe(7);
});

test('a folder and its index page are one article', async () => {
  const news = await blog(2);
  news.mapped.push(post(1, '/story-1/index.html'));
  const [, story] = news.posts;
  news.answers['/story-1/index.html'] = page(
    story.title,
    `<time datetime="${story.date}">${story.date.slice(0, 10)}</time>${story.text}`,
  );
  expect(pathsOf((await crawl(scratch(), presetSpider(news.url))).items)).toEqual(['/story-1/', '/story-2/']);
  expect(news.asked()).toContain('/story-1/index.html');
});

test('a site whose pages are built by scripts fails with that remedy', async () => {
  const shell = await site(0, (path) => (path === '/' ? '<html><div id="app"></div>' : undefined));
  const { failure } = await crawl(scratch(), presetSpider(shell.url));
  expect(failure).toEqual({ reason: 'empty', detail: expect.stringMatching(/no article text.*BROWSER_ENABLED/) });
});

test('a wall in place of new posts is named, and the posts are fetched once it is gone', async () => {
  const news = await blog(4);
  const [home, spider] = [scratch(), presetSpider(news.url)];
  await crawl(home, spider);
  const added = range(6).map((index) => post(10 - index));
  news.posts.unshift(...added);
  for (const { path } of added) news.answers[path] = '<title>Access denied</title><h1>Access denied</h1>';
  expect((await crawl(home, spider)).failure).toMatchObject({ reason: 'blocked' });
  for (const { path } of added) delete news.answers[path];
  expect(pathsOf((await crawl(home, spider)).items)).toEqual(pathsOf(added));
});

test('a spider from before the preset keeps its articles, and lets go of the listing that it took for one', async () => {
  const news = await blog(3, { hasSources: false });
  const home = scratch();
  const settings = { DELTAFETCH_ENABLED: true, DOWNLOAD_DELAY: 0 };
  const old = { name: 's', start_urls: [news.url], sections: pastedSections(new URL(news.url)), settings };
  expect(pathsOf((await crawl(home, old)).items)).toContain('/latest-news/');
  news.asked();

  news.posts.unshift(post(4));
  const moved = await crawl(home, presetSpider(news.url));
  expect(moved).toMatchObject({ ...healthy, items: [{ title: post(4).title }] });
  expect(news.asked().filter((path) => path.startsWith('/story'))).toEqual(['/story-4/']);
  expect(sql(home, `SELECT identity FROM harvested WHERE identity LIKE '%latest-news/'`)).toEqual([]);
});

test.each([
  ['the preset', (url: string) => presetSpider(url)],
  [
    'a spider with rules',
    (url: string) => ({
      name: 's',
      start_urls: [`${url}latest-news/`],
      sections: [{ match: ['/story-'], extract: 'auto' }],
      settings: { DOWNLOAD_DELAY: 0 },
    }),
  ],
])(
  'under %s, a withdrawn article that redirects to its section gives no item, and a moved one does',
  async (_name, spider) => {
    const news = await blog(3);
    news.answers['/story-1/'] = { status: 301, headers: { location: '/world-news/' } };
    news.answers['/world-news/'] = page('World news', news.posts.slice(0, 2).map(entry).join(''));
    news.answers['/story-2/'] = { status: 301, headers: { location: '/renamed/' } };
    news.answers['/renamed/'] = page('Renamed', `<p>3 May 2023</p>${prose(2)}`);
    expect(pathsOf((await crawl(scratch(), spider(news.url))).items)).toEqual(['/renamed/', '/story-3/']);
  },
);
