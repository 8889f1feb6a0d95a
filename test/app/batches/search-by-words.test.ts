import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { searchPages } from '../../../src/app/batches/search-pages.js';
import { openSqlite } from '../../../src/machine/sqlite-driver.js';
import { pageStoreFile } from '../../../src/model/page-lists.js';
import { workspaceIn } from '../../support/databases.js';
import { scratch, writeFiles } from '../../support/scratch.js';

const published = (day: string, items: object[]) => ({
  [`data/news/paper/${day}/crawl_010101.jsonl`]: items
    .map((item) => JSON.stringify({ scraped_at: `${day}T01:00:00Z`, ...item }))
    .join('\n'),
});
const story = (name: string, content: string) => ({ url: `https://paper.example/${name}`, title: name, content });

function searchable(items: object[]) {
  const home = scratch({
    'projects/news/spiders/paper.json': { name: 'paper', start_urls: ['https://paper.example/'], tags: ['Daily'] },
    ...published('2020-01-01', items),
  });
  const { workspace, store } = workspaceIn(home);
  const titles = async (query: string, more = {}) =>
    (await searchPages(workspace, store, { query, limit: 10, ...more })).map(({ title }) => title);
  return { home, workspace, titles };
}

test('finds words, phrases and tags, with a title before the text', async () => {
  const { titles } = searchable([
    story('one', 'Rivers are not lakes, says the café owner.'),
    story('river', 'A long text on water.'),
    story('tokyo', '東京都の天気は晴れです'),
    { title: 'river without a URL' },
  ]);
  expect(await titles('river')).toEqual(['river', 'one']);
  expect(await titles('CAFE daily')).toEqual(['one']);
  expect(await titles('rivers NOT lakes')).toEqual(['one']);
  expect(await titles('"lakes not"')).toEqual([]);
  expect(await titles('water owner', { any: true })).toHaveLength(2);
  expect(await titles('天気')).toEqual(['tokyo']);
  expect(await titles('river', { tags: ['weekly'] })).toEqual([]);
  await expect(titles('river', { project: 'nwes' })).rejects.toThrow('did you mean news?');
});

test('nothing that is typed is syntax', async () => {
  const { titles } = searchable([story('one', 'Needle.')]);
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom(...'" * ^ : ( ) - + { } \0 \\ % NEAR( AND OR title:'.split(' '), ' '),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece), async (pieces) => {
      expect(await titles(`"needle" ${pieces.join('').replace(/[^\0-\u0dff]/gu, '')}`, { any: true })).toEqual(['one']);
    }),
    { seed: 1, numRuns: 60 },
  );
  expect(await titles('*')).toEqual([]);
});

test('follows what a spider publishes, and forgets it when its data is removed', async () => {
  const { home, titles } = searchable([story('one', 'First draft.'), story('two', 'Kept.')]);
  expect(await titles('draft')).toEqual(['one']);
  writeFiles(home, {
    ...published('2020-01-02', [story('one', 'Corrected.')]),
    ...published('2019-01-01', [story('one', 'Ancient.')]),
  });
  expect([await titles('draft ancient', { any: true }), await titles('corrected'), await titles('kept')]).toEqual([
    [],
    ['one'],
    ['two'],
  ]);
  rmSync(join(home, 'data/news/paper'), { recursive: true });
  expect(await titles('kept')).toEqual([]);
});

test("two searches index a large file once between them, and gather a page's scattered items", async () => {
  const filler = Array.from({ length: 300 }, (_, index) => story(`n${index}`, 'word '.repeat(1000)));
  const { workspace, titles } = searchable([story('list', 'Apples.'), ...filler, story('list', 'Pears.')]);
  expect(await Promise.all([titles('apples pears'), titles('apples pears')])).toEqual([['list'], ['list']]);
  const pages = openSqlite(pageStoreFile(workspace, 'news'));
  expect(pages.prepare(`SELECT text FROM pages WHERE title = 'list'`).pluck().all()).toEqual([
    'Apples.\n\nlist\n\nPears.',
  ]);
  pages.exec(`INSERT INTO page_words (page_words, rank) VALUES ('integrity-check', 1)`).close();
});

test('a store from a newer release is refused, untouched', async () => {
  const { workspace, titles } = searchable([story('one', 'Text.')]);
  await titles('text');
  const file = pageStoreFile(workspace, 'news');
  openSqlite(file).exec('PRAGMA user_version = 99').close();
  const before = readFileSync(file);
  await expect(titles('text')).rejects.toThrow('newer parallel-crawl');
  expect(readFileSync(file).equals(before)).toBe(true);
});
