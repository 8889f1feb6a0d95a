import { UserError } from '../model/user-error.js';
import { readList } from './read-list.js';

const LARGEST_MB = 32;

/** Names from a file, or from standard input for `-`: one a line, with `#` comments. */
export async function readNameList(file: string): Promise<string[]> {
  const label = file === '-' ? 'standard input' : file;
  const names = (await readList(file, LARGEST_MB, 'names'))
    .split(/[\r\n]+/)
    .map((line) => (line.split('#', 1)[0] ?? '').trim().replace(/^"(.*)"$/, '$1'))
    .filter((name) => name !== '');
  if (names.length === 0) throw new UserError(`${label} names no spider; list them one a line`);
  return names;
}
