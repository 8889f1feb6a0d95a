import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { errorMessage } from '../../errors/user-error.js';
import { MB } from '../../model/units.js';
import { encodingNamed } from '../../text/encoding-name.js';
import { inflateSloppy, isGzip } from '../fetch/sloppy-deflate.js';
import { MAX_SITEMAP_BYTES } from './sitemap-settings.js';

const CHUNK_BYTES = 65_536;
const ENCODING_BY_START: Readonly<Record<string, string>> = {
  fffe: 'utf-16le',
  '3c00': 'utf-16le',
  feff: 'utf-16be',
  '003c': 'utf-16be',
};
const DOCUMENT_START = /<\?xml\s|<(?:urlset|sitemapindex|rss)[\s>]|<!doctype html|<html/i;

async function* slicesOf(bytes: Buffer): AsyncGenerator<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    yield bytes.subarray(start, start + CHUNK_BYTES);
    await nextLoopTurn();
  }
}

async function* gunzipped(body: Buffer): AsyncGenerator<Buffer> {
  let given = 0;
  try {
    for await (const chunk of createGunzip({ chunkSize: CHUNK_BYTES }).end(body)) {
      given += chunk.length;
      yield chunk;
    }
  } catch (error) {
    try {
      yield* slicesOf(inflateSloppy(body, MAX_SITEMAP_BYTES).subarray(given));
    } catch {
      throw new Error(`the sitemap's gzip data is damaged: ${errorMessage(error)}`);
    }
  }
}

function encodingOf(start: Buffer): string {
  const declared = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/.exec(start.toString('latin1', 0, 200))?.[1] ?? '';
  // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
  return (
    ENCODING_BY_START[start.toString('hex', 0, 2)] ?? ((!/^utf/i.test(declared) && encodingNamed(declared)) || 'utf-8')
  );
}

/** A sitemap's text, a piece at a time, without the warnings that a site's scripts printed before it. */
export async function* sitemapText(body: Buffer): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let bytes = 0;
  for await (const chunk of isGzip(body) ? gunzipped(body) : slicesOf(body)) {
    bytes += chunk.length;
    if (bytes > MAX_SITEMAP_BYTES) throw new Error(`the sitemap is over ${MAX_SITEMAP_BYTES / MB} MB`);
    const isFirst = decoder === undefined;
    decoder ??= new TextDecoder(encodingOf(chunk));
    const text = decoder.decode(chunk, { stream: true });
    const hasPreamble = isFirst && /^\s*(?:<(?:br|b|div|p|pre|font|script)[\s/>]|[^\s<{])/i.test(text);
    yield hasPreamble ? text.slice(Math.max(text.search(DOCUMENT_START), 0)) : text;
  }
}
