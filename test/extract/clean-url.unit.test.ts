import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanUrl } from '../../src/extract/links/clean-url.js';

const SITE = 'https://news.example';
const TOKEN = '0a1b2c3d4e5f60718293a4b5c6d7e8f9';

test.each([
  ['/a?utm_source=x&utm_medium=y', '/a'],
  ['/?UTM_Source=x&p=7&fbclid=1&q=a%20b#top', '/?p=7&q=a%20b#top'],
  ['/?p=7?utm_source=x', '/?p=7'],
  ['/?p=7&amp;gclid=1', '/?p=7'],
  ['/?PHPSESSID=1;p=7', '/?p=7'],
  ['/a&utm_campaign=x', '/a'],
  ['/news;jsessionid=1A.node2/a;page=2?p=7', '/news/a;page=2?p=7'],
  ['/(S(lit3py55t21z5v55vlm25s55))/a.aspx', '/a.aspx'],
  ['/a.cfm?CFID=1&CFTOKEN=2&id=3', '/a.cfm?id=3'],
  [`/viewtopic.php?t=5&sid=${TOKEN}`, '/viewtopic.php?t=5'],
  [`/news/a-story?session_id=${TOKEN}`, '/news/a-story'],
])('%s is cleaned to %s', (dirty, clean) => {
  expect(cleanUrl(SITE + dirty)).toBe(SITE + clean);
});

test.each([
  '/article.php?sid=1234&mode=thread',
  `/story.php?sid=${TOKEN}`,
  '/bills?session=20252026&id=4',
  '/tree?ref=main&source=wiki&cfid=2',
  '/wiki/Utm_(disambiguation)?q=utm_source&&',
  '/go?to=%2Fa%3Futm_source%3Dx',
])('%s may name a page, and stays as it is', (path) => {
  expect(cleanUrl(SITE + path)).toBe(SITE + path);
});

test('wherever tracking is put among the parameters, the others stay, in their order', () => {
  const own = fc.stringMatching(/^(?:id|page|q)=[a-z\d%+]{0,5}$/);
  const pairs = fc.array(fc.oneof(own, fc.constantFrom('utm_term=a', 'fbclid=', 'jsessionid=9', '_ga=1.2')));
  const address = (list) => `${SITE}/a${list.length > 0 ? '?' : ''}${list.join('&')}`;
  for (const list of fc.sample(pairs, { seed: 1, numRuns: 200 })) {
    expect(cleanUrl(address(list))).toBe(address(list.filter((pair) => /^(?:id|page|q)=/.test(pair))));
  }
});
