// Reads the head of an HTTP answer as leniently as a browser, and writes it as strictly as Node's parser wants it.
import { FetchError, failure } from './failure.js';

export interface MendedHead {
  readonly status: number;
  readonly text: string;
  readonly isChunked: boolean;
}

type Header = readonly [name: string, value: string];

// Up to four stray bytes may come first, such as a byte order mark.
const STATUS_LINE = /^.{0,4}?HTTP\/(\d(?:\.\d)?)[ \t]+([1-9]\d\d)(?!\d)/i;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const LENGTH = /^\+?0*(\d{1,30});?$/;

export function badAnswer(detail: string): FetchError {
  return new FetchError(failure('bad-response', detail));
}

/** Unlike `trim`, this keeps the byte A0, with which a UTF-8 character may end. */
function trimmed(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ' || text[end - 1] === '\t') end -= 1;
  return text.slice(0, end).replace(/^[ \t]+/, '');
}

/** Throws unless the line is one. */
export function readStatusLine(line: string): { readonly version: string; readonly status: number } {
  const [, version, status] = STATUS_LINE.exec(line) ?? [];
  if (status === undefined) throw badAnswer('the answer does not start like HTTP');
  return { version: Number(version) > 1 ? '1.1' : '1.0', status: Number(status) };
}

/** Folded lines are joined, and a line that names no header is dropped. */
function headersIn(lines: readonly string[]): Header[] {
  const unfolded = lines
    .join('\n')
    .replace(/\n[ \t]+|[\r\0]/g, ' ')
    .split('\n');
  const headers: Header[] = [];
  for (const line of unfolded) {
    const colon = line.indexOf(':');
    const name = line.slice(0, Math.max(colon, 0)).trim().toLowerCase();
    if (HEADER_NAME.test(name)) headers.push([name, trimmed(line.slice(colon + 1))]);
  }
  return headers;
}

function listIn(headers: readonly Header[], wanted: string): string[] {
  return headers
    .filter(([name]) => name === wanted)
    .flatMap(([, value]) => value.toLowerCase().split(',').map(trimmed));
}

/** Without a usable length, the body ends with the connection. */
function lengthIn(headers: readonly Header[]): Header[] {
  const lengths = new Set(listIn(headers, 'content-length').flatMap((value) => LENGTH.exec(value)?.[1] ?? []));
  if (lengths.size > 1) throw badAnswer('the answer gives different lengths for its body');
  return [...lengths].map((length) => ['content-length', length]);
}

/** `lines` are in Latin-1 and without their ends, the status line first. Throws for a head that could mean two things. */
export function mendHead([first = '', ...lines]: readonly string[]): MendedHead {
  const { version, status } = readStatusLine(first);
  const given = headersIn(lines);
  const codings = listIn(given, 'transfer-encoding');
  const isChunked = codings.includes('chunked') && status >= 200 && status !== 204 && status !== 304;
  const headers = given.filter(([name]) => name !== 'content-length' && name !== 'transfer-encoding');
  // Whether the page was compressed for good or for the journey, it is undone in the same way.
  for (const coding of codings) if (/gzip|deflate/.test(coding)) headers.push(['content-encoding', coding]);
  if (isChunked) headers.push(['transfer-encoding', 'chunked']);
  else headers.push(...lengthIn(given));
  const text = `HTTP/${version} ${status} \r\n${headers.map(([name, value]) => `${name}: ${value}\r\n`).join('')}\r\n`;
  return { status, text, isChunked };
}
