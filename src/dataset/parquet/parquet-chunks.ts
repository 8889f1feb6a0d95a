import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { parseExactly } from '../exact-json.js';
import type { ItemBatches } from '../queries/item-batches.js';
import { columnCount, type Fields, settled, widened } from './column-types.js';
import { cellOf, schemaOf } from './columns.js';

/** One row group is in memory at a time, and it ends at whichever of these comes first. */
const GROUP_CHARACTERS = 2_000_000;
const GROUP_CELLS = 500_000;

const MAX_FIELDS = 1000;
/** The JSON column for the fields past that number. */
const OTHER_FIELDS = '_other_fields';

type Item = Record<string, unknown>;

async function* parsed(batches: ItemBatches): AsyncGenerator<[item: Item, characters: number]> {
  for await (const lines of batches) for (const line of lines) yield [parseExactly(line) as Item, line.length];
}

async function typesOf(batches: ItemBatches): Promise<{ fields: Fields; hasOthers: boolean }> {
  const fields: Fields = new Map();
  let hasOthers = false;
  for await (const [item] of parsed(batches)) {
    for (const [name, value] of Object.entries(item)) {
      const hasColumn = fields.has(name) || (fields.size < MAX_FIELDS && name !== OTHER_FIELDS && name !== '');
      if (hasColumn) fields.set(name, widened(fields.get(name) ?? 'null', value));
      else hasOthers = true;
    }
  }
  return { fields: new Map([...fields].map(([name, type]) => [name, settled(type)])), hasOthers };
}

function withOthersGathered(item: Item, fields: Fields): Item {
  const entries = Object.entries(item);
  const isOther = ([name]: [string, unknown]): boolean => name === OTHER_FIELDS || !fields.has(name);
  const others = entries.filter(isOther);
  if (others.length === 0) return item;
  return { ...Object.fromEntries(entries.filter((one) => !isOther(one))), [OTHER_FIELDS]: Object.fromEntries(others) };
}

/** The library would encode JSON itself, and round long integers. So it is handed text, and told the type last. */
const jsonAsText = (element: SchemaElement): SchemaElement =>
  element.converted_type === 'JSON' ? { ...element, converted_type: 'UTF8' } : element;

/**
 * The bytes of a Parquet file of the items, in bounded memory. `read` is called twice: once to find the type of each
 * column, and once for the rows. Without items, the file has the text columns `whenEmpty`, since Parquet needs one.
 */
export async function* parquetChunks(
  read: () => ItemBatches,
  whenEmpty: readonly string[] = ['url'],
): AsyncGenerator<Uint8Array> {
  const { fields, hasOthers } = await typesOf(read());
  if (hasOthers) fields.set(OTHER_FIELDS, 'json');
  if (fields.size === 0) for (const name of whenEmpty) fields.set(name, 'text');
  const row = { fields };
  const columns = [...fields].map(([name, type]) => ({ name, elements: schemaOf(name, type) }));
  const schema = [{ name: 'item', num_children: fields.size }, ...columns.flatMap(({ elements }) => elements)];
  const bytes = new ByteWriter();
  const file = new ParquetWriter({ writer: bytes, schema: schema.map(jsonAsText) });

  const written = (): Uint8Array => {
    const chunk = bytes.getBytes().slice();
    bytes.index = 0;
    return chunk;
  };
  const writeGroup = (rows: readonly Item[]): Promise<void> | void => {
    const columnData = columns.map(({ name, elements }) => ({
      name,
      data: rows.map((cells) => cells[name] ?? null),
      // Each group's least and greatest value stay in memory until the end, which long texts would fill.
      statistics: elements.every(({ type }) => type !== 'BYTE_ARRAY'),
    }));
    return file.write({ columnData, rowGroupSize: rows.length });
  };

  const maxRows = GROUP_CELLS / columnCount(row);
  let rows: Item[] = [];
  let size = 0;
  for await (const [item, characters] of parsed(read())) {
    rows.push(cellOf(row, hasOthers ? withOthersGathered(item, fields) : item) as Item);
    size += characters;
    if (size < GROUP_CHARACTERS && rows.length < maxRows) continue;
    await writeGroup(rows);
    [rows, size] = [[], 0];
    yield written();
  }
  if (rows.length > 0) await writeGroup(rows);
  file.schema = schema;
  await file.finish();
  yield written();
}
