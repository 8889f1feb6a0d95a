import { createReadStream } from 'node:fs';
import { explainStorageFault } from '../errors/storage-fault.js';
import { UserError } from '../errors/user-error.js';
import { MB } from '../model/units.js';
import { decodeText } from '../spiders/decode-text.js';

/** How messages name a list. */
export function labelOf(file: string): string {
  return file === '-' ? 'standard input' : file;
}

/** The text of a file that lists `what`, or of standard input for `-`. */
export async function readList(file: string, largestMb: number, what: string): Promise<string> {
  const label = labelOf(file);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      size += chunk.length;
      if (size > largestMb * MB)
        throw new UserError(`${label} is over ${largestMb} MB; is it really a list of ${what}?`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw explainStorageFault(error, label);
  }
  return decodeText(Buffer.concat(chunks), label);
}
