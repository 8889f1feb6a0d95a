import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sitemapLinks } from '../../src/crawl/sources/sitemap-links.js';
import { sitemapSince } from '../../src/crawl/sources/sitemap-settings.js';
import { templateRequests } from '../../src/crawl/sources/template-urls.js';

const A = 'https://a.example/a?x=1&y=2';
const escaped = A.replace('&', '&amp;');

async function read(body, since = null) {
  const reader = { visitForSitemapEntry: () => ({ callback: 'item', follow: false }) };
  const lines = [];
  for await (const found of sitemapLinks({ url: 'https://a.example/map', body: Buffer.from(body) }, reader, since)) {
    if (found.fault) lines.push(`fault: ${found.fault}`);
    else lines.push(...found.sitemaps.map((url) => `sitemap: ${url}`), ...found.links.map(({ url }) => url));
  }
  return lines;
}

test.each(
  Object.entries({
    'a BOM and blank lines first': `\ufeff\r\n<?xml version="1.0"?>\r\n<urlset><url><loc>\r\n ${escaped}\r\n</loc></url></urlset>`,
    'a bare ampersand': `<urlset><url><loc>${A}</loc></url></urlset>`,
    CDATA: `<urlset><url><loc><![CDATA[${A}]]></loc></url></urlset>`,
    'a prefix': `<s:urlset xmlns:s="x"><s:url><s:loc>${escaped}</s:loc></s:url></s:urlset>`,
    'images and alternates': `<urlset><url><image:image><image:loc>/i.png</image:loc></image:image><xhtml:link href="/de"/><loc>${escaped}</loc></url></urlset>`,
    'a cut end': `<urlset><url><loc>${escaped}</loc></url><url><loc>https://a.example/ha`,
    'plain text': `${A}\r\n\r\n`,
    gzip: gzipSync(`<urlset><url><loc>${escaped}</loc></url></urlset>`),
    'bare URLs': `<urlset><url>${escaped}</url></urlset>`,
    capitals: `<URLSET><URL><LOC>${escaped}</LOC></URL></URLSET>`,
    'an ampersand escaped twice': `<urlset><url><loc><![CDATA[${escaped}]]></loc></url></urlset>`,
    'no scheme': `<urlset><url><loc>${escaped.replace('https://', '')}</loc></url></urlset>`,
    "a script's warning first": `<br />\n<b>Warning</b>: x\n<?xml version="1.0"?><urlset><url><loc>${escaped}</loc></url></urlset>`,
    'UTF-16': Buffer.from(`\ufeff<urlset><url><loc>${escaped}</loc></url></urlset>`, 'utf16le'),
    'a comment after its gzip': Buffer.concat([gzipSync(`${A}\n`), Buffer.from('<!-- cached -->')]),
    'gzip without a trailer': gzipSync(`${A}\n`).subarray(0, -8),
    'only a guid': `<rss><channel><item><guid>${escaped}</guid></item><item><guid isPermaLink="false">https://a.example/?p=1</guid></item></channel></rss>`,
    'a link after its guid': `<rss><channel><item><guid>https://a.example/?p=1</guid><link>${escaped}</link></item></channel></rss>`,
    "Atom's link in RSS": `<rss><channel><item><atom:link href="${escaped}"/></item></channel></rss>`,
    "FeedBurner's original": `<rss><channel><item><link>https://b.example/1</link><feedburner:origLink>${escaped}</feedburner:origLink></item></channel></rss>`,
    'RSS 1.0': `<rdf:RDF><channel><link>/home</link></channel><image><url>https://a.example/logo</url></image><item rdf:about="${escaped}"/></rdf:RDF>`,
    'xml:base': `<feed xml:base="https://a.example/x/y/"><entry xml:base="../"><link type="audio/mpeg" href="a.mp3"/><link href="../a?x=1&amp;y=2"/></entry></feed>`,
    'JSON Feed': JSON.stringify({
      version: 'https://jsonfeed.org/version/1.1',
      items: [{ id: '1', url: A }, { id: '2' }],
    }),
    RSS: `<rss><channel><link>/home</link><image><url>/logo</url></image><item><link>${escaped}</link></item></channel></rss>`,
    Atom: `<feed><link href="/home"/><entry><link rel="edit" href="/edit"/><link href="${escaped}"/></entry></feed>`,
  }),
)('reads a sitemap with %s', async (_name, body) => {
  expect(await read(body)).toEqual([A]);
});

test('takes the sitemaps that a robots.txt names', async () => {
  expect(await read('User-agent: *\nSITEMAP: https://a.example/s.xml')).toEqual(['sitemap: https://a.example/s.xml']);
});

