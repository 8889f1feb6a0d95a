// A crawl's items from a position on. Finding that position takes the same time in a crawl of any size.
import { createReadStream } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { explainStorageFault } from '../../errors/storage-fault.js';
import type { Dataset } from '../open-dataset.js';
import { readDataset } from './read-dataset.js';

/** A line, and the position after it. */
export type PlacedLines = AsyncIterable<readonly [line: string, next: number]>;

const LINE_FEED = 0x0a;
const ROWS_AT_ONCE = 200;

/** A position is a number of bytes. */
export async function* linesOfFile(file: string, start: number): PlacedLines {
  let pieces: Buffer[] = [];
  let position = start;
  try {
    for await (const chunk of createReadStream(file, { start }) as AsyncIterable<Buffer>) {
      let from = 0;
      for (let end = chunk.indexOf(LINE_FEED) + 1; end > 0; end = chunk.indexOf(LINE_FEED, from) + 1) {
        const line = Buffer.concat([...pieces, chunk.subarray(from, end)]);
        [pieces, from] = [[], end];
        position += line.length;
        yield [line.toString().trim(), position];
      }
      pieces.push(chunk.subarray(from));
    }
  } catch (error) {
    throw explainStorageFault(error, file);
  }
  const last = Buffer.concat(pieces);
  if (last.length > 0) yield [last.toString().trim(), position + last.length];
}

/** A position is an item's row. The order is that of the file which the crawl would publish. */
export async function* linesOfDataset(folder: string, crawl: number, after: number): PlacedLines {
  const sql = `SELECT json, id FROM items WHERE crawl = :crawl
    AND (page, id) > (coalesce((SELECT page FROM items WHERE id = :position), 0), :position)
    ORDER BY page, id LIMIT ${ROWS_AT_ONCE}`;
  for (let position = after; ; await breathe()) {
    const read = (dataset: Dataset): unknown[] => dataset.prepare(sql).raw().all({ crawl, position });
    const rows = (readDataset(folder, read) ?? []) as [string, number][];
    yield* rows;
    const last = rows.at(ROWS_AT_ONCE - 1);
    if (!last) return;
    position = last[1];
  }
}
