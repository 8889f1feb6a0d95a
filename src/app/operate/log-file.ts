import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorCode } from '../../errors/user-error.js';

const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * 1024;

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
export function offsetOfLastLines(file: string, count: number): number {
  return withLog(file, 0, (descriptor, size) => {
    let breaksLeft = count + 1;
    for (let end = size; end > 0; end -= CHUNK_BYTES) {
      const start = Math.max(0, end - CHUNK_BYTES);
      const chunk = bytesAt(descriptor, start, end);
      for (let at = chunk.length - 1; at >= 0; at -= 1) {
        if (chunk[at] === NEWLINE && --breaksLeft === 0) return start + at + 1;
      }
    }
    return 0;
  });
}

/** The next lines, a bounded amount at a time. A log that has been rotated is read from its start. */
export function readLogFrom(file: string, from: number): LogPiece {
  return withLog<LogPiece>(file, { lines: [], offset: from }, (descriptor, size) => {
    const start = from > size ? 0 : from;
    const chunk = bytesAt(descriptor, start, Math.min(size, start + CHUNK_BYTES));
    const end = chunk.lastIndexOf(NEWLINE) + 1 || (chunk.length === CHUNK_BYTES ? CHUNK_BYTES : 0);
    const text = chunk.toString('utf8', 0, end);
    return { lines: end === 0 ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/), offset: start + end };
  });
}
