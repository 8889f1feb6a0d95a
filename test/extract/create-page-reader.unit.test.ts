import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createPageReader } from '../../src/extract/create-page-reader.js';
import { field, read, SITE } from './reading.js';

const FIXTURES = join(import.meta.dirname, '../fixtures/scrapai');
const fixture = (path) => JSON.parse(readFileSync(join(FIXTURES, path), 'utf8'));
const served = (url) => ({
  url,
  contentType: 'text/html',
  body: readFileSync(join(FIXTURES, 'site', new URL(url).pathname)),
});
const HEADING = { extract: { heading: { css: 'h1::text' } } };

describe("ScrapAI's worked cases", () => {
  test('every field of every product', async () => {
    const reader = await createPageReader(fixture('spiders/shop_rules.json'));
    for (const { url, ...fields } of fixture('expected/shop_rules.json').items) {
      expect(reader.read(served(url), reader.visitForStartUrl(url)).items).toEqual([fields]);
    }
  });

  test("a row's fields reach the item of the page that it links to", async () => {
    const definition = fixture('spiders/rank_iterate.json');
    const reader = await createPageReader(definition);
    const [start] = definition.start_urls;
    const listing = reader.read(served(start), reader.visitForStartUrl(start));
    const items = listing.links.map(({ url, visit }) => ({ url, ...reader.read(served(url), visit).items[0] }));
    expect(listing.items).toEqual([]);
    expect(items).toEqual(fixture('expected/rank_iterate.json').items);
  });
});

describe('rules', () => {
  test('the first rule by priority owns a link, and each URL comes once', async () => {
    const rules = [{}, { allow: ['/item'], callback: 'item', follow: false, priority: 1 }];
    const { links } = await read(
      { rules, callbacks: { item: HEADING } },
      '<a href=/a></a><a href=/item#x></a><a href=/item>',
    );
    expect(links).toEqual([
      { url: `${SITE}/item`, visit: { callback: 'item', follow: false } },
      { url: `${SITE}/a`, visit: { callback: null, follow: true } },
    ]);
  });

  test('a page that is not to be followed gives no links', async () => {
    const reader = await createPageReader({ name: 'test', rules: [{}] });
    const page = { url: SITE, contentType: 'text/html', body: Buffer.from('<a href=/a>') };
    expect(reader.read(page, { callback: null, follow: false }).links).toEqual([]);
  });

  test('a start URL is extracted if a rule with a callback matches it, or there are no rules', async () => {
    const sections = [{ match: ['/'] }, { match: ['/item'], deny: ['print'], ...HEADING }];
    const reader = await createPageReader({ name: 'test', sections });
    const callbacks = ['/', '/item', '/item?print'].map((path) => reader.visitForStartUrl(SITE + path).callback);
    expect(callbacks).toEqual([null, 'parse_section_2', null]);
    expect((await createPageReader({ name: 'test' })).visitForStartUrl(SITE).callback).toBe('parse_article');
  });

  test('a sitemap entry goes to the first rule that allows it, unless any rule denies it', async () => {
    const sections = [{ deny: ['print'] }, { match: ['/item'], ...HEADING }, { match: ['/news'] }];
    const reader = await createPageReader({ name: 'test', sections, settings: { USE_SITEMAP: true } });
    expect(['/item', '/news', '/item?print', '/other'].map((path) => reader.visitForSitemapEntry(SITE + path))).toEqual(
      [{ callback: 'parse_section_2', follow: false }, { callback: 'parse_article', follow: false }, null, null],
    );
  });

  test('an IPv6 link keeps its brackets', async () => {
    expect((await read({ rules: [{}] }, '<a href="http://[::1]/x">')).links[0].url).toBe('http://[::1]/x');
  });
});

describe('kinds of page', () => {
  test.each([
    ['application/xhtml+xml', '<h1>a</h1>', 1],
    ['TEXT/HTML; charset="utf-8", text/html', '<h1>a</h1>', 1],
    ['application/rss+xml', '<rss><h1>a</h1></rss>', 1],
    ['', '\ufeff <!doctype html><h1>a</h1>', 1],
    ['text/html', '', 1],
    ['', '%PDF-1.7 <h1>', 0],
    ['application/json', '{"a":"<h1>"}', 0],
    ['image/png', '<h1>a</h1>', 0],
  ])('%j with %j gives %i items', async (contentType, markup, count) => {
    expect((await read({ sections: [HEADING] }, markup, { contentType })).items.length).toBe(count);
  });

  test('a quoted charset is obeyed', async () => {
    const page = { contentType: 'text/html; charset="windows-1252"' };
    expect(await field({ css: 'p::text' }, Buffer.from('<p>\x80', 'latin1'), page)).toBe('€');
  });

  test('a title that is never closed does not hide the page', async () => {
    expect(await field({ css: 'h1::text' }, '<title>T<h1>a</h1>')).toBe('a');
  });
});

describe('directives', () => {
  test.each([
    [{ css: 'div', to_text: true }, 'a b c'],
    [{ css: 'div, b', to_text: true }, 'a b c'],
    [{ xpath: '//b/text()', to_text: true }, 'b'],
    [{ css: 'div::attr(id)', to_text: true }, 'x'],
    [{ css: 'absent', to_text: true }, null],
    [{ css: 'absent', get_all: true }, []],
    [{ css: 'b' }, '<b>b</b>'],
    [{ css: 'div', to_markdown: true }, 'a **b**'],
    [{ xpath: 'count(//div)', processors: [{ type: 'cast', to: 'float' }] }, 2],
  ])('%j gives %j', async (directive, expected) => {
    expect(await field(directive, '<div id=x> a <b>b</b></div><div>c</div>')).toEqual(expected);
  });

  test('Markdown keeps headings and tables, and no scripts', async () => {
    const markup = '<main><h2>T</h2><script>x()</script><table><tr><th>a<th>b<tr><td>1|<td>2</table></main>';
    expect(await field({ css: 'main', to_markdown: true }, markup)).toBe(
      '## T\n\n| a | b |\n| --- | --- |\n| 1\\| | 2 |',
    );
  });

  test('lists nest', async () => {
    const cells = { type: 'nested_list', selector: 'td', extract: { text: { css: '::text' } } };
    const rows = await field(
      { type: 'nested_list', selector: 'tr', extract: { cells } },
      '<table><tr><td>a<td>b<tr></table>',
    );
    expect(rows).toEqual([{ cells: [{ text: 'a' }, { text: 'b' }] }, { cells: [] }]);
  });
});
