import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorMessage } from '../../errors/user-error.js';
import { workspaceAt } from '../../model/workspace.js';
import { isValidName } from '../../text/names.js';
import { printable, withoutPasswords } from '../../text/printable.js';
import { openWorkspace } from '../workspace/open-workspace.js';
import { faultLines, reachedSomeone, sendToChannels } from './channels.js';
import { failedStartNotification } from './notification.js';
import { salvageNotify } from './salvage-notify.js';
import { rememberToldFault, wasToldLately } from './told-fault.js';

export interface AskedRun {
  /** The workspace's folder. */
  readonly home: string;
  /** As it was typed. */
  readonly project: string;
  readonly due: boolean;
}

/** Tells every channel, whatever `on` says. Returns one line for each that failed. */
export async function notifyOfFailedStart(asked: AskedRun, error: unknown): Promise<string[]> {
  const project = asked.project.trim();
  if (!isValidName(project)) return [];
  // The fault may be that .env cannot be read.
  const workspace = await openWorkspace(asked.home).catch(() => workspaceAt(asked.home, process.env));
  const cause = printable(withoutPasswords(errorMessage(explainStorageFault(error, 'the workspace'))));
  const isRepeat = asked.due && wasToldLately(workspace, project, cause);
  const results = await sendToChannels(workspace, salvageNotify(workspace, project), {
    notification: isRepeat ? undefined : failedStartNotification(project, cause),
    ping: { signal: 'fail', text: `The run could not start: ${cause}` },
  });
  if (asked.due && reachedSomeone(results)) rememberToldFault(workspace, project, cause);
  return faultLines(results);
}
