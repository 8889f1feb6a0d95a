import { isUtf8 } from 'node:buffer';
import { UserError } from '../errors/user-error.js';

const ENCODING_BY_BOM: Readonly<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };
const WORKBOOK = /\.(?:xls[xmb]?|ods|numbers)$/i;

/** The text of a file that a user saved: UTF-8, or UTF-16 with its byte order mark. `label` names it in errors. */
export function decodeText(bytes: Buffer, label: string): string {
  if (WORKBOOK.test(label)) throw new UserError(`${label}: is a workbook; save its sheet as CSV`);
  const text = new TextDecoder(ENCODING_BY_BOM[bytes.toString('hex', 0, 2)]).decode(bytes);
  if (text.includes('\0') || (text.includes('\ufffd') && !isUtf8(bytes))) {
    const place = text.includes('\0') ? 'it holds NUL characters' : `see line ${lineAt(text, text.indexOf('\ufffd'))}`;
    throw new UserError(`${label}: not UTF-8 text (${place}); save it as UTF-8`);
  }
  return text;
}

/** The number of the line that holds the character at `offset`. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}
