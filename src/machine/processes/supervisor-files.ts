import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isLocked } from '../file-lock.js';

/** `lock` is held while it lives, `jobs` is its journal, and `reaping` is held by whoever cleans up after it. */
export function supervisorFile(folder: string, supervisor: string, kind: 'lock' | 'jobs' | 'reaping'): string {
  return join(folder, `supervisor-${supervisor}.${kind}`);
}

export function isSupervisorAlive(folder: string, supervisor: string): boolean {
  return isLocked(supervisorFile(folder, supervisor, 'lock'));
}

/** Supervisors that have a journal, dead or alive. */
export function journalledSupervisors(folder: string): string[] {
  return readdirSync(folder).flatMap((name) => /^supervisor-(\w+)\.jobs$/.exec(name)?.[1] ?? []);
}
