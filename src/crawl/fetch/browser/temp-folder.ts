import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorCode } from '../../../errors/user-error.js';

const PREFIX = 'parallel-crawl-browser-';
const OWNER = new RegExp(`^${PREFIX}(\\d+)-`);

function isGone(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** A folder that will not go, such as another user's, is no reason to fail a crawl. */
export async function removeTempFolder(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}

/** A home for one browser's profile. A killed crawler cannot remove its own, so each start clears those of the dead. */
export async function makeTempFolder(): Promise<string> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const owner = OWNER.exec(name)?.[1];
    if (owner !== undefined && isGone(Number(owner))) await removeTempFolder(join(tmpdir(), name));
  }
  return mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`));
}
