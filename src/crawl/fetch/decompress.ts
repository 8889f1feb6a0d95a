import zlib from 'node:zlib';
import { errorCode } from '../../errors/user-error.js';
import { FetchError, failure } from './failure.js';
import { type Limits, tooLarge } from './limits.js';
import { hasZlibHeader, inflateSloppy, isGzip } from './sloppy-deflate.js';

export const ACCEPT_ENCODING: string = 'gzip, deflate, br';

const MAX_LAYERS = 3;
/** A stream that fails may have expanded this much more than it gave up. */
const READ_AHEAD_BYTES = 1024 * 1024;
const GZIP = { whole: zlib.gunzipSync, stream: zlib.createGunzip };
const BROTLI = { whole: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress };
const DEFLATE = { whole: zlib.inflateSync, stream: zlib.createInflate };
const BARE_DEFLATE = { whole: zlib.inflateRawSync, stream: zlib.createInflateRaw };

/** Outermost first. Words that name no compression, such as `identity` or a misplaced charset, are passed over. */
function layersOf(contentEncoding: string): string[] {
  const layers = contentEncoding.toLowerCase().match(/\b(gzip|deflate|br|zstd|compress)\b/g) ?? [];
  if (layers.length > MAX_LAYERS || layers.some((layer) => layer === 'zstd' || layer === 'compress')) {
    throw new FetchError(
      failure('bad-response', `the body came as "${contentEncoding}", which was not asked for`, false),
    );
  }
  return layers.reverse();
}

function codecFor(layer: string, data: Buffer): typeof GZIP | typeof BROTLI {
  if (layer === 'br') return BROTLI;
  // Servers mix up gzip and deflate, and disagree on whether deflate has zlib's header.
  if (hasZlibHeader(data)) return DEFLATE;
  return layer === 'gzip' || isGzip(data) ? GZIP : BARE_DEFLATE;
}

function damaged(layer: string): FetchError {
  return new FetchError(failure('bad-response', `the ${layer} body is damaged or cut short`));
}

function isTooLarge(error: unknown): boolean {
  return errorCode(error) === 'ERR_BUFFER_TOO_LARGE';
}

function expand(layer: string, data: Buffer, maxBytes: number): Buffer {
  try {
    return codecFor(layer, data).whole(data, { maxOutputLength: maxBytes });
  } catch (error) {
    if (isTooLarge(error)) throw error;
    return inflateSloppy(data, maxBytes);
  }
}

/** Synchronous, which costs less CPU than a stream and lets only one bomb swell at a time. */
export function decompress(wire: Buffer, contentEncoding: string, limits: Limits): Buffer {
  return layersOf(contentEncoding).reduce((data, layer) => {
    try {
      return data.length === 0 ? data : expand(layer, data, limits.maxBytes);
    } catch (error) {
      throw isTooLarge(error) ? new FetchError(tooLarge(limits)) : damaged(layer);
    }
  }, wire);
}

async function expandStart(layer: string, data: Buffer, length: number, isCut: boolean): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  // A flush, unlike an end, gives up all that can be read without asking for the stream's last bytes.
  const flush = layer === 'br' ? zlib.constants.BROTLI_OPERATION_FLUSH : zlib.constants.Z_SYNC_FLUSH;
  const stream = codecFor(layer, data).stream(isCut ? { finishFlush: flush } : {});
  try {
    for await (const chunk of stream.end(data)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= length) break;
    }
  } catch {
    try {
      return inflateSloppy(data, length + READ_AHEAD_BYTES);
    } catch {
      throw damaged(layer);
    }
  }
  return Buffer.concat(chunks, Math.min(size, length));
}

/** The first `length` bytes of a body, of which only the first `length` may have been read. */
export async function decompressStart(wire: Buffer, contentEncoding: string, length: number): Promise<Buffer> {
  let data = wire;
  for (const layer of layersOf(contentEncoding)) {
    if (data.length > 0) data = await expandStart(layer, data, length, data.length >= length);
  }
  return data.subarray(0, length);
}
