import { codeUnitsOf } from './code-units.js';

const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;
const NEITHER = /[^\p{L}\p{N}]+/gu;
const UNKNOWN = 0;
const KEPT = 1;
const DROPPED = 2;
/** For each UTF-16 code that has been met. */
const kinds = new Uint8Array(0x10000);

function learnKind(code: number): number {
  kinds[code] = LETTER_OR_DIGIT.test(String.fromCharCode(code)) ? KEPT : DROPPED;
  return kinds[code];
}

/** The letters and digits of any script. On a long text, a pattern with Unicode classes takes ten times as long. */
export function lettersAndDigits(text: string): string {
  const { codes, bytes } = codeUnitsOf(text);
  let kept = 0;
  for (let at = 0, { length } = text; at < length; at++) {
    const code = codes[at] as number;
    const isHalfOfPair = (code & 0xf800) === 0xd800;
    if (isHalfOfPair) return text.replace(NEITHER, '');
    if ((kinds[code] === UNKNOWN ? learnKind(code) : kinds[code]) === KEPT) codes[kept++] = code;
  }
  return bytes.toString('utf16le', 0, kept * 2);
}

/** With one plain space for each run of white space. It leaves alone those that are one already, which is far quicker. */
export const singleSpaced = (text: string): string => text.replace(/\s\s+|[^\S ]/g, ' ');

/** Unicode lays out each script's digits from zero to nine in a row. */
export function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) as number;
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return String((code - first) % 10);
}
