import { closeSync, existsSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { type InflateRaw, inflateRawSync } from 'node:zlib';
import { errorCode } from '../../errors/user-error.js';
import { unpackRecord, type WarcRecord } from './warc-record.js';

const NAME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(\d{3})Z\.warc\.gz$/;
/** Around the deflated bytes of each record, as zlib writes them. */
const GZIP_HEAD = 10;
const GZIP_TAIL = 8;
const FIRST_WINDOW = 65_536;

export function archiveFolder(spiderFolder: string): string {
  return join(spiderFolder, 'archive');
}

export function warcName(begunAt: number): string {
  return `${new Date(begunAt).toJSON().replace(/[-:.]/g, '')}.warc.gz`;
}

export function begunAt(name: string): number {
  return Date.parse(name.replace(NAME, '$1-$2-$3T$4:$5:$6.$7Z'));
}

/** Oldest first. */
export function warcNames(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : []).filter((name) => NAME.test(name)).sort();
}

export function readBytes(file: string, position: number, length: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
  } finally {
    closeSync(descriptor);
  }
}

/** The record that begins here. It is `cut` if the file ends in its middle, as after a kill. */
export function recordAt(file: string, position: number): { record: WarcRecord; length: number } | 'cut' | 'damaged' {
  for (let window = FIRST_WINDOW; ; window *= 4) {
    const bytes = readBytes(file, position, window);
    try {
      // Only inflating a record tells where it ends.
      const inflated: unknown = inflateRawSync(bytes.subarray(GZIP_HEAD), { info: true });
      const length = GZIP_HEAD + (inflated as { engine: InflateRaw }).engine.bytesWritten + GZIP_TAIL;
      if (length <= bytes.length) return { record: unpackRecord(bytes.subarray(0, length)), length };
    } catch (error) {
      if (errorCode(error) !== 'Z_BUF_ERROR') return 'damaged';
    }
    if (bytes.length < window) return 'cut';
  }
}
