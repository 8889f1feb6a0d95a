import { errorMessage } from '../../../errors/user-error.js';
import type { RunReport } from '../../../model/runs.js';
import type { Workspace } from '../../../model/workspace.js';
import type { Store } from '../../../store/store.js';
import { prune, retentionFromEnvironment } from '../../operate/prune.js';
import type { RunPlan } from '../plan/plan-run.js';

/** Sends the report and applies retention. Neither can fail the run. */
export async function afterRun(
  workspace: Workspace,
  store: Store,
  plan: RunPlan,
  report: RunReport,
  notice: (message: string) => void,
): Promise<void> {
  const { config, spiders } = plan.source.loaded;
  try {
    if (config.notify && plan.request.limit === undefined) {
      const { notifyOfRun } = await import('../../report/notify.js');
      const faults = await notifyOfRun(workspace, store, config.notify, spiders, report);
      for (const fault of faults) notice(`The report was not sent: ${fault}.`);
    }
  } catch (error) {
    notice(`The report was not sent: ${errorMessage(error)}.`);
  }
  try {
    prune(workspace, store, { ...retentionFromEnvironment(), project: plan.project, dryRun: false });
  } catch (error) {
    notice(`Old logs were not removed: ${errorMessage(error)}.`);
  }
}
