import { MIMEType } from 'node:util';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { type Markup, parseMarkup } from '../markup/parse-markup.js';
import { pageEncoding } from './page-encoding.js';
import type { FetchedPage } from './page-reader.js';

export interface ParsedPage extends Markup {
  readonly url: string;
  readonly encoding: string;
}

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

/** Null for a page that is neither HTML nor XML. */
export function parsePage({ url, contentType, body, defaultEncoding }: FetchedPage): ParsedPage | null {
  const type = mediaType(contentType);
  const syntax = syntaxOf(type, body);
  if (!syntax) return null;
  const encoding = pageEncoding(body, type?.params.get('charset'), defaultEncoding);
  const decoded = new TextDecoder(encoding).decode(body);
  // A search of the bytes is far quicker than one of a text that is stored with two bytes a character.
  const { root, errors } = parseMarkup(body.includes(0) ? decoded.replaceAll('\0', '') : decoded, syntax === 'xml');
  return { root, errors, url, encoding };
}
