import { constants, copyFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../errors/user-error.js';
import { flush } from './flush.js';

/** latest.jsonl is a copy, so that editing it or pruning the dated file never harms both. */
export async function replaceLatest(folder: string, file: string): Promise<void> {
  const copy = join(folder, '.latest.part');
  try {
    await copyFile(file, copy, constants.COPYFILE_FICLONE);
    await flush(copy);
    if ((await stat(copy)).size !== (await stat(file)).size) {
      throw new UserError(`the copy of ${file} is incomplete, so latest.jsonl stays as it was; check the disk`);
    }
    await rename(copy, join(folder, 'latest.jsonl'));
  } finally {
    await rm(copy, { force: true });
  }
  await flush(folder);
}
