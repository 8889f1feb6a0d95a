// Compares two files of items by their URLs, for a command, which leaves no record of pages.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { parseItem } from '../../../dataset/queries/item-batches.js';
import { urlOf } from '../../../publish/profile/items-profiler.js';

/** The last few comparisons, so that paging does not read both files again. Each is the positions of some lines. */
const comparisons = new Map<string, Promise<number[]>>();
const KEPT_COMPARISONS = 4;

const LINE_FEED = 0x0a;

/** 53 bits that stand for a URL in a fraction of its memory. A hash of node:crypto takes longer than all the rest. */
function digestOf(url: string): number {
  let [low, high] = [0xdeadbeef, 0x41c6ce57];
  for (let at = 0; at < url.length; at += 1) {
    const code = url.charCodeAt(at);
    low = Math.imul(low ^ code, 0x9e3779b1);
    high = Math.imul(high ^ code, 0x5f356495);
    low ^= low >>> 15;
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** A chunk's worth at a time, each with the position of its line, since a wait for each line would double the time. */
async function* urlsIn(file: string, start = 0): AsyncGenerator<[url: string, position: number][]> {
  const placed = (line: string, position: number): [string, number][] => {
    const url = urlOf(parseItem(line.trim()) ?? {});
    return url === undefined ? [] : [[url, position]];
  };
  let pieces: Buffer[] = [];
  let position = start;
  for await (const chunk of createReadStream(file, { start }) as AsyncIterable<Buffer>) {
    pieces.push(chunk);
    if (!chunk.includes(LINE_FEED)) continue;
    const bytes = Buffer.concat(pieces);
    const urls: [string, number][] = [];
    let from = 0;
    for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, from)) {
      urls.push(...placed(bytes.toString('utf8', from, end), position + from));
      from = end + 1;
    }
    pieces = [bytes.subarray(from)];
    position += from;
    yield urls;
  }
  yield placed(Buffer.concat(pieces).toString(), position);
}

function isAmong(sorted: Float64Array, digest: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < digest) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === digest;
}

async function compare(earlier: string, later: string): Promise<number[]> {
  const digests: number[] = [];
  for await (const urls of urlsIn(later)) for (const [url] of urls) digests.push(digestOf(url));
  const kept = new Float64Array(digests).sort();
  const missing = new Map<number, number>();
  for await (const urls of urlsIn(earlier)) {
    for (const [url, position] of urls) {
      const digest = digestOf(url);
      if (!isAmong(kept, digest) && !missing.has(digest)) missing.set(digest, position);
    }
  }
  return [...missing.values()];
}

async function missingPositions(earlier: string, later: string): Promise<number[]> {
  const stats = await Promise.all([stat(earlier), stat(later)]);
  const key = JSON.stringify([earlier, later, stats.map(({ size, mtimeMs }) => [size, mtimeMs])]);
  const comparison = comparisons.get(key) ?? compare(earlier, later);
  comparisons.set(key, comparison);
  for (const old of [...comparisons.keys()].slice(0, -KEPT_COMPARISONS)) comparisons.delete(old);
  return comparison.catch((error) => {
    comparisons.delete(key);
    throw error;
  });
}

/** The URLs that have an item in `earlier` and none in `later`, each once. */
export async function missingUrls(
  earlier: string,
  later: string,
  offset: number,
  limit: number,
): Promise<{ total: number; urls: string[] }> {
  const positions = await missingPositions(earlier, later);
  const wanted = positions.slice(offset, offset + limit);
  const urls: string[] = [];
  while (urls.length < wanted.length) {
    const before = urls.length;
    for await (const batch of urlsIn(earlier, wanted[before])) {
      for (const [url, position] of batch) if (position === wanted[urls.length]) urls.push(url);
      break;
    }
    // The file has been replaced meanwhile.
    if (urls.length === before) break;
  }
  return { total: positions.length, urls };
}
