import { expect, test } from 'vitest';
import { createPageReader } from '../../src/extract/create-page-reader.js';
import { LEAST_TITLES } from '../../src/model/page-signs.js';

const field = (css) => ({ css });
const readers = {
  article: await createPageReader({ name: 's' }),
  product: await createPageReader({
    name: 's',
    sections: [{ extract: { name: field('h1::text'), price: field('.price::text'), about: field('p::text') } }],
  }),
};
const meta = (name) => field(`meta[property="${name}"]::attr(content)`);
for (const [kind, extract] of Object.entries({
  heading: { name: field('h1::text') },
  note: { name: field('h1::text'), text: field('p::text') },
  variant: { name: field('h1::text'), text: field('p::text'), image: meta('og:image') },
  shell: { name: field('title::text'), image: meta('og:image'), sale: meta('sale') },
  story: { name: field('title::text'), image: meta('og:image'), text: field('p::text') },
}))
  readers[kind] = await createPageReader({ name: 's', sections: [{ extract }] });

function read(kind, markup, path = '/news/some-story') {
  const url = `http://site.test${path}`;
  const reader = readers[kind];
  const page = { url, contentType: 'text/html', body: Buffer.from(markup) };
  return reader.read(page, reader.visitForStartUrl(url), { askedUrl: url, isStart: false });
}

/** What the end of a crawl makes of eight such pages. */
function areJunk(kind, page, pathOf = (n) => `/news/story-${n}`) {
  const readings = Array.from({ length: 8 }, (_, n) => read(kind, page(n, pathOf(n)), pathOf(n)));
  if (readings.some(({ junk }) => junk)) return true;
  const distinct = (key) => new Set(readings.map(({ signs }) => signs?.[key])).size;
  if (readings.some(({ signs }) => !signs) || distinct('signature') > 1) return false;
  const least = Math.max(...readings.map(({ signs }) => signs.least));
  return distinct('name') >= least || Math.min(distinct('name'), distinct('title')) >= LEAST_TITLES;
}

const prose = (words, times) => `<p>${`${words} `.repeat(times)}</p>`;
const MENU = '<nav><a href="/">Home</a><a href="/about">About</a></nav>';
const BANNER = '<div><h2>We value your privacy</h2><span>We use cookies. Accept all to go on.</span></div>';

