import { isSupervisorAlive } from '../machine/supervisor-files.js';
import { runtimeDir, type Workspace } from '../model/workspace.js';
import { closeRun, findRuns, runById } from '../store/run-records.js';
import type { Store } from '../store/store.js';

/** Puts on record, as interrupted, each run whose supervisor died. It signals no process and frees no spider. */
export function recordDeadRuns(workspace: Workspace, store: Store): void {
  for (const { id, supervisor } of findRuns(store, { status: 'running' })) {
    if (isSupervisorAlive(runtimeDir(workspace), supervisor)) continue;
    store.writeTransaction(() => {
      // It may have ended, or been resumed, since we looked.
      const run = runById(store, id);
      if (run?.status !== 'running' || run.supervisor !== supervisor) return;
      closeRun(store, run, { status: 'interrupted', exitStatus: null, endedAt: run.seenAt });
    });
  }
}
