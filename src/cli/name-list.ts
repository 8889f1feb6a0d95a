import { createReadStream } from 'node:fs';
import { explainStorageFault } from '../model/storage-fault.js';
import { UserError } from '../model/user-error.js';
import { decodeText } from '../spiders/decode-text.js';

const LARGEST_BYTES = 32 * 2 ** 20;

/** Names from a file, or from standard input for `-`: one a line, with `#` comments. */
export async function readNameList(file: string): Promise<string[]> {
  const label = file === '-' ? 'standard input' : file;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      size += chunk.length;
      if (size > LARGEST_BYTES) throw new UserError(`${label} is over 32 MB; is it really a list of names?`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw explainStorageFault(error, label);
  }
  const names = decodeText(Buffer.concat(chunks), label)
    .split(/[\r\n]+/)
    .map((line) => (line.split('#', 1)[0] ?? '').trim().replace(/^"(.*)"$/, '$1'))
    .filter((name) => name !== '');
  if (names.length === 0) throw new UserError(`${label} names no spider; list them one a line`);
  return names;
}
