import { errorMessage } from '../../../errors/user-error.js';
import type { Workspace } from '../../../model/workspace.js';
import type { Store } from '../../../store/store.js';
import { prune, retentionFromEnvironment } from '../../operate/prune.js';
import type { RunPlan } from '../plan/plan-run.js';

/** Applies retention, which cannot fail the run. */
export function afterRun(workspace: Workspace, store: Store, plan: RunPlan, notice: (message: string) => void): void {
  try {
    prune(workspace, store, { ...retentionFromEnvironment(), project: plan.project, dryRun: false });
  } catch (error) {
    notice(`Old logs were not removed: ${errorMessage(error)}.`);
  }
}
