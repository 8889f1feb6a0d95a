import { readdirSync, type Stats, statSync } from 'node:fs';
import { explainStorageFault } from '../errors/storage-fault.js';
import { errorCode } from '../errors/user-error.js';
import { VERSION } from '../model/version.js';

export interface DefinitionFile {
  readonly file: string;
  /** Changes when the file does, or the release that judges it. Null when that cannot be relied on. */
  readonly stamp: string | null;
}

export interface DefinitionFolder {
  readonly files: readonly DefinitionFile[];
  /** Files that look meant as definitions, but are not read. */
  readonly strays: readonly string[];
}

const HIDDEN_OR_BACKUP = /^[.#~]/;
const DEFINITION = /\.json$/i;
const STRAY = /\.(?:json\.txt|jsonc|json5|ya?ml)$/i;

export function stemOf(file: string): string {
  return file.replace(DEFINITION, '');
}

function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string | null {
  // A second write within one tick of the file system's clock would leave the times as they are.
  const tickMs = ctimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - ctimeMs) < tickMs ? null : `${VERSION} ${size} ${mtimeMs} ${ctimeMs} ${ino}`;
}

function examined(folder: string, file: string): DefinitionFile[] {
  try {
    const stats = statSync(`${folder}/${file}`);
    return stats.isFile() ? [{ file, stamp: stampOf(stats) }] : [];
  } catch {
    // Such as a link to nowhere: reading it will fail, and say why.
    return [{ file, stamp: null }];
  }
}

/** The entries of a folder, in order, without hidden ones and editors' backups. A missing folder is empty. */
export function visibleEntries(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((entry) => !HIDDEN_OR_BACKUP.test(entry))
      .sort();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw explainStorageFault(error, folder);
  }
}

export function scanDefinitionFolder(folder: string): DefinitionFolder {
  const entries = visibleEntries(folder);
  return {
    files: entries.filter((file) => DEFINITION.test(file)).flatMap((file) => examined(folder, file)),
    strays: entries.filter((file) => STRAY.test(file)),
  };
}
