import { randomUUID } from 'node:crypto';
import { errorMessage } from '../../errors/user-error.js';
import { unmuted } from '../../model/mutes.js';
import type { Notify, SpiderSummary } from '../../model/project.js';
import type { RunReport } from '../../model/runs.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { counted } from '../../text/wording.js';
import { isWorthSending, newsOfRun } from '../report/run-news.js';
import { faultLines, reachedSomeone, sendToChannels } from './channels.js';
import type { Ping } from './heartbeat.js';
import { runNotification } from './notification.js';
import { forgetToldFault } from './told-fault.js';

export interface NotifiedRun {
  readonly id: string;
  readonly notify: Notify;
  readonly spiders: readonly SpiderSummary[];
}

function endPing({ run, status, exitStatus, errors, jobs }: RunReport): Ping {
  const failed = unmuted(jobs).filter(({ outcome }) => outcome === 'failed').length;
  const line = `Run ${run} ${status} with exit status ${exitStatus}; ${failed} of ${counted(jobs.length, 'spider')} failed.`;
  return { signal: status === 'finished' && exitStatus === 0 ? 'success' : 'fail', text: [line, ...errors].join(' ') };
}

/** Pings the start without waiting, and returns the function that tells of the end. Faults go to `warn`. */
export function notifyOfRun(
  workspace: Workspace,
  store: Store,
  { id, notify, spiders }: NotifiedRun,
  warn: (line: string) => void,
): (run: RunReport) => Promise<void> {
  const rid = randomUUID();
  async function ping(sent: Ping): Promise<void> {
    for (const line of faultLines(await sendToChannels(workspace, notify, { ping: { ...sent, rid } }))) warn(line);
  }
  async function sendReport(run: RunReport): Promise<void> {
    const { report, markTold } = newsOfRun(workspace, store, spiders, run);
    if (!isWorthSending(notify.on, report, run)) return;
    const results = await sendToChannels(workspace, notify, { notification: runNotification(report, run) });
    for (const line of faultLines(results)) warn(line);
    if (reachedSomeone(results)) markTold();
  }
  const started = ping({ signal: 'start', text: `Run ${id} started.` });
  return async (run) => {
    forgetToldFault(workspace, run.project);
    await Promise.all([
      // A start that arrived after the end would look like a run that hangs.
      started.then(() => ping(endPing(run))),
      sendReport(run).catch((error) => warn(`The report may not have been sent: ${errorMessage(error)}.`)),
    ]);
  };
}
