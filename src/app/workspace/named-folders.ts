import { statSync } from 'node:fs';
import { join } from 'node:path';
import { visibleEntries } from '../../spiders/definition-folder.js';
import { isValidName } from '../../text/names.js';

/** The subfolders that could be projects or spiders, sorted. A missing folder has none. */
export function foldersIn(folder: string): string[] {
  return visibleEntries(folder).filter(
    (name) => isValidName(name) && statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory(),
  );
}
