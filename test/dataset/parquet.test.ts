import { writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { parquetChunks } from '../../src/dataset/parquet/parquet-chunks.js';
import { columnTypes, duckdb, parquetLines, testWithDuckdb } from '../support/duckdb.js';
import { scratch } from '../support/scratch.js';

async function* batchesOf(items) {
  for (const item of items) yield [typeof item === 'string' ? item : JSON.stringify(item)];
}

async function written(items, read = () => batchesOf(items)) {
  const file = `${scratch()}/items.parquet`;
  await writeFile(file, parquetChunks(read));
  return file;
}

const rowsOf = (file) => parquetLines(file).map((line) => JSON.parse(line));

testWithDuckdb('DuckDB reads real types, nested fields and text in any script', async () => {
  const full = {
    title: '東京 Привет مرحبا 😀 \u0000',
    stock: 3,
    price: 1.5,
    sold: false,
    day: '1969-12-31',
    tags: ['é', null],
    offer: { seller: { name: '李' }, sizes: [[1, 2], [], null] },
    reviews: [{ stars: 5, constructor: 'x' }, null, { stars: null, constructor: null }],
    local: '2025-03-01T00:30:00+02:00',
    impossible: '2025-02-30',
    never: null,
  };
  const file = await written([
    { ...full, at: '2025-03-01T10:00:00.123456Z' },
    { price: 2, tags: [] },
  ]);
  expect(columnTypes(file)).toEqual({
    title: 'VARCHAR',
    stock: 'BIGINT',
    price: 'DOUBLE',
    sold: 'BOOLEAN',
    day: 'DATE',
    tags: 'VARCHAR[]',
    offer: 'STRUCT(seller STRUCT("name" VARCHAR), sizes BIGINT[][])',
    reviews: 'STRUCT(stars BIGINT, constructor VARCHAR)[]',
    local: 'VARCHAR',
    impossible: 'VARCHAR',
    never: 'VARCHAR',
    at: 'TIMESTAMP WITH TIME ZONE',
  });
  const nulls = Object.fromEntries(Object.keys(full).map((name) => [name, null]));
  expect(rowsOf(file)).toEqual([
    { ...full, at: '2025-03-01 10:00:00.123456+00' },
    { ...nulls, price: 2, tags: [], at: null },
  ]);
});

testWithDuckdb('a type that changes, or a field that appears, after many row groups loses nothing', async () => {
  const usual = (n) => ({
    n,
    mixed: n,
    day: '2025-01-01',
    deep: { v: [n] },
    text: `${n}`.padEnd(2000, 'я'),
    late: null,
  });
  const last = { n: 0.5, mixed: '5', day: 'soon', deep: { v: [{ a: 1 }] }, text: '', late: true };
  const items = [...Array.from({ length: 2500 }, (_, n) => usual(n)), last];
  const file = await written(items.map(({ late, ...rest }) => (late ? { ...rest, late } : rest)));
  expect(duckdb(`FROM parquet_file_metadata('${file}')`)[0].num_row_groups).toBeGreaterThan(2);
  expect(columnTypes(file)).toMatchObject({ n: 'DOUBLE', mixed: 'JSON', day: 'VARCHAR', deep: 'STRUCT(v JSON[])' });
  expect(rowsOf(file)).toEqual(items);
});

testWithDuckdb('long integers keep every digit', async () => {
  const lines = [
    '{"id":9007199254740993,"huge":123456789012345678901234567890,"mixed":9007199254740993}',
    '{"id":1,"huge":1,"mixed":0.5}',
  ];
  const file = await written(lines);
  expect(columnTypes(file)).toEqual({ id: 'BIGINT', huge: 'JSON', mixed: 'JSON' });
  expect(parquetLines(file)).toEqual(lines);
});

testWithDuckdb('what no column can hold is kept as JSON', async () => {
  const keys = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`k${n}`, n]));
  const odd = { empty: {}, cased: { a: 1, A: 2 }, dictionary: keys(101), deep: [[[[[[[[[[1]]]]]]]]]] };
  const [{ _other_fields: others, ...columns }] = rowsOf(await written([{ '': 1, ...odd, ...keys(1000) }]));
  expect(others).toEqual({ '': 1, k996: 996, k997: 997, k998: 998, k999: 999 });
  expect(columns).toEqual({ ...odd, ...keys(996) });
});

testWithDuckdb('no items make a file without rows', async () => {
  expect(duckdb(`SELECT count(url) AS n FROM '${await written([])}'`)).toEqual([{ n: 0 }]);
});

test.each([{ a: 'x' }, { a: 1, b: 2 }])(
  'an item that arrives between the readings and does not fit is an error: %j',
  async (late) => {
    const readings = [[{ a: 1 }], [{ a: 1 }, late]];
    await expect(written([], () => batchesOf(readings.shift()))).rejects.toThrow('the items changed');
  },
);
