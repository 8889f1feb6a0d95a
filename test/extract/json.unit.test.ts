import fc from 'fast-check';
import { expect, test } from 'vitest';
import { threaded } from '../../src/extract/ajax/threads.js';
import { createPageReader } from '../../src/extract/create-page-reader.js';
import { nextInHeader } from '../../src/extract/json/paging.js';
import { parseAnswer } from '../../src/extract/json/parse-json.js';
import { compileJsonPath } from '../../src/text/json-path.js';
import { field, read, SITE } from './reading.js';

const parsed = (text) => parseAnswer({ body: Buffer.from(text), contentType: 'application/json' });
const readJson = (section, answer, { url = `${SITE}/api`, ...rest } = {}) =>
  read({ sections: [section], ...rest }, JSON.stringify(answer), { url, contentType: 'application/json' });
const namesOf = async (...given) => (await readJson(...given)).entries.map(({ name }) => name.replace(SITE, ''));
const title = { json_path: 'title' };

test('any object or list is read as JSON.parse reads it', () => {
  const isExact = (value) => !/(?<![\d.])\d{16}/.test(JSON.stringify(value));
  fc.assert(
    fc.property(fc.array(fc.jsonValue({ stringUnit: 'binary' })).filter(isExact), (value) => {
      expect(parsed(JSON.stringify(value))).toEqual(JSON.parse(JSON.stringify(value)));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  ['\ufeff{"a":1}\r\n', { a: 1 }],
  [Buffer.from('\ufeff{"a":"é"}', 'utf16le'), { a: 'é' }],
  [`)]}',\n[1]`, [1]],
  ['["two\nlines"]', ['two\nlines']],
  [
    '[1234567890123456789,-1234567890123456789,1700000000000000]',
    ['1234567890123456789', '-1234567890123456789', 17e14],
  ],
  ['[0.12345678901234567,"1234567890123456789"]', [0.12345678901234566, '1234567890123456789']],
])('sloppy JSON is read, and long ids keep their digits (%#)', (text, value) => expect(parsed(text)).toEqual(value));

test.each(
  [
    ['{"a":[1,2', 'it ends too early'],
    ['{"a":1}\n{"a":2}', 'more text follows'],
    ['{a:1}', 'is damaged'],
    ['<html>', 'is markup'],
    ['['.repeat(1e6), 'nested more than 200 deep'],
    [`[${'0,'.repeat(2e6)}0]`, 'more than 2,000,000 values'],
  ].map(([text, reason]) => ({ text, reason })),
)('an answer is refused if it $reason', ({ text, reason }) => {
  expect(() => parsed(text)).toThrow(reason);
});

test.each([
  ['a.0.wp:term', 'x'],
  ['a[0]."wp:term"', 'x'],
  ['a[?n > `1`].n', [2]],
  ['first-name', 'Ann'],
  ['@type', 'Post'],
  ['a.5.n', null],
  ['constructor', null],
])('the path %s gives %j', (path, value) => {
  const document = { a: [{ 'wp:term': 'x', n: 1 }, { n: 2 }], 'first-name': 'Ann', '@type': 'Post' };
  expect(compileJsonPath(path)(document)).toEqual(value);
});

test('a field of JSON can be text, markup to select from, or a list of rows', async () => {
  const extract = {
    title: { json_path: 'title.rendered', to_text: true },
    image: { json_path: 'body', css: 'img::attr(src)' },
    tags: {
      json_path: 'tags',
      type: 'nested_list',
      extract: { name: { json_path: 'n', processors: [{ type: 'lowercase' }] } },
    },
    missing: { json_path: 'no', get_all: true },
  };
  const post = { id: 1, title: { rendered: 'Tom &amp; <b>J</b>erry' }, body: '<img src=a.png>', tags: [{ n: 'A' }] };
  const { entries } = await readJson({ json: { items: 'data' }, extract }, { data: [post] });
  expect(entries[0].fields).toEqual({ title: 'Tom & Jerry', image: 'a.png', tags: [{ name: 'a' }], missing: [] });
});

test('JSON in a page is read from the first script that has the path', async () => {
  const page = `<script>{broken</script><script>{"@type":"Site"}</script><script><!-- {"offers":{"price":5}} --></script>
    <script>window["state"] = {"offers":{"price":7, "note": "};"}}; go();</script><p data-x='{"a":[1]}'>`;
  expect(await field({ css: 'script::text', json_path: 'offers.price' }, page)).toBe(5);
  expect(await field({ css: 'script', json_path: 'offers.price', get_all: true }, page)).toEqual([5, 7]);
  expect(await field({ css: 'p::attr(data-x)', json_path: 'a' }, page)).toEqual([1]);
  expect(await field({ css: 'script', json_path: 'nothing' }, page)).toBeNull();
});

test('an entry has the same name on whatever page it stands, and differs from those of other lists', async () => {
  const section = { extract: { title } };
  expect(await namesOf(section, [{ id: 7 }], { url: `${SITE}/api?type=a&page=3&per_page=5` })).toEqual([
    '/api?type=a#entry=7',
  ]);
  expect(await namesOf({ extract: { url: { json_path: 'to' } } }, [{ to: '/p?utm_source=x', id: 7 }])).toEqual([
    '/p#entry=7',
  ]);
  const settings = { DELTAFETCH_ENABLED: true };
  const [before, after] = await Promise.all(
    [1, 2].map((views) => namesOf(section, [{ title: 'a', views }], { settings })),
  );
  expect(after).toEqual(before);
});

test('entries that share an id or have none are all kept, and only a plain repeat is dropped', async () => {
  const list = [{ id: 1, title: 'a' }, { id: 1, title: 'b' }, { id: 1, title: 'a' }, { title: 'c' }, { title: 'c' }];
  const { entries } = await readJson({ extract: { title } }, list);
  expect(entries.map(({ fields }) => fields.title)).toEqual(['a', 'b', 'c', 'c']);
});

test('a followed URL is a further page, unless another section takes it', async () => {
  const sections = [
    { match: ['/api'], json: { follow: '[next, data[].link][]' } },
    { match: ['/post/'], extract: { title: { css: 'h1' } } },
  ];
  const { links, items } = await readJson(null, { next: '/more', data: [{ link: '/post/1' }] }, { sections });
  expect(links.map(({ visit }) => visit.callback)).toEqual(['parse_section_1', 'parse_section_2']);
  expect(items).toEqual([]);
});

test.each([
  ['<a?x=1,2>; rel="prev", <b>; title="x, <y>"; rel="next last"', 'b'],
  ['<b>;REL=next', 'b'],
  ['<b>; rel="next-archive"', undefined],
])('the Link header %s leads to %s', (header, next) => expect(nextInHeader(header)).toBe(next));

test('paging that always has new entries stops at a limit, which DEPTH_LIMIT lifts', async () => {
  const readAt = async (page, settings) => {
    const reader = await createPageReader({
      name: 'a',
      sections: [{ json: { items: 'data', follow: 'next' } }],
      settings,
    });
    const paging = { list: { url: SITE }, page, digest: null, idle: 0 };
    const body = Buffer.from('{"data":[{"id":1}],"next":"?again"}');
    return reader.read({ url: `${SITE}/`, body }, { callback: 'parse_section_1', follow: true, paging });
  };
  expect(await readAt(2000)).toMatchObject({ links: [], errors: [expect.stringContaining('set DEPTH_LIMIT')] });
  expect((await readAt(1999)).links).toHaveLength(1);
  expect((await readAt(2000, { DEPTH_LIMIT: 5000 })).links).toHaveLength(1);
});

test('an answer without the list says what it has, and one with an error fails', async () => {
  const section = { json: { items: 'data', follow: 'next' } };
  expect((await readJson(section, { posts: [], next: 2 })).errors).toEqual([
    expect.stringContaining('json.follow gives 2, which is no URL'),
    expect.stringContaining('whose keys are posts, next'),
  ]);
  await expect(readJson(section, { error: 'quota' })).rejects.toThrow('answered with an error: "quota"');
});

test('a thread keeps every reply once, whatever the parents are', () => {
  const walk = (rows, depth = 0) =>
    rows.flatMap((row) => [{ id: row.comment_id, depth }, ...walk(row.replies, depth + 1)]);
  fc.assert(
    fc.property(fc.array(fc.nat(12), { maxLength: 10 }), (parents) => {
      const rows = parents.map((parent_id, at) => ({ comment_id: at + 1, parent_id }));
      expect(
        walk(threaded(rows, {}))
          .map(({ id }) => id)
          .sort(),
      ).toEqual(rows.map((row) => row.comment_id).sort());
    }),
    { seed: 1 },
  );
  const chain = Array.from({ length: 5000 }, (_, at) => ({ comment_id: 5000 - at, parent_id: String(4999 - at) }));
  expect(Math.max(...walk(threaded(chain, {})).map(({ depth }) => depth))).toBe(50);
});
