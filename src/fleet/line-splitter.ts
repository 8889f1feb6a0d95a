import { MB } from '../model/units.js';

const NEWLINE = 0x0a;
const LINE_END = Buffer.from('\n');

/** A longer line is passed on in pieces, so that one endless line cannot fill our memory. */
const LONGEST_LINE_BYTES = MB;

/** Regroups a stream's chunks so that each ends with a line break. */
export class LineSplitter {
  #pieces: Buffer[] = [];
  #pendingBytes = 0;

  /** The lines that this chunk completes, or null. */
  take(chunk: Buffer): Buffer | null {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    const lines = end > 0 ? this.#release(chunk.subarray(0, end)) : null;
    if (end < chunk.length) {
      this.#pieces.push(chunk.subarray(end));
      this.#pendingBytes += chunk.length - end;
    }
    return lines ?? (this.#pendingBytes > LONGEST_LINE_BYTES ? this.flush() : null);
  }

  /** The unfinished last line, finished. */
  flush(): Buffer | null {
    return this.#pendingBytes > 0 ? this.#release(LINE_END) : null;
  }

  #release(tail: Buffer): Buffer {
    const lines = this.#pendingBytes === 0 ? tail : Buffer.concat([...this.#pieces, tail]);
    this.#pieces = [];
    this.#pendingBytes = 0;
    return lines;
  }
}
