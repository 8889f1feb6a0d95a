import type { ClientRequest } from 'node:http';
import { Readable } from 'node:stream';
import { badAnswer, mendHead, readStatusLine } from './answer-head.js';

export const MAX_HEAD_BYTES: number = 256 * 1024;

const LINE_FEED = 10;
const CHUNK_SIZE = /^[ \t]*(?:0x)?([\da-f]{1,16})[ \t]*(?:;|$)/i;
const LINE_END = Buffer.from('\r\n');
const LAST_CHUNK = Buffer.from('0\r\n\r\n');

type Part = 'head' | 'chunk-size' | 'chunk' | 'chunk-end' | 'trailers' | 'rest';

/** Rewrites the framing of one HTTP answer, which is its head and its chunks' sizes, and leaves the body's bytes alone. */
class AnswerMender {
  #part: Part = 'head';
  #line = '';
  #head: string[] = [];
  /** Bytes read of the head, or of the present line. */
  #held = 0;
  #chunkLeft = 0;

  /** What to hand on in place of these bytes. Throws for framing that is beyond repair. */
  read(bytes: Buffer): Buffer[] {
    const mended: Buffer[] = [];
    let at = 0;
    while (at < bytes.length && this.#part !== 'rest') {
      at = this.#part === 'chunk' ? this.#readChunk(bytes, at, mended) : this.#readLine(bytes, at, mended);
    }
    if (at < bytes.length) mended.push(bytes.subarray(at));
    return mended;
  }

  /** What to hand on when the connection has ended. */
  end(): Buffer[] {
    if (this.#part === 'head' && this.#head.length === 0 && this.#line.trim() !== '') readStatusLine(this.#line);
    return this.#part === 'trailers' ? [LAST_CHUNK] : [];
  }

  #readChunk(bytes: Buffer, at: number, mended: Buffer[]): number {
    const piece = bytes.subarray(at, at + this.#chunkLeft);
    mended.push(Buffer.from(`${piece.length.toString(16)}\r\n`), piece, LINE_END);
    this.#chunkLeft -= piece.length;
    if (this.#chunkLeft === 0) this.#part = 'chunk-end';
    return at + piece.length;
  }

  #readLine(bytes: Buffer, at: number, mended: Buffer[]): number {
    const end = bytes.indexOf(LINE_FEED, at) + 1 || bytes.length;
    this.#held += end - at;
    if (this.#held > MAX_HEAD_BYTES) throw badAnswer(`the answer has over ${MAX_HEAD_BYTES / 1024} KB of headers`);
    this.#line += bytes.toString('latin1', at, end);
    if (bytes[end - 1] !== LINE_FEED) return end;
    const line = this.#line.slice(0, this.#line.endsWith('\r\n') ? -2 : -1);
    this.#line = '';
    if (this.#part === 'head') this.#takeHeadLine(line, mended);
    else this.#takeBodyLine(line, mended);
    if (this.#part !== 'head') this.#held = 0;
    return end;
  }

  #takeHeadLine(line: string, mended: Buffer[]): void {
    if (this.#head.length === 0) {
      if (line.trim() === '') return;
      readStatusLine(line);
    }
    if (line !== '') return void this.#head.push(line);
    const { status, text, isChunked } = mendHead(this.#head.splice(0));
    mended.push(Buffer.from(text, 'latin1'));
    if (status >= 200 || status === 101) this.#part = isChunked ? 'chunk-size' : 'rest';
  }

  #takeBodyLine(line: string, mended: Buffer[]): void {
    if (this.#part === 'chunk-size') {
      this.#chunkLeft = Number.parseInt(CHUNK_SIZE.exec(line)?.[1] ?? '', 16);
      if (Number.isNaN(this.#chunkLeft)) throw badAnswer('a chunk of the body has no size');
      this.#part = this.#chunkLeft === 0 ? 'trailers' : 'chunk';
    } else if (this.#part === 'chunk-end') {
      if (line !== '') throw badAnswer('a chunk of the body is longer than its size');
      this.#part = 'chunk-size';
    } else if (line === '') {
      mended.push(LAST_CHUNK);
      this.#part = 'rest';
    }
  }
}

/**
 * Lets a request take the sloppy answers that browsers do. Even Node's lenient parser refuses many, and it has no
 * hook, so the bytes are mended as they enter the socket's stream.
 */
export function mendingAnswer(request: ClientRequest): ClientRequest {
  return request.once('socket', mendNextAnswer);
}

function mendNextAnswer(socket: Readable): void {
  const mender = new AnswerMender();
  const push = Readable.prototype.push.bind(socket);
  socket.push = (bytes: Buffer | null): boolean => {
    let pieces: Buffer[];
    try {
      pieces = bytes === null ? mender.end() : mender.read(bytes);
    } catch (error) {
      socket.destroy(error as Error);
      return false;
    }
    const wantsMore = pieces.length === 0 || push(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
    return bytes === null ? push(null) : wantsMore;
  };
}
