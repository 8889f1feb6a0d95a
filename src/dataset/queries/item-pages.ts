// A crawl's items from a position on, in either direction. Finding that position takes the same time in a crawl of any size.
import { createReadStream, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { setImmediate as breathe } from 'node:timers/promises';
import { explainStorageFault } from '../../errors/storage-fault.js';
import type { Dataset } from '../open-dataset.js';
import { readDataset } from './read-dataset.js';

/** A line, and the position past it in the direction of reading. */
export type PlacedLines = AsyncIterable<readonly [line: string, past: number]>;

/** A position lies between two lines, and 0 before the first. */
export interface ItemLines {
  after(position: number): PlacedLines;
  before(position: number): PlacedLines;
  /** Roughly, from 0 to 1. */
  shareBefore(position: number): number;
}

const LINE_FEED = 0x0a;
const CHUNK_BYTES = 65_536;
const ROWS_AT_ONCE = 200;

async function* linesAfter(file: string, start: number): PlacedLines {
  let pieces: Buffer[] = [];
  let position = start;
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
  const last = Buffer.concat(pieces);
  if (last.length > 0) yield [last.toString().trim(), position + last.length];
}

async function* linesBefore(file: string, position: number): PlacedLines {
  const handle = await open(file);
  try {
    let pieces: Buffer[] = [];
    for (let end = Math.min(position, (await handle.stat()).size); end > 0; end -= CHUNK_BYTES) {
      const start = Math.max(0, end - CHUNK_BYTES);
      let { buffer: chunk } = await handle.read(Buffer.alloc(end - start), 0, end - start, start);
      for (let feed = chunk.lastIndexOf(LINE_FEED); feed >= 0; feed = chunk.lastIndexOf(LINE_FEED)) {
        const line = Buffer.concat([chunk.subarray(feed + 1), ...pieces]);
        [pieces, chunk] = [[], chunk.subarray(0, feed)];
        if (line.length > 0) yield [line.toString().trim(), start + feed + 1];
      }
      pieces.unshift(chunk);
    }
    if (pieces.length > 0) yield [Buffer.concat(pieces).toString().trim(), 0];
  } finally {
    await handle.close();
  }
}

/** A position is a number of bytes. */
export function linesOfFile(file: string): ItemLines {
  async function* explained(lines: PlacedLines): PlacedLines {
    try {
      yield* lines;
    } catch (error) {
      throw explainStorageFault(error, file);
    }
  }
  return {
    after: (position) => explained(linesAfter(file, position)),
    before: (position) => explained(linesBefore(file, position)),
    shareBefore: (position) => Math.min(position / (statSync(file, { throwIfNoEntry: false })?.size || 1), 1),
  };
}

const PAGE = 'coalesce((SELECT page FROM items WHERE id = :position), 0)';
const ROWS_AFTER = `SELECT json, id FROM items WHERE crawl = :crawl AND (page, id) > (${PAGE}, :position)
  ORDER BY page, id LIMIT ${ROWS_AT_ONCE}`;
const ROWS_BEFORE = `SELECT json, coalesce((SELECT id FROM items WHERE crawl = :crawl AND (page, id) < (item.page, item.id)
    ORDER BY page DESC, id DESC LIMIT 1), 0)
  FROM items AS item WHERE crawl = :crawl AND (page, id) <= (${PAGE}, :position)
  ORDER BY page DESC, id DESC LIMIT ${ROWS_AT_ONCE}`;
const SHARE = `SELECT max(0, (${PAGE} - first + 1.0) / (last - first + 1)) FROM (SELECT
  (SELECT min(page) FROM items WHERE crawl = :crawl) AS first, (SELECT max(page) FROM items WHERE crawl = :crawl) AS last)`;

/** A position is the row of the item before it. The order is that of the file which the crawl would publish. */
export function linesOfDataset(folder: string, crawl: number): ItemLines {
  async function* rowsFrom(start: number, sql: string): PlacedLines {
    for (let position = start; ; await breathe()) {
      const read = (dataset: Dataset): unknown[] => dataset.prepare(sql).raw().all({ crawl, position });
      const rows = (readDataset(folder, read) ?? []) as [string, number][];
      yield* rows;
      const last = rows.at(ROWS_AT_ONCE - 1);
      if (!last) return;
      position = last[1];
    }
  }
  return {
    after: (position) => rowsFrom(position, ROWS_AFTER),
    before: (position) => rowsFrom(position, ROWS_BEFORE),
    shareBefore: (position) =>
      readDataset(folder, (dataset) => dataset.prepare<object, number>(SHARE).pluck().get({ crawl, position })) ?? 0,
  };
}
