// latest.jsonl is a copy of the newest published file, so that neither editing one nor pruning the other harms both.
import { randomUUID } from 'node:crypto';
import { constants, copyFileSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { copyFile, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { flush } from './flush.js';

const AHEAD = '.latest-ahead-';

/** Makes the copy first, for a caller that publishes under a lock. It is removed unless `work` uses it. */
export async function withCopyAhead<Result>(
  folder: string,
  file: string,
  work: (copy: string) => Result,
): Promise<Result> {
  const copy = join(folder, AHEAD + randomUUID());
  try {
    await copyFile(file, copy, constants.COPYFILE_FICLONE);
    const handle = await open(copy, 'r');
    await handle.sync().finally(() => handle.close());
  } catch {
    // Another process may have published the file meanwhile. Any other fault comes up again in `replaceLatest`.
    await rm(copy, { force: true });
  }
  try {
    return work(copy);
  } finally {
    await rm(copy, { force: true });
  }
}

/** `ahead` is a copy of `file` from `withCopyAhead`. */
export function replaceLatest(folder: string, file: string, ahead?: string): void {
  const copy = ahead !== undefined && existsSync(ahead) ? ahead : join(folder, '.latest.part');
  if (copy !== ahead) {
    copyFileSync(file, copy, constants.COPYFILE_FICLONE);
    flush(copy);
  }
  renameSync(copy, join(folder, 'latest.jsonl'));
  // What a killed process had copied ahead.
  for (const name of readdirSync(folder)) if (name.startsWith(AHEAD)) rmSync(join(folder, name), { force: true });
}
