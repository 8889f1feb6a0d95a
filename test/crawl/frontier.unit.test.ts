import { expect, test } from 'vitest';
import { Bounds } from '../../src/crawl/frontier/bounds.js';
import { withoutGrowth } from '../../src/crawl/frontier/grown-query.js';
import { range } from './sample-site.js';

const LIST = 'https://a.example/list';

/** Each pager makes a link to page `n` from the query that it was asked with. */
test.each(
  Object.entries({
    appends: [(query, n) => `${query}&page=${n}`, 10],
    prepends: [(query, n) => `page=${n}&${query}`, 10],
    'appends a constant too': [(query, n) => `${query}&sort=new&page=${n}`, 10],
    'appends a second question mark': [(query, n) => `${query}?page=${n}`, 20],
    'escapes its ampersands again': [
      (query, n) => `${query.replace(/amp(;|%)/g, (_, sign) => (sign === ';' ? 'amp%3B' : 'amp%25'))}&amp;p=${n}`,
      20,
    ],
    'has a name of its own': [(query, n) => `${query}&sida=${n}`, 100],
    'carries the address before': [(query, n) => `page=${n}&from=${encodeURIComponent(`/list?${query}`)}`, 120],
  }),
)('a pager of 9 pages that %s ends, and reaches each', (_name, [linkTo, most]) => {
  const seen = new Set([`${LIST}?lang=en`]);
  for (const from of seen) {
    if (seen.size > 3000) break;
    for (const n of range(9)) seen.add(withoutGrowth(`${LIST}?${linkTo(from.slice(LIST.length + 1), n)}`, from));
  }
  expect(seen.size).toBeLessThanOrEqual(most);
  for (const n of range(9))
    expect([...seen].some((url) => new RegExp(`^[^?]*\\?[^\\d]*=${n}(\\D*$|&from)`).test(url))).toBe(true);
});

test.each([
  ['?tag=a', '?tag=a&tag=b'],
  ['?f=a&f=b&f=c', '?f=a&f=b&f=c&page=2'],
  ['?f[]=a&f[]=b', '?f[]=a&f[]=b&f[]=c'],
  ['?page=1', '/other?page=1&page=2'],
])('from %s the link %s stays as it is', (from, to) => expect(withoutGrowth(LIST + to, LIST + from)).toBe(LIST + to));

test('a start URL at www. takes in the bare domain, unless allowed_domains says otherwise', () => {
  const objection = (url, keys = {}) =>
    new Bounds({ name: 's', start_urls: ['https://www.a.example/'], ...keys }).objectionTo(new URL(url));
  expect(objection('https://a.example/news')).toBeNull();
  expect(objection('https://shop.a.example/')).toMatch(/not in allowed_domains/);
  expect(objection('https://a.example/', { allowed_domains: ['www.a.example'] })).toMatch(/not in allowed_domains/);
});

test('a signed-in spider leaves links that sign out alone', () => {
  const bounds = new Bounds({ name: 's', start_urls: [LIST], settings: { SESSION: 'a' } });
  const isLeft = (path) => bounds.objectionTo(new URL(path, LIST)) !== null;
  const paths = ['/logout', '/users/sign_out', '/wp-login.php?action=logout&n=1', '/LogOff.aspx'];
  expect([...paths, '/how-to-log-out', '/logout-explained'].filter(isLeft)).toEqual(paths);
});
