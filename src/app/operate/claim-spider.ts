import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { UserError } from '../../errors/user-error.js';
import { tryLock } from '../../machine/file-lock.js';
import { supervisorFile } from '../../machine/processes/supervisor-files.js';
import { runtimeDir, type Workspace } from '../../model/workspace.js';
import { claimOn, NO_RUN, putClaim, releaseAllClaims } from '../../store/claim-records.js';
import type { Store } from '../../store/store.js';
import type { ClaimRow } from '../../store/tables.js';
import type { SpiderName } from '../../text/names.js';
import { SurvivorRecovery } from '../run/execute/survivor-recovery.js';

const TURN_POLL_MS = 50;

/** Has a spider's data to itself, as a run would. Runs go on meanwhile, and only this spider's job waits. */
export async function withSpiderClaimed<Result>(
  workspace: Workspace,
  store: Store,
  { project, spider }: SpiderName,
  work: () => Promise<Result>,
): Promise<Result> {
  const folder = runtimeDir(workspace);
  const supervisor = randomBytes(8).toString('hex');
  const rethrow = (error: unknown): never => {
    throw explainStorageFault(error, folder);
  };
  const recovery = new SurvivorRecovery(folder, (dead) => releaseAllClaims(store, dead), rethrow);
  const claimOrFindHolder = (): ClaimRow | undefined =>
    store.writeTransaction(() => {
      const holder = claimOn(store, project, spider);
      if (!holder) putClaim(store, { project, spider, run: NO_RUN, supervisor, holdsSlot: 0 });
      return holder;
    });

  let lock: ReturnType<typeof tryLock> = null;
  try {
    mkdirSync(folder, { recursive: true });
    // Others tell by this lock whether the claim's holder is alive.
    lock = tryLock(supervisorFile(folder, supervisor, 'lock'));
    for (let holder = claimOrFindHolder(); holder; holder = claimOrFindHolder()) {
      if (!recovery.isAlive(holder.supervisor)) await recovery.settled();
      else if (holder.run === NO_RUN) await sleep(TURN_POLL_MS);
      else throw new UserError(`run ${holder.run} is crawling it now; wait for that crawl, or cancel it first`);
    }
    return await work().finally(() => releaseAllClaims(store, supervisor));
  } catch (error) {
    return rethrow(error);
  } finally {
    lock?.release();
  }
}
