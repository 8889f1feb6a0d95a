import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The size of all the files below a folder, which may come and go meanwhile. */
export function bytesUnder(folder: string): number {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).reduce((sum, name) => {
    const found = lstatSync(join(folder, name), { throwIfNoEntry: false });
    return sum + (found?.isFile() ? found.size : 0);
  }, 0);
}
