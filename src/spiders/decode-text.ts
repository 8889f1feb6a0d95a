import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { UserError } from '../model/user-error.js';

const BOM_BYTES = 3;

/** The text of a file that a user saved: UTF-8, or UTF-16 with its byte order mark. `label` names it in errors. */
export function decodeText(bytes: Buffer, label: string): string {
  const text = decodeBuffer(bytes, { defaultEncoding: 'utf-8', maxBytes: BOM_BYTES });
  if (text.includes('\0') || (text.includes('\ufffd') && !isUtf8(bytes))) {
    throw new UserError(`${label}: not UTF-8 text; save it as UTF-8`);
  }
  return text;
}
