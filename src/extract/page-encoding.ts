import { isAscii, isUtf8 } from 'node:buffer';
import { ResultType, Sniffer, type SnifferOptions } from 'encoding-sniffer/sniffer';
import { encodingNamed } from '../text/encoding-name.js';

// As far as Scrapy looks for a <meta charset>.
const SNIFFED_BYTES = 4096;
/** Only a byte order mark overrules the header. */
const LONGEST_MARK = 3;
/** Bytes beyond the first of each character. */
const LEAST_EVIDENCE = 20;
const META_OR_SKIPPED = /<!--.*?(?:-->|$)|<script\b.*?(?:<\/script|$)|(<meta\s[^<>]*>)/gis;

function sniff(bytes: Buffer, options: SnifferOptions): string | null {
  const sniffer = new Sniffer(options);
  sniffer.write(bytes);
  return sniffer.resultType === ResultType.DEFAULT ? null : sniffer.encoding;
}

/** The sniffer is slow, and reads on after a <meta> has answered it. */
function bytesToSniff(body: Buffer): number {
  const start = body.toString('latin1', 0, SNIFFED_BYTES).toLowerCase();
  return start.indexOf('>', start.lastIndexOf('charset')) + 1 || SNIFFED_BYTES;
}

/** Long scripts and styles push a <meta> far down, where browsers still heed it. */
function declaredLate(body: Buffer): string | null {
  for (const [, meta = ''] of body.toString('latin1').matchAll(META_OR_SKIPPED)) {
    const encoding = /charset/i.test(meta) ? sniff(Buffer.from(meta, 'latin1'), {}) : null;
    if (encoding !== null) return encoding;
  }
  return null;
}

/** A page that was converted to UTF-8 may keep its old <meta>. A few bytes of another set could be valid by chance. */
function isConverted(body: Buffer, declared: string): boolean {
  return !/^utf-/i.test(declared) && isUtf8(body) && body.length - body.toString().length >= LEAST_EVIDENCE;
}

/** `charset` is that of the Content-Type header, and `fallback` is for a page that declares none. */
export function pageEncoding(body: Buffer, charset: string | null | undefined, fallback?: string): string {
  const declared =
    (charset ? sniff(body, { transportLayerEncodingLabel: charset, maxBytes: LONGEST_MARK }) : null) ??
    sniff(body, { maxBytes: bytesToSniff(body) });
  if (declared !== null) return !charset && isConverted(body, declared) ? 'UTF-8' : declared;
  // Text in another character set is hardly ever valid UTF-8, unless it is all ASCII.
  if (isUtf8(body) && (fallback === undefined || !isAscii(body))) return 'UTF-8';
  return declaredLate(body) ?? encodingNamed(fallback ?? '') ?? 'UTF-8';
}
