// Files of JSON lines as other programs write them.

import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../errors/user-error.js';
import { MB } from '../../model/units.js';
import { draftFile } from './move-draft.js';

export const MAX_LINE_BYTES: number = 64 * MB;
const LINE_FEED = 0x0a;
const CHUNK_CHARACTERS = 65_536;
/** Strings are matched too, so that the same words inside one are passed over. */
const STRING_OR_NON_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/g;

/** The fault is in what the command wrote, so running it again would not help. */
export class BadItemsError extends UserError {}

export interface ItemLine {
  readonly text: string;
  readonly item: Record<string, unknown>;
}

/** Is shown each item that is written. */
export type ItemWatcher = (item: ItemLine['item']) => void;

/** Null stands for a line past the limit, of which no more is kept than that. */
async function* linesOf(file: string): AsyncGenerator<Buffer | null> {
  let pieces: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length;
      const wasTooLong = bytes > MAX_LINE_BYTES;
      bytes += end - start;
      if (bytes <= MAX_LINE_BYTES) pieces.push(chunk.subarray(start, end));
      else if (!wasTooLong) yield null;
      start = end;
      if (chunk[end - 1] !== LINE_FEED) continue;
      if (bytes <= MAX_LINE_BYTES) yield Buffer.concat(pieces);
      pieces = [];
      bytes = 0;
    }
  }
  if (bytes > 0 && bytes <= MAX_LINE_BYTES) yield Buffer.concat(pieces);
}

/** Python writes `NaN` and `Infinity`, which JSON lacks. They become null, and all else stays as it was written. */
function parsed(text: string): [json: string, value: unknown] {
  try {
    return [text, JSON.parse(text)];
  } catch {
    const json = text.replace(STRING_OR_NON_NUMBER, (found) => (found.startsWith('"') ? found : 'null'));
    return [json, JSON.parse(json)];
  }
}

/** A string says what is wrong with the line. Null is a blank one. */
function readLine(line: Buffer | null): ItemLine | string | null {
  if (line === null) return `is over ${MAX_LINE_BYTES / MB} MB long; write one item a line`;
  if (!isUtf8(line)) return 'is not UTF-8; write the items in that encoding';
  // A BOM and a carriage return both count as space.
  const text = line.toString().trim();
  if (text === '') return null;
  if (text.startsWith('[')) return 'begins a JSON array; write JSON lines, one object a line';
  try {
    const [json, item] = parsed(text);
    // Within a line, a bare carriage return is only ever space, but many readers would split there.
    if (typeof item === 'object' && item !== null)
      return { text: json.replaceAll('\r', ''), item: item as ItemLine['item'] };
  } catch {
    if (line.at(-1) !== LINE_FEED) return 'is cut short, or is not JSON; write one whole item a line';
  }
  return 'is not a JSON object; write one item a line';
}

export async function* itemsIn(file: string, faultyLines: 'refuse' | 'skip', afterLine = 0): AsyncGenerator<ItemLine> {
  let number = 0;
  for await (const line of linesOf(file)) {
    number += 1;
    const read = number > afterLine ? readLine(line) : null;
    if (typeof read === 'string' && faultyLines === 'refuse') throw new BadItemsError(`${file}:${number} ${read}`);
    if (read !== null && typeof read !== 'string') yield read;
  }
}

export async function writeLines(
  lines: AsyncIterable<ItemLine>,
  file: string,
  flags: 'w' | 'a',
  see?: ItemWatcher,
): Promise<number> {
  let count = 0;
  async function* chunks(): AsyncGenerator<string> {
    let chunk = '';
    for await (const { text, item } of lines) {
      see?.(item);
      count += 1;
      chunk += `${text}\n`;
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = '';
    }
    yield chunk;
  }
  await pipeline(chunks, createWriteStream(file, { flags, flush: true }));
  return count;
}

/**
 * Rewrites a file without a BOM or blank lines, and counts its items.
 * A file with anything else in it is refused, and stays as it is.
 */
export async function tidyItems(folder: string, file: string, see?: ItemWatcher): Promise<number> {
  const copy = draftFile(folder);
  await mkdir(dirname(copy), { recursive: true });
  try {
    const items = await writeLines(itemsIn(file, 'refuse'), copy, 'w', see);
    await rename(copy, file);
    return items;
  } finally {
    await rm(copy, { force: true });
  }
}

/** Appends and counts the whole items of `source` that `target` lacks. `scraped_at` does not tell items apart. */
export async function appendMissingItems(source: string, target: string, see?: ItemWatcher): Promise<number> {
  const digestOf = ({ item }: ItemLine): string =>
    createHash('sha256')
      .update(JSON.stringify({ ...item, scraped_at: undefined }))
      .digest('base64');
  const missing = new Set<string>();
  for await (const line of itemsIn(source, 'skip')) missing.add(digestOf(line));
  for await (const line of itemsIn(target, 'skip')) missing.delete(digestOf(line));
  async function* wanted(): AsyncGenerator<ItemLine> {
    for await (const line of itemsIn(source, 'skip')) if (missing.has(digestOf(line))) yield line;
  }
  return writeLines(wanted(), target, 'a', see);
}
