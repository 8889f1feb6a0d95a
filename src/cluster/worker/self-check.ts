import { randomBytes, randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorMessage } from '../../errors/user-error.js';
import type { LocalLauncherOptions } from '../../fleet/local-launcher.js';
import { requireFilesForJob } from '../../machine/resources/process-limits.js';
import { MB } from '../../model/units.js';

/** Random, since a file system may compress zeros to nothing. */
const SAMPLE = randomBytes(MB / 4);

/** Why no job could write its files in these folders, or null. `bytes` is the room that it needs beyond a sample. */
export function fileFault(folders: readonly string[], bytes: number): string | null {
  for (const folder of folders) {
    try {
      requireFilesForJob();
      tryWriting(folder, bytes);
    } catch (error) {
      return errorMessage(explainStorageFault(Object.assign(error as Error, { path: folder }), folder));
    }
  }
  return null;
}

/** Why no job could start, such as a limit on processes, or null. Node is tried, because it needs threads too. */
export async function spawnFault({
  keeper,
  cwd,
  env,
}: Pick<LocalLauncherOptions, 'keeper' | 'cwd' | 'env'>): Promise<string | null> {
  try {
    const child = keeper.spawn({ file: process.execPath, args: ['-e', '0'], cwd, env, converses: false });
    for (const output of child.outputs) output?.resume();
    const { exitCode, signal, startError } = await child.ended;
    if (exitCode === 0) return null;
    const why = startError ?? signal ?? `exit code ${exitCode}`;
    return `it cannot start a process in ${cwd} (${why}); check that folder, free memory and ulimit -u`;
  } catch (error) {
    return errorMessage(explainStorageFault(error, cwd));
  }
}

function tryWriting(folder: string, bytes: number): void {
  const file = join(folder, `self-check-${randomUUID()}`);
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(file, SAMPLE);
    const { blocks, bavail, bsize } = statfsSync(folder);
    // A file system without a fixed size reports no blocks at all.
    if (blocks > 0 && bavail * bsize < bytes) throw Object.assign(new Error('too little room'), { code: 'ENOSPC' });
  } finally {
    rmSync(file, { force: true });
  }
}
