// Which process takes starts from the queue. The newest does, so that a restarted server's environment applies.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../../errors/user-error.js';
import { type FileLock, tryLock } from '../../../machine/file-lock.js';
import { isSupervisorAlive, supervisorFile } from '../../../machine/processes/supervisor-files.js';
import { runtimeDir, type Workspace } from '../../../model/workspace.js';

const nameFile = (workspace: Workspace): string => join(runtimeDir(workspace), 'queue-supervisor');

export function queueSupervisorOf(workspace: Workspace): string | null {
  return existsSync(nameFile(workspace)) ? readFileSync(nameFile(workspace), 'utf8') : null;
}

export function isQueueServed(workspace: Workspace): boolean {
  const name = queueSupervisorOf(workspace);
  return name !== null && isSupervisorAlive(runtimeDir(workspace), name);
}

export function becomeQueueSupervisor(workspace: Workspace): { name: string; lock: FileLock } {
  const folder = runtimeDir(workspace);
  const name = randomBytes(8).toString('hex');
  mkdirSync(folder, { recursive: true });
  const earlier = queueSupervisorOf(workspace);
  if (earlier && !isQueueServed(workspace)) rmSync(supervisorFile(folder, earlier, 'lock'), { force: true });
  const lock = tryLock(supervisorFile(folder, name, 'lock'));
  if (!lock) throw new UserError(`cannot lock files in ${folder}; keep the data folder on a local disk`);
  const draft = `${nameFile(workspace)}.${name}`;
  writeFileSync(draft, name);
  renameSync(draft, nameFile(workspace));
  return { name, lock };
}
