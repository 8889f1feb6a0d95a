import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { parseExactly, stringifyExactly } from '../../dataset/exact-json.js';
import type { ItemBatches } from '../../dataset/queries/item-batches.js';
import type { ExportFormat } from '../../model/export-formats.js';
import { counted } from '../../text/wording.js';
import { CsvSheet, exactItem, MAX_CELL_LENGTH } from './csv-sheet.js';

/** Anything that can be exported. CSV and Parquet read it twice: once for the columns, and once for the rows. */
export interface ItemSource {
  read(): ItemBatches;
}

export interface ExportLayout {
  readonly format: ExportFormat;
  /** Only these fields, in this order. */
  readonly fields?: readonly string[];
  /** Between the cells of a CSV row. */
  readonly delimiter?: string;
  /** CSV with nothing cut or escaped. */
  readonly raw?: boolean;
  readonly gzip?: boolean;
}

export interface ExportResult {
  readonly items: number;
  readonly warnings: readonly string[];
}

/** Streams the items at the pace of `output`, and ends it. */
export async function writeExport(
  sources: readonly ItemSource[],
  layout: ExportLayout,
  output: Writable,
): Promise<ExportResult> {
  const { format, fields } = layout;
  const unseen = new Set(fields);
  const sheet = new CsvSheet(fields, layout.delimiter, layout.raw);
  let items = 0;

  const narrowed = (line: string): string => {
    // Parquet has a type for long integers, and the other formats make text of them.
    const item = format === 'parquet' ? (parseExactly(line) as Record<string, unknown>) : exactItem(line);
    for (const field of unseen) if (Object.hasOwn(item, field)) unseen.delete(field);
    const given = (field: string): unknown => (Object.hasOwn(item, field) ? item[field] : null);
    return stringifyExactly(Object.fromEntries(fields?.map((field) => [field, given(field)]) ?? []));
  };
  async function* batches(): ItemBatches {
    for (const source of sources) for await (const lines of source.read()) if (lines.length > 0) yield lines;
  }
  async function* text(): AsyncGenerator<string> {
    if (format === 'csv') yield await sheet.header(batches());
    for await (const batch of batches()) {
      const lines = fields ? batch.map(narrowed) : batch;
      if (format === 'csv') yield sheet.rows(lines);
      else if (format === 'jsonl') yield `${lines.join('\n')}\n`;
      else yield `${items === 0 ? '[' : ','}\n${lines.join(',\n')}`;
      items += lines.length;
    }
    if (format === 'json') yield items === 0 ? '[]\n' : '\n]\n';
  }
  async function* rows(): ItemBatches {
    items = 0;
    for await (const batch of batches()) {
      yield fields ? batch.map(narrowed) : batch;
      items += batch.length;
    }
  }
  async function* parquet(): AsyncGenerator<Uint8Array> {
    yield* (await import('../../dataset/parquet/parquet-chunks.js')).parquetChunks(rows, fields);
  }
  const chunks: AsyncIterable<string | Uint8Array> = format === 'parquet' ? parquet() : text();
  await (layout.gzip ? pipeline(chunks, createGzip(), output) : pipeline(chunks, output));

  const cut = `${counted(sheet.cutCells, 'cell')} cut to ${counted(MAX_CELL_LENGTH, 'character')}, a spreadsheet's limit; --raw keeps all`;
  const absent = items === 0 ? [] : [...unseen].map((field) => `no item has the field ${JSON.stringify(field)}`);
  return { items, warnings: [...(sheet.cutCells > 0 ? [cut] : []), ...absent] };
}
