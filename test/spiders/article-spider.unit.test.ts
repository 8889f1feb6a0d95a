import { expect, test } from 'vitest';
import { createPageReader } from '../../src/extract/create-page-reader.js';
import { articleSpider, siteName, siteUrl } from '../../src/spiders/article-spider.js';
import { checkDefinition } from '../../src/spiders/check-definition.js';

/** What the crawler does with each of these links on the start page. */
async function treatment(start: string, paths: string[]) {
  const { definition, problems } = checkDefinition(articleSpider('a', siteUrl(start)), 'a.json');
  if (!definition) throw new Error(JSON.stringify(problems));
  const reader = await createPageReader(definition);
  const url = siteUrl(start).href;
  const body = Buffer.from(paths.map((path) => `<a href="${path}">x</a>`).join(''));
  expect(reader.visitForStartUrl(url).callback).toBeNull();
  const { links } = reader.read({ url, contentType: 'text/html', body }, reader.visitForStartUrl(url));
  return paths.map((path) => {
    const visit = links.find((link) => link.url === new URL(path, url).href)?.visit;
    return [path, visit ? `${visit.callback ? 'article' : 'listing'}${visit.follow ? '' : ' only'}` : 'skipped'];
  });
}

const expected = (kind: string, paths: string[]) => paths.map((path) => [path, kind]);

test.each([
  [
    'article',
    [
      '/2025/03/04/rates-rise/',
      '/articles/1',
      '/posts/hello/',
      '/blog/hello',
      '/news/world-6812',
      '/?p=12',
      '/a-long-slug',
      '/story.html',
      '/category/uk/a-slug/',
    ],
  ],
  [
    'listing',
    [
      '/',
      '/index.html',
      '/world/',
      '/sport/football',
      '/blog/',
      '/blog/page/2/',
      '/page2.html',
      '/tag/a-b/',
      '/section/uk.html',
      '/2025/03/',
      '/posts?page=2',
      '/en-gb/',
    ],
  ],
  ['skipped', ['/login', '/search?q=a', '/feed/', '/a-slug?replytocom=3', '/privacy-policy/', '/rss.xml']],
])('a whole site has these treated as %s', async (kind, paths) => {
  expect(await treatment('news.example', paths)).toEqual(expected(kind, paths));
});

test('a part of a site keeps to that part, but takes the articles that it lists', async () => {
  const cases = [
    ['/life-style/page/2', 'listing'],
    ['/life-style/a-slug', 'article'],
    ['/articles/5', 'article only'],
    ['/sport/', 'skipped'],
  ];
  expect(
    await treatment(
      'https://news.example/life-style/',
      cases.map(([path]) => path),
    ),
  ).toEqual(cases);
});

test.each(['https://a.example/front-page.html', 'https://a.example/?lang=en', 'https://a.example/c++/list?id=3'])(
  'the start page %s is never taken for an article',
  async (start) => expect(await treatment(start, [start])).toEqual([[start, 'listing']]),
);

test.each([
  ['WWW.News.example', 'https://www.news.example/', 'news_example'],
  ['localhost:8080/blog/#top', 'http://localhost:8080/blog/', 'localhost_8080_blog'],
  ['bücher.example', 'https://xn--bcher-kva.example/', 'xn--bcher-kva_example'],
])('%s is an address, and gives a name', (typed, href, name) => {
  expect([siteUrl(typed).href, siteName(siteUrl(typed))]).toEqual([href, name]);
});

test.each(['bbc', 'ftp://a.example', 'me@a.example', './sites.txt', 'a b', ''])('%j is no address', (typed) => {
  expect(() => siteUrl(typed)).toThrow('is not a web address');
});
