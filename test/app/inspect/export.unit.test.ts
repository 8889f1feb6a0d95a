import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { exportToFile } from '../../../src/app/inspect/export-file.js';
import { distinctItems } from '../../../src/dataset/queries/distinct-items.js';
import { publishedFiles } from '../../../src/dataset/queries/published-files.js';
import { scratch } from '../../support/scratch.js';

const linesOf = (items) => items.map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
const sourceOf = (items) => ({
  async *read() {
    for (const line of linesOf(items)) yield [line];
  },
});

async function exported(source, layout) {
  const file = `${scratch()}/out`;
  const result = await exportToFile([source], layout, file);
  return { ...result, text: readFileSync(file, 'utf8') };
}

test('CSV has every column, runs no formula, and keeps numbers', async () => {
  const items = [
    { scraped_at: 't', a: '=1+1', url: 'u' },
    { a: ' @x', '+b': -5, constructor: ['é', 'x\n"y"'] },
    '{"a":12345678901234567890}',
  ];
  const { text } = await exported(sourceOf(items), { format: 'csv' });
  expect(text).toMatch(/^\ufeffurl,.*\r\n/);
  expect(parse(text, { bom: true })).toEqual([
    ['url', 'a', "'+b", 'constructor', 'scraped_at'],
    ['u', "'=1+1", '', '', 't'],
    ['', "' @x", '-5', JSON.stringify(items[1].constructor), ''],
    ['', '12345678901234567890', '', '', ''],
  ]);
});

test('CSV cuts a cell that a spreadsheet cannot hold, and says so', async () => {
  const { text, warnings } = await exported(sourceOf([{ a: 'x'.repeat(40_000) }]), {
    format: 'csv',
    fields: ['a', 'typo'],
  });
  expect(parse(text)[1][0]).toHaveLength(32_767);
  expect(warnings).toEqual([expect.stringContaining('1 cell cut'), expect.stringContaining('"typo"')]);
});

test('raw CSV cuts and escapes nothing', async () => {
  const item = { '=a': `=${'x'.repeat(40_000)}`, b: '\t"y",\r\n' };
  const { text, warnings } = await exported(sourceOf([item]), { format: 'csv', raw: true });
  expect([parse(text, { columns: true }), warnings]).toEqual([[item], []]);
});

test.each([[[]], [[{ a: 1 }, { b: [2] }]]])('JSON is one list: %j', async (items) => {
  expect(JSON.parse((await exported(sourceOf(items), { format: 'json' })).text)).toEqual(items);
});

test('an export that fails leaves the old file alone', async () => {
  const folder = scratch({ out: 'old' });
  const broken = { read: () => distinctItems(folder, [`${folder}/absent`]) };
  await expect(exportToFile([sourceOf([{}]), broken], { format: 'jsonl' }, `${folder}/out`)).rejects.toThrow(
    'does not exist',
  );
  expect([readdirSync(folder), readFileSync(`${folder}/out`, 'utf8')]).toEqual([['out'], 'old']);
});

test("all published crawls give each URL's newest items once", async () => {
  const newest = [
    { url: 'a', v: 2 },
    { url: 'a', v: 3 },
    { note: 'n', scraped_at: '2' },
  ];
  const folder = scratch({
    '2025-01-01/crawl_230000.jsonl': linesOf([{ url: 'a', v: 1 }, { url: 'b' }, { note: 'n', scraped_at: '1' }]).join(
      '\r\n',
    ),
    '2025-01-02/crawl_010000.jsonl': linesOf(newest).join('\n'),
    'held/crawl-3.jsonl': '{"url":"held"}',
  });
  const { text } = await exported({ read: () => distinctItems(folder, publishedFiles(folder)) }, { format: 'json' });
  expect(JSON.parse(text)).toEqual([...newest, { url: 'b' }]);
});
