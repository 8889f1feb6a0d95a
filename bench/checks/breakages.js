// Each breakage names the kinds of spider that it is tried on. `fault` is a breakage in the Scrapy spider's own code.
import { page } from './drill-site.js';

const replaced = (pattern, text) => (html) => html.replaceAll(pattern, text);
const answering = (title, text) => (_id, path) => ({
  body: page(title, `<main><h1>${title}</h1><p>${text.replace('PATH', path)}</p></main>`),
});
const forShare = (every, of, change) => (id, path) => (id % of < every ? change(id, path) : undefined);
const status = (code) => () => ({ status: code, body: '' });
const withField = (name, change) => (record, id) => ({ ...record, [name]: change(record[name], id) });
const misread = (text) => Buffer.from(text).toString('latin1');

const consent = answering(
  'Before you continue',
  'We and our 214 partners store and access information on your device, to measure and to personalise what you see. '.repeat(
    6,
  ),
);
const refusal = (id) =>
  answering(
    'Request blocked',
    `Your request was not served. Quote the reference 18.${id * 7919}.${Date.now()} to support.`,
  )(id);
const notFound = answering(
  'Page not found',
  'Sorry, there is nothing at PATH. Try the search, or go to the home page.',
);
const parked = page('sample.example', '<h1>This domain may be for sale</h1><a href="/lander?ad=1">Cheap flights</a>');

export const BREAKAGES = {
  'the price gets another class': { on: 'selectors incremental scrapy scrapai', html: replaced('"price"', '"amount"') },
  'a new theme empties three fields': {
    on: 'selectors incremental',
    html: replaced(/class="(price|author|body)"/g, ''),
  },
  'a third of the pages get a new template': {
    on: 'selectors',
    html: (html, id) => (id % 3 ? html : html.replace('"price"', '"x"')),
  },
  'the byline goes': { on: 'articles selectors', html: replaced(/<a rel="author".*?<\/a>/g, '') },
  'the date goes': { on: 'articles', html: replaced(/<time.*?<\/time>/g, '') },
  'prices become words': { on: 'selectors incremental output', record: withField('price', () => 'Sign in to see it') },
  'every price is zero': { on: 'selectors scrapy output', record: withField('price', () => '0.00') },
  'prices are in cents': { on: 'output', record: withField('price', (price) => String(Math.round(price * 100))) },
  "every title is the site's name": { on: 'selectors articles', record: withField('title', () => 'The Sample Site') },
  'titles are unfilled templates': { on: 'incremental', record: withField('title', () => '{{ page.title }}') },
  'title and price change places': {
    on: 'selectors output',
    record: (one) => ({ ...one, title: one.price, price: one.title }),
  },
  'dates become relative': { on: 'selectors output', record: withField('date', (_, id) => `${id % 20} hours ago`) },
  'every date is 1970': { on: 'output', record: withField('date', () => '1970-01-01') },
  'a paywall leaves the first paragraph': {
    on: 'articles selectors scrapy',
    record: withField('paragraphs', (all) => all.slice(0, 1)),
  },
  'the text is a placeholder': { on: 'incremental', record: withField('paragraphs', () => ['Loading, please wait']) },
  'markup gets into the text': { on: 'output', record: withField('title', (title) => `<span>${title}</span>`) },
  'text is decoded twice': { on: 'selectors articles scrapy', html: misread },
  'the charset is wrong': { on: 'incremental', html: (html) => Buffer.from(html, 'latin1') },
  'a consent wall': { on: 'articles selectors incremental scrapy', item: consent },
  'a consent wall on half of the pages': { on: 'articles', item: forShare(1, 2, consent) },
  'a redirect to a login page': {
    on: 'articles selectors',
    item: (id) => ({ status: 302, headers: { location: `/login?next=${id}` } }),
    any: (path) =>
      path.startsWith('/login') ? answering('Sign in', 'Members can read all of our pages.')() : undefined,
  },
  'a redirect to the home page': { on: 'incremental', item: () => ({ status: 301, headers: { location: '/' } }) },
  'a refusal with status 200': { on: 'articles selectors', item: refusal },
  'soft 404s on six pages in ten': { on: 'articles selectors scrapy', item: forShare(3, 5, notFound) },
  'a parking page': { on: 'articles selectors scrapai', any: () => ({ body: parked }) },
  'a maintenance page': { on: 'incremental', any: answering('Back soon', 'We are making some improvements.') },
  'pages are drawn by a script': {
    on: 'articles incremental',
    item: () => ({ body: page('App', '<div id="root"></div>') }),
  },
  'every page shows one product': {
    on: 'selectors output',
    record: () => ({
      title: 'On offer this week',
      price: '9.00',
      author: 'Writer Vale',
      date: '2026-01-01',
      paragraphs: ['The same text. '.repeat(120)],
    }),
  },
  'every page answers 403': { on: 'articles scrapy', item: status(403) },
  'a third of the pages answer 503': { on: 'selectors scrapy', item: forShare(1, 3, status(503)) },
  'half of the pages answer 500': { on: 'incremental', item: forShare(1, 2, status(500)) },
  'connections are reset': { on: 'articles', item: () => ({ reset: true }) },
  'every link is dead': { on: 'articles selectors', item: status(404) },
  'robots.txt forbids the pages': {
    on: 'articles',
    any: (path) =>
      path === '/robots.txt'
        ? { body: 'User-agent: *\nDisallow: /item/', headers: { 'content-type': 'text/plain' } }
        : undefined,
  },
  'the addresses change': { on: 'articles selectors scrapai', listing: replaced('/item/', '/p/') },
  'the listing is drawn by a script': { on: 'incremental', listing: () => page('Latest', '<div id="root"></div>') },
  'the pager goes': { on: 'selectors scrapy scrapai', listing: replaced(/<a class="next".*?<\/a>/g, '') },
  'a tenth of the items are left': { on: 'output scrapai', ids: (all) => all.slice(0, all.length / 10) },
  'every item comes twice': { on: 'output', ids: (all) => [...all, ...all] },
  'the site stops publishing': {
    on: 'articles incremental',
    isDrought: true,
    ids: (all) => all.filter((id) => id <= 54),
  },
  'a third of the callbacks raise': { on: 'scrapy scrapai', fault: 'callback' },
  'start() raises': { on: 'scrapy', fault: 'start' },
  'a pipeline raises': { on: 'scrapy', fault: 'pipeline' },
  'a pipeline drops most items': { on: 'scrapy', fault: 'drop' },
  'the spider closes itself as banned': { on: 'scrapy', fault: 'banned' },
  'a limit on pages cuts the crawl short': { on: 'scrapy', fault: 'limit' },
};
