import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalUrl } from '../../src/extract/canonical-url.js';
import { createLinkResolver } from '../../src/extract/links/link-resolver.js';
import { parseMarkup } from '../../src/markup/parse-markup.js';
import { testWith } from '../support/programs.js';
import { read, SITE } from './reading.js';
import { differences, scrapyAnswers } from './scrapy-oracle.js';

const HERE = `${SITE}/a/b/page.html?p=1`;
const HREFS = [
  ...`x /x ./x ../x ../../../x x/../y . .. ?q=2 #top x#top //other.test/x https://other.test/x http://shop.test:8080/x
  /café /x?q=é /caf%c3%a9 /100% /x?a=1&amp;b=2 /x?a=1&copy=2 /x?a[]=1 /a[1] /a|b /x?q=a|b^c /{a} /x?q={a} /it's /x?q=it's
  /a;b=1 /~a /a:b /x? http://bücher.test/x http://user:pass@other.test/x mailto:a@b.test javascript:void(0) tel:1
  /a.PDF /a.zip?x=1 /a.jpg#x /a.jpg/ /a.html /x?file=a.zip /a.gz /a.docx /a.css http://other.zip/`.split(/\s+/),
  '',
  '  /padded\n',
  '/two words?and more',
  '/line\nbreak',
];
const REGIONS = `<link rel=next href=/next><nav><a href=/nav>n</a></nav><map><area href=/area></map><a>none</a>
  <div class=list><a href=/item/1>1</a><div class=list><a class=more href=/item/2#reviews>2</a></div></div><A HREF=/ITEM/3>3</A>`;
const RULES = [
  {},
  { allow: ['/item/'] },
  { allow: ['(?i)/item/[13]$'] },
  { deny: ['nav', '#reviews'] },
  { tags: ['link', 'area'] },
  { restrict_css: ['.list'] },
  { restrict_css: ['a.more', 'nav'] },
  { restrict_xpaths: ['//div[@class="list"]/div'], restrict_css: ['nav'] },
  { restrict_css: ['.absent'] },
];
const BASES = ['/other/', 'http://cdn.test/x/y', '../', ''];
const CHARSETS = [
  ['cp1252', 'windows-1252', 'Café €5 “new”', 'é€'],
  ['cp1252', 'iso-8859-1', 'Café – €', 'é'],
  ['cp1251', 'windows-1251', 'Привет', 'мир'],
  ['koi8-r', 'KOI8-R', 'Привет', 'мир'],
  ['iso8859-2', 'iso-8859-2', 'Łódź', 'ź'],
  ['shift_jis', 'Shift_JIS', '日本語', '日語'],
  ['euc-kr', 'euc-kr', '한국어', '한'],
  ['gbk', 'gb2312', '中文', '文'],
  ['big5', 'big5', '中文', '文'],
].flatMap(([encoding, label, heading, word]) => {
  const body = `<h1>${heading}</h1><a href="/${word}?q=${word}">x</a>`;
  return [
    [body, encoding, `text/html; charset=${label}`],
    [`<meta charset="utf-8">${body}`, encoding, `text/html;charset=${label}`],
    [`<meta charset=${label}>${body}`, encoding, 'text/html'],
    [
      `<head>${' '.repeat(2000)}<META http-equiv="Content-Type" content="text/html; CHARSET=${label}">${body}`,
      encoding,
      'text/html',
    ],
  ];
});
CHARSETS.push(
  ['<h1>Café</h1>', 'utf-8', 'text/html'],
  ['<h1>Café</h1>', 'utf-8-sig', 'text/html'],
  ['<h1>Café</h1>', 'utf-16', 'text/html'],
  ['<h1>Café</h1>', 'utf-8', 'text/html; charset=nonsense'],
);

const piece = fc.constantFrom(...'a B 1 / / ? & = + - ~ , : @ é %20 %2f %2F %3f %41 %c3%a9 %E9 %26 %2B #'.split(' '));
const tails = fc.sample(fc.array(piece, { maxLength: 12 }), { seed: 1, numRuns: 1500 }).map((parts) => parts.join(''));
const URLS = [
  SITE,
  'http://SHOP.test/A',
  `${SITE}/?b=2&a=1&a=0&c`,
  `${SITE}/?a-b=1&a=2`,
  `${SITE}/?a+b=1&a*=2`,
  `${SITE}/a b?c d`,
].concat(tails.map((tail) => `${SITE}/${tail}`));

const groups = {
  links: [
    ...HREFS.map((href) => ['links', `<a href="${href}">x</a>`, HERE, {}]),
    ...RULES.map((rule) => ['links', REGIONS, HERE, rule]),
    ...BASES.map((base) => ['links', `<base href="${base}"><a href=x>x</a><a href=/y>y</a><a href=?z>z</a>`, HERE, {}]),
  ],
  bytes: CHARSETS.map(([text, encoding]) => ['encoded', text, encoding]),
  charsets: CHARSETS.map((page) => ['decoded', ...page, HERE]),
  canonical: URLS.map((url) => ['canonical', url]),
};
const answersTo = scrapyAnswers(groups);

testWith('scrapy')('a rule takes the links that it takes in Scrapy, spelled the same', async () => {
  const readings = await Promise.all(
    groups.links.map(([, markup, url, rule]) => read({ rules: [rule] }, markup, { url })),
  );
  const ours = readings.map(({ links }) => links.map(({ url }) => url));
  expect(differences(groups.links, ours, answersTo('links'))).toEqual([]);
});

testWith('scrapy')('legacy charsets give the text and the links that they give in Scrapy', async () => {
  const definition = { sections: [{ extract: { heading: { css: 'h1::text' } } }] };
  const ours = [];
  for (const [at, [, , contentType]] of CHARSETS.entries()) {
    const body = Buffer.from(answersTo('bytes')[at], 'base64');
    const { items, links } = await read(definition, body, { url: HERE, contentType });
    ours.push([items[0].heading, links.map(({ url }) => url)]);
  }
  expect(differences(CHARSETS, ours, answersTo('charsets'))).toEqual([]);
});

testWith('scrapy')('canonical URLs are those of w3lib', () => {
  expect(differences(URLS, URLS.map(canonicalUrl), answersTo('canonical'))).toEqual([]);
});

test('a default port, dot segments and an escaped percent sign do not confuse the identity of a page', () => {
  expect(canonicalUrl('http://shop.test:80/a/../b')).toBe(`${SITE}/b`);
  expect(canonicalUrl('https://shop.test:443/b')).toBe('https://shop.test/b');
  expect(canonicalUrl(`${SITE}/a%2541`)).not.toBe(canonicalUrl(`${SITE}/a%41`));
  expect(canonicalUrl('not a url')).toBe('not a url');
});

test('the shortcuts for plain links agree with the URL parser', () => {
  const resolve = createLinkResolver({ ...parseMarkup(''), url: HERE, encoding: 'utf-8' });
  const part = fc.constantFrom(...`a 1 / / . .. %2e ? # : @ ' ; = ${SITE} ${SITE}/ https://b.test`.split(' '));
  fc.assert(
    fc.property(fc.array(part, { maxLength: 7 }), (parts) => {
      // Leading white space changes nothing but the route taken.
      expect(resolve(parts.join(''))).toBe(resolve(` ${parts.join('')}`));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