test.each([
  '<h1>Page not found</h1><p>Try the search.</p>',
  `<title>404 - Page Not Found | Daily</title>${MENU}<h1>Daily</h1><p>Go back to the start.</p>`,
  "<title>A story</title><h1>Oops! That page can't be found.</h1>",
  '<h1>Error 404</h1><p>Nothing here.</p>',
  '<h1>Access Denied</h1><p>Reference #18.2f4d1502.1700000000.abcdef</p>',
  'Rate limit exceeded. Try again in 30 seconds.',
  '<h1>Seite nicht gefunden</h1>',
  '<h1>ページが見つかりません</h1>',
  '<div class="consent"><h1>Before you continue to Daily</h1><p>We and our partners store data.</p></div>',
  '<title>A story</title><h1>A story</h1><p>Subscribe to continue reading.</p>',
  "<h1>We'll be back soon!</h1>",
  '<h1>Product not available</h1>',
  '<title>Some story</title><h1>Some story</h1><p>Subscribe to continue reading.</p>',
  '<h1>daily-news.com is for sale</h1>',
])('one page is junk by its own words: %s', (markup) => {
  for (const kind of Object.keys(readers)) expect(read(kind, markup).junk).toMatch(/^it says "/);
});

test.each([
  ['article', `<h1>Page not found</h1>${prose('A history of the most famous error on the web.', 30)}`],
  ['article', `<h1>How to mend a 404 error</h1>${prose('Check the address.', 3)}`],
  ['article', '<h1>404 Not Found</h1><p>The server has no such resource.</p>', '/status/404'],
  ['article', '<h1>Access denied</h1><p>A poem about doors.</p>', '/poems/access-denied'],
  ['article', `${BANNER}<h1>Road closed</h1><p>The bridge is shut today.</p>`],
  ['article', '<div id="cookie-box"><h1>We use cookies</h1></div><h1>Road closed</h1><p>It is shut.</p>'],
  ['article', '<title>Road closed</title><h1>Road closed</h1><p>It is shut.</p><p>Log in to continue.</p>'],
  ['product', '<h1>Access Denied</h1><span class="price">£12.99</span><p>A thriller.</p>'],
  ['product', '<h1>Access Denied</h1><span class="price">$450</span><p>A print.</p>'],
  ['article', '<h1>Crumbs</h1><p>The court ruled on Monday that cookies set before consent break the law.</p>'],
  ['product', '<title>Fiat - 500 - Cars</title><h1>Fiat 500</h1><p>A small car.</p>'],
  ['product', '<title>Shop | Kettle</title><h1>Kettle</h1><h2>Product not available</h2><p>It boils.</p>'],
  ['product', '<title>Kettle</title><h1>Kettle</h1><p>This item is unavailable.</p>'],
  ['product', '<title>Kettle</title><h1>Kettle</h1><div class="cookie-bar">We use cookies.</div>'],
])('a real %s is no junk: %s', (kind, markup, path = undefined) => {
  expect(read(kind, markup, path).junk).toBeUndefined();
});

test.each([
  ['echoes the address', (_n, path) => `<h1>Hoppá</h1><p>A keresett oldal (http://site.test${path}) nem létezik.</p>`],
  ['has ids and times', (n) => `<h1>Pääsy estetty</h1><p>Viite: 8f3a${n}c21e, kello 02:1${n}:07, ID: ${n}</p>`],
  ['counts down', (n) => `<h1>Hold on</h1><p>You were quick. Please try again in ${n} seconds.</p>`],
  [
    'keeps the title and meta tags',
    (n) => `<title>Story ${n}</title><meta property="article:published_time" content="2025-01-0${n + 1}">
      <link rel="canonical" href="/news/story-${n}">${prose('Tilaa lehti ja lue koko juttu.', 30)}`,
  ],
  [
    'keeps the headline',
    (n) => `<title>Story ${n}</title><h1>Story ${n}</h1><p>Like it? Already a subscriber? Go on in.</p>`,
  ],
  ['is long', () => `<h1>Privacy</h1>${prose('We and our partners need your consent to store data.', 50)}`],
  ['is longer than is read', () => `<h1>Privacy</h1>${prose('We use cookies with these partners.', 200)}`],
  ['is long, and in any language', () => `<h1>Soukromí</h1>${prose('Tento web používá soubory cookie.', 70)}`],
  ['has changing teasers', (n) => `<h1>Ei löydy mitään</h1><p>Kokeile hakua uudelleen.</p><aside>Story ${n}</aside>`],
])('many addresses with one body are junk when it %s', (_how, page) => {
  expect([areJunk('article', page), areJunk('product', page)]).toEqual([true, true]);
});

const SHIRT = `${BANNER}<p>A plain shirt, made of cotton.</p>`;
test.each([
  ['variants that differ in price', (n) => `<h1>Shirt</h1><span class="price">${n + 10}.99</span>${SHIRT}`],
  ['variants that differ in name', (n) => `<title>Shirt ${n}</title><h1>Shirt ${n}</h1>${SHIRT}`],
  ['short pages', (n) => `<h1>Result</h1><p>The home side won by ${n} goals.</p>`],
  ['listings', (n) => `<h1>All our shirts, by name</h1><a href="/${n}">Shirt ${n}</a>`],
  ['copies of a long article', () => `<h1>Bridge</h1>${prose('The bridge was opened today.', 80)}`],
  [
    'copies that name their original',
    () => `<link rel="canonical" href="/bridge"><h1>Bridge</h1>${prose('It opened.', 9)}`,
  ],
  ['copies of a dated note', () => `<h1>Bridge</h1><time>4 May</time>${prose('It opened.', 9)}`],
  ['views of one address', () => `<h1>Bridge</h1>${prose('It opened.', 9)}`, (n) => `/s${n}/a-1/amp?x=${n}`],
  [
    'copies of an article on cookies',
    () => `<h1>Cookie crumbs</h1>${prose('Why we use cookies.', 20)}`,
    (n) => `/crumbs?ref=${n}`,
  ],
])('%s are no junk', (_what, page, pathOf = undefined) => {
  expect([areJunk('article', page, pathOf), areJunk('product', page, pathOf)]).toEqual([false, false]);
});

const tagged = (n, title) => `<title>${title}</title><meta property="og:image" content="http://cdn.test/${n}.jpg">`;
test.each([
  ['note', 'differ in a long number', (n) => `<h1>Auction</h1><p>This lot was sold for 1250${n} euros.</p>`],
  ['note', 'differ in a date', (n) => `<h1>Council</h1><p>The meeting is on 2025-03-0${n + 1} at 18:30.</p>`],
  ['note', 'differ in a code', (n) => `<h1>Spare part</h1><p>It fits the pump AB-100${n}-X only.</p>`],
  [
    'variant',
    'differ in their picture',
    (n) => `${tagged(n, 'Plain shirt')}<h1>Plain shirt</h1><p>It is made of cotton.</p>`,
  ],
  [
    'shell',
    'show nothing without scripts',
    (n) => `${tagged(n, `Kettle ${n}`)}<div>Loading the shop, one moment</div>`,
  ],
  ['heading', 'say one word', () => '<h1>Announcements2025</h1>'],
])('pages of a %s spider that %s are no junk', (kind, _how, page) => {
  expect(areJunk(kind, page)).toBe(false);
});

test.each([
  ['note', (n) => `<h1>Pääsy estetty</h1><p>Pyyntösi estettiin. Viite 8f3a${n}c21e, kello 02:1${n}:07</p>`],
  ['note', (n) => `<h1>Hetkinen</h1><p>Please try again in 1000${n} seconds.</p>`],
  ['variant', (n) => `${tagged(n, `Shirt ${n}`)}<h1>Hoppá</h1><p>A keresett oldal nem létezik.</p>`],
  ['story', (n) => `${tagged(n, `Story ${n}`)}<p>Tilaa lehti ja lue koko juttu.</p>`],
  ['shell', (n) => `${tagged(n, `Kettle ${n}`)}<div>Tento web používá soubory cookie.</div>`],
  ['shell', () => `${tagged(0, 'Myytävänä')}<div>Tämä verkkotunnus on myytävänä</div>`],
  ['heading', () => '<h1>Sivua ei ole olemassa</h1>'],
  ['heading', () => '<h1>404</h1>'],
])('a wall is junk although the selectors of a %s spider find something on it (%#)', (kind, page) => {
  expect(areJunk(kind, page)).toBe(true);
});

test('a page is taken for a listing only if its links say something', () => {
  const listing = (label) =>
    read('heading', `<h1>Shop</h1>${[1, 2, 3].map((n) => `<a href="/${n}">${label(n)}</a>`).join('')}`).listing;
  expect([listing(() => 'more'), listing((n) => `Kettle ${n}`)]).toEqual([undefined, expect.any(String)]);
});

test('an article that is only its headline under a consent banner is junk', () => {
  const banner =
    '<div class="consent-modal"><h2>Ihre Privatsphäre</h2><p>Wir speichern Daten auf Ihrem Gerät.</p></div>';
  const page = (rest) => read('article', `<title>Some story</title><h1>Some story</h1>${rest}`).junk;
  expect([page(banner), page(banner + prose('It opened.', 3)), page('')]).toEqual([
    'it has only a headline and a banner',
    undefined,
    undefined,
  ]);
});
