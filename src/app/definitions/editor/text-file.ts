import { readFileSync, statSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { explainStorageFault } from '../../../errors/storage-fault.js';
import { UserError } from '../../../errors/user-error.js';
import { decodeText } from '../../../spiders/decode-text.js';
import type { FileLocation } from '../locations.js';

/** A text is checked whenever typing pauses, and the server does nothing else meanwhile. */
export const MAX_EDITED_KB = 256;

export interface TextFile extends FileLocation {
  readonly bytes: Buffer;
  /** With LF for its line ends, as a browser's text field has them. */
  readonly text: string;
  /** Changes whenever it is written. */
  readonly stamp: string;
}

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function readTextFile({ path, label }: FileLocation): TextFile {
  try {
    const { size, mtimeNs, ino } = statSync(path, { bigint: true });
    if (size > MAX_EDITED_KB * 1024)
      throw new UserError(`${label}: larger than ${MAX_EDITED_KB} KB, the most that is edited here`);
    const bytes = readFileSync(path);
    return { path, label, bytes, text: withPlainLineEnds(decodeText(bytes, label)), stamp: `${ino} ${mtimeNs}` };
  } catch (error) {
    throw explainStorageFault(error, label);
  }
}

/** With the encoding and the byte order mark of the file, and the line ends that most of its lines have. */
function encodedLike({ bytes, label }: TextFile, text: string): Buffer {
  const ends = decodeText(bytes, label).match(/\r\n?|\n/g) ?? [];
  const end = ['\r\n', '\r'].find((kind) => 2 * ends.filter((each) => each === kind).length > ends.length) ?? '\n';
  const lines = text.replaceAll('\n', end);
  const mark = bytes.toString('hex', 0, 3);
  if (!/^(?:fffe|feff)/.test(mark)) return Buffer.from(mark === 'efbbbf' ? `\ufeff${lines}` : lines);
  const wide = Buffer.from(`\ufeff${lines}`, 'utf16le');
  return mark.startsWith('feff') ? wide.swap16() : wide;
}

/** False if the file is no longer as it was read. The library keeps its mode and owner, and writes through a link. */
export function replaceTextFile(file: TextFile, text: string): boolean {
  try {
    if (!readFileSync(file.path).equals(file.bytes)) return false;
    if (text !== file.text) writeFileAtomic.sync(file.path, encodedLike(file, text));
    return true;
  } catch (error) {
    throw explainStorageFault(error, file.label);
  }
}
