import { expect, test } from 'vitest';
import { siteName, siteUrl } from '../../src/spiders/site-address.js';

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
