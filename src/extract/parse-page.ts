import { MIMEType } from 'node:util';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer/sniffer';
import { type Markup, parseMarkup } from '../markup/parse-markup.js';
import type { FetchedPage } from './page-reader.js';

export interface ParsedPage extends Markup {
  readonly url: string;
  readonly encoding: string;
}

// As far as Scrapy looks for a <meta charset>.
const SNIFFED_BYTES = 4096;
const UNINFORMATIVE_TYPE = /^(?:application\/octet-stream|\*\/\*|unknown\/unknown)$/;

function mediaType(contentType: string | undefined): MIMEType | null {
  try {
    // A repeated header arrives joined by commas.
    return new MIMEType(contentType?.split(',')[0] ?? '');
  } catch {
    return null;
  }
}

function syntaxOf(type: MIMEType | null, body: Buffer): 'html' | 'xml' | null {
  if (type && !UNINFORMATIVE_TYPE.test(type.essence)) {
    if (/^(?:text\/html|application\/(?:vnd\.wap\.)?xhtml\+xml)$/.test(type.essence)) return 'html';
    return /[/+]xml$/.test(type.essence) ? 'xml' : null;
  }
  const start = body.toString('utf8', 0, SNIFFED_BYTES).trimStart();
  if (!start.startsWith('<')) return null;
  return start.startsWith('<?xml') && !/<html/i.test(start) ? 'xml' : 'html';
}

/** The sniffer is slow, and reads on after a <meta> has answered it. */
function bytesToSniff(body: Buffer): number {
  const start = body.toString('latin1', 0, SNIFFED_BYTES).toLowerCase();
  return start.indexOf('>', start.lastIndexOf('charset')) + 1 || SNIFFED_BYTES;
}

/** Null for a page that is neither HTML nor XML. */
export function parsePage({ url, contentType, body }: FetchedPage): ParsedPage | null {
  const type = mediaType(contentType);
  const syntax = syntaxOf(type, body);
  if (!syntax) return null;
  const encoding = getEncoding(body, {
    transportLayerEncodingLabel: type?.params.get('charset') ?? undefined,
    defaultEncoding: 'utf-8',
    maxBytes: bytesToSniff(body),
  });
  const source = new TextDecoder(encoding).decode(body).replaceAll('\0', '');
  return { ...parseMarkup(source, syntax === 'xml'), url, encoding };
}
