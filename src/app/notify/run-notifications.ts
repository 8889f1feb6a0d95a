// What a run calls. The senders are loaded only when there may be something to send, which keeps a start quick.
import { errorMessage } from '../../errors/user-error.js';
import type { Notify } from '../../model/project.js';
import type { GivenOptions } from '../../model/run-options.js';
import type { RunReport } from '../../model/runs.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import type { RunPlan } from '../run/plan/plan-run.js';
import { isTrial } from '../run/plan/run-request.js';
import { ListingFailure } from '../run/record/listing-failure.js';
import type { AskedRun } from './notify-of-failed-start.js';
import { forgetToldFault } from './told-fault.js';

type Warn = (line: string) => void;

/** A trial or a batch tells nobody. */
function notifyOf(plan: RunPlan): Notify | undefined {
  return isTrial(plan) ? undefined : plan.source.loaded.config.notify;
}

/** Returns the function that tells of the run's end. It waits for no server, and nothing here fails the run. */
export async function announceRun(
  workspace: Workspace,
  store: Store,
  plan: RunPlan,
  id: string,
  warn: Warn,
): Promise<(report: RunReport) => Promise<void>> {
  const notify = notifyOf(plan);
  try {
    if (notify) {
      const { notifyOfRun } = await import('./notify-of-run.js');
      return notifyOfRun(workspace, store, { id, notify, spiders: plan.source.loaded.spiders }, warn);
    }
  } catch (error) {
    warn(`No notification can be sent: ${errorMessage(error)}.`);
  }
  return async () => {};
}

/** With nothing due or left, there is no report, but the heartbeat hears that the timer still works. */
export async function announceIdleRun(workspace: Workspace, plan: RunPlan, warn: Warn): Promise<void> {
  const notify = notifyOf(plan);
  if (notify) forgetToldFault(workspace, plan.project);
  if (!notify?.heartbeat) return;
  const { faultLines, sendToChannels } = await import('./channels.js');
  const results = await sendToChannels(workspace, notify, { ping: { signal: 'success', text: 'Nothing to run.' } });
  for (const line of faultLines(results)) warn(line);
}

/** Returns a handler for whatever keeps a run from starting. It tells of the error, and throws it again. */
export function onFailedStart(
  asked: Omit<AskedRun, 'due'> & Pick<GivenOptions, 'due' | 'dryRun'> & { readonly limit?: unknown },
  warn: Warn,
): (error: unknown) => Promise<never> {
  return async (error) => {
    if (asked.dryRun || asked.limit !== undefined) throw error;
    try {
      if (error instanceof ListingFailure) error.putOnRecord();
    } catch (fault) {
      warn(`The report will not show that this run could not start: ${errorMessage(fault)}.`);
    }
    const faults = await import('./notify-of-failed-start.js')
      .then(({ notifyOfFailedStart }) => notifyOfFailedStart({ ...asked, due: asked.due === true }, error))
      .catch((fault) => [`No notification can be sent: ${errorMessage(fault)}.`]);
    for (const line of faults) warn(line);
    throw error;
  };
}
