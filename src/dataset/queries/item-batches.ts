// Items as lines of JSON, a few at a time, so that memory stays flat and a server stays responsive.
import { createReadStream } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { parsedJson } from '../../text/parsed-json.js';
import { openForReading } from '../open-dataset.js';

export type ItemBatches = AsyncIterable<readonly string[]>;

const BATCH_CHARACTERS = 65_536;

export async function* itemsInFile(file: string): ItemBatches {
  const items = (lines: string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);
  let rest = '';
  try {
    for await (const chunk of createReadStream(file, 'utf8')) {
      const lines = (chunk as string).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      yield items(lines);
    }
  } catch (error) {
    throw explainStorageFault(error, file);
  }
  yield items([rest]);
}

/** No read stays open between batches, since a slow reader would keep a running crawl's log from being reused. */
export async function* itemsInDataset(folder: string, crawl: number): ItemBatches {
  const dataset = openForReading(folder);
  if (!dataset) return;
  try {
    const sql = 'SELECT page, json FROM items WHERE crawl = ? AND page > ? ORDER BY page, id';
    const following = dataset.prepare<[number, number], [number, string]>(sql).raw();
    for (let lastPage = 0; ; await breathe()) {
      const batch: string[] = [];
      let size = 0;
      for (const [page, json] of following.iterate(crawl, lastPage)) {
        if (size > BATCH_CHARACTERS && page !== lastPage) break;
        batch.push(json);
        size += json.length;
        lastPage = page;
      }
      if (batch.length === 0) return;
      yield batch;
    }
  } finally {
    dataset.close();
  }
}

/** Null for a line that is no JSON object, such as the half that a killed command left. */
export function parseItem(line: string): Record<string, unknown> | null {
  return line.startsWith('{') ? (parsedJson<Record<string, unknown>>(line) ?? null) : null;
}
