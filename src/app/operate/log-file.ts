import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorCode } from '../../errors/user-error.js';

const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * 1024;

export interface ByteRange {
  readonly from: number;
  readonly to: number;
}

export const WHOLE_LOG: ByteRange = { from: 0, to: Number.POSITIVE_INFINITY };

export interface LogPiece {
  readonly lines: string[];
  /** Where to read on from. */
  readonly offset: number;
}

/** A log that is missing, because it was pruned or is yet to be made, reads as empty. */
function withLog<Result>(file: string, missing: Result, read: (descriptor: number, size: number) => Result): Result {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    return read(descriptor, fstatSync(descriptor).size);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return missing;
    throw explainStorageFault(error, file);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function bytesAt(descriptor: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(end - start);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start));
}

/** Where the last `count` lines begin. */
export function offsetOfLastLines(file: string, count: number, { from, to }: ByteRange = WHOLE_LOG): number {
  return withLog(file, from, (descriptor, size) => {
    let breaksLeft = count + 1;
    for (let end = Math.min(size, to); end > from; end -= CHUNK_BYTES) {
      const start = Math.max(from, end - CHUNK_BYTES);
      const chunk = bytesAt(descriptor, start, end);
      for (let at = chunk.length - 1; at >= 0; at -= 1) {
        if (chunk[at] === NEWLINE && --breaksLeft === 0) return start + at + 1;
      }
    }
    return from;
  });
}

/** The first line from which one piece reaches the end. */
export function offsetOfLastPiece(file: string, { from, to }: ByteRange): number {
  return withLog(file, from, (descriptor, size) => {
    const end = Math.min(size, to);
    const start = end - CHUNK_BYTES;
    if (start <= from) return from;
    const firstBreak = bytesAt(descriptor, start - 1, end - 1).indexOf(NEWLINE);
    return start + Math.max(0, firstBreak);
  });
}

/** The next lines, a bounded amount at a time. A log that has been rotated is read from its start. */
export function readLogFrom(file: string, from: number, to: number = WHOLE_LOG.to): LogPiece {
  return withLog<LogPiece>(file, { lines: [], offset: from }, (descriptor, size) => {
    const start = from > size ? 0 : from;
    const chunk = bytesAt(descriptor, start, Math.max(start, Math.min(size, to, start + CHUNK_BYTES)));
    const end = chunk.lastIndexOf(NEWLINE) + 1 || (chunk.length === CHUNK_BYTES ? CHUNK_BYTES : 0);
    const text = chunk.toString('utf8', 0, end);
    return { lines: end === 0 ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/), offset: start + end };
  });
}