test.each(
  Object.entries({
    'a urlset': '<urlset><url><loc>https://a.example/sitemap-1.xml</loc></url></urlset>',
    'an index without loc': '<sitemapindex><sitemap> https://a.example/sitemap-1.xml </sitemap></sitemapindex>',
    'an index of loc alone': '<sitemapindex><loc>/sitemap-1.xml</loc></sitemapindex>',
    'an index of bare lines': '<sitemapindex>\nhttps://a.example/sitemap-1.xml</sitemapindex>',
    'a list': 'https://a.example/sitemap-1.xml',
    'a relative line of robots.txt': 'User-agent: *\rSitemap: /sitemap-1.xml # ours',
  }),
)('finds a child sitemap in %s', async (_name, body) => {
  expect(await read(body)).toEqual(['sitemap: https://a.example/sitemap-1.xml']);
});

test('a page about sitemaps is a page, and a declared character set is heeded', async () => {
  const body = '<?xml version="1.0" encoding="ISO-8859-1"?><urlset><url><loc>/sitemap/é</loc></url></urlset>';
  expect(await read(Buffer.from(body, 'latin1'))).toEqual(['https://a.example/sitemap/%C3%A9']);
});

test.each([
  ['<news:news><news:publication_date>2025-04-01T10:00:00Z</news:publication_date></news:news>', 0],
  ['<lastmod>2025-05-03</lastmod><news:news><news:publication_date>2025-04-01</news:publication_date></news:news>', 1],
  ['<video:video><video:publication_date>2020-01-01</video:publication_date></video:video>', 1],
  ['<dc:date>2025-05-01 23:30:00</dc:date>', 0],
  ['<published>2025-04-01T10:00Z</published>', 0],
  ['<pubDate>Tue, 01 Apr 2025 10:00:00 CEST</pubDate>', 0],
  ['<lastmod>20250401</lastmod>', 0],
  ['<lastmod>2025-04</lastmod>', 0],
  ['<lastmod>2025-05</lastmod>', 1],
  ['<lastmod>01/06/2025</lastmod>', 1],
  ['<lastmod>1970-01-01T01:00:00Z</lastmod>', 1],
])('since 2 May 2025, an entry with %s gives %i pages', async (date, count) => {
  const body = `<urlset><url><loc>/a</loc>${date}</url></urlset>`;
  expect(await read(body, Date.parse('2025-05-02'))).toEqual(Array(count).fill('https://a.example/a'));
});

test.each([
  ['{"items": []}', /no whole JSON Feed/],
  ['<!doctype html><html>', /begins with <html>/],
  ['', /it is empty/],
  ['Not found', /lists no URL/],
  [`<urlset>${'<a>'.repeat(100_000)}`, /nests over/],
  [gzipSync('<urlset></urlset>').subarray(0, 20), /damaged/],
])('says why a body is no sitemap (%#)', async (body, fault) => {
  expect(await read(body)).toEqual([expect.stringMatching(fault)]);
});

test('SITEMAP_SINCE drops old entries, and keeps those without a readable date', async () => {
  const dates = ['2025-05-01', '2025-05-02', '2025-05-01T23:00:00-05:00', '', 'recently', '0'];
  const body = `<urlset>${dates.map((date, n) => `<url><loc>/${n}</loc><lastmod>${date}</lastmod></url>`).join('')}</urlset>`;
  const since = sitemapSince('30d', Date.parse('2025-06-01T15:00:00Z'));
  expect(since).toBe(sitemapSince('2025-05-02', 0));
  expect(await read(body, since)).toEqual([1, 2, 3, 4, 5].map((n) => `https://a.example/${n}`));
});

test.each([
  ['{a}{b}', { a: { type: 'list', values: ['x', 7] }, b: { type: 'range', from: 1, to: 6, step: 4 } }, 'x1 x5 71 75'],
  [
    '{n:03d}{{n}}',
    { n: { type: 'range', from: 10, to: 9, step: -1 }, unused: { type: 'range', from: 1, to: 5 } },
    '010{n} 009{n}',
  ],
  ['{d}', { d: { type: 'date', from: '2024-02-28', to: '2024-03-01' } }, '2024-02-28 2024-02-29 2024-03-01'],
  [
    '{d}',
    { d: { type: 'date', from: '2025-01-05', to: '2025-02-09', step_days: 30, format: '%y/%b/%-d/%j' } },
    '25/Jan/5/005 25/Feb/4/035',
  ],
])('expands the template %s', (template, vars, expected) => {
  const urls = templateRequests({ template, vars });
  expect(Array.from({ length: urls.length }, (_, index) => urls.at(index).url).join(' ')).toBe(expected);
});
