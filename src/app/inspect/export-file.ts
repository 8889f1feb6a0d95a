import { createWriteStream, lstatSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { UserError } from '../../errors/user-error.js';
import { type ExportLayout, type ExportResult, type ItemSource, writeExport } from './write-export.js';

/** A file is replaced only by a whole export. A device or a pipe is written to as it is. */
export async function exportToFile(
  sources: readonly ItemSource[],
  layout: ExportLayout,
  path: string,
): Promise<ExportResult> {
  try {
    if (!statSync(dirname(path), { throwIfNoEntry: false })) {
      throw new UserError(`the folder ${dirname(path)} does not exist; create it, or correct --output`);
    }
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) return await writeExport(sources, layout, createWriteStream(path));
    const target = existing && lstatSync(path).isSymbolicLink() ? realpathSync(path) : path;
    const draft = `${target}.${process.pid}.part`;
    try {
      const result = await writeExport(sources, layout, createWriteStream(draft, { mode: existing?.mode }));
      renameSync(draft, target);
      return result;
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    throw explainStorageFault(error, path);
  }
}
