import { UserError } from '../../../errors/user-error.js';
import { jobLogPathOf, type RunOptions } from '../../../model/runs.js';
import type { Workspace } from '../../../model/workspace.js';
import type { Store } from '../../../store/store.js';
import { checkedName } from '../../../text/names.js';
import { recordDeadRuns } from '../record/dead-runs.js';
import { type EarlierRun, findEarlierRun, selectionOf } from './earlier-run.js';
import { withDeadlineFixed } from './plan-order.js';
import type { RunRequest } from './run-request.js';
import { tidyNames } from './selection.js';
import { overlaid } from './settings-for-run.js';

/** What is known of a run before any definition is read. */
export interface Outset {
  readonly project: string;
  readonly names: string[] | undefined;
  /** The job log that a resume goes by, in place of an earlier run. */
  readonly jobLog: string | undefined;
  readonly earlier: EarlierRun;
  /** Those of the run that is resumed. */
  readonly stored: RunOptions;
  readonly options: RunOptions;
  readonly selection: string | null;
}

export function outsetOf(workspace: Workspace, store: Store, request: RunRequest, askedAt: number): Outset {
  const { resume, options: given = {} } = request;
  const project = checkedName('project', request.project);
  const names = request.names && tidyNames(request.names);
  if (names?.length === 0) throw new UserError('no spider was named; give names, or none at all for the whole project');

  recordDeadRuns(workspace, store);
  const jobLog = resume && jobLogPathOf(given);
  const earlier: EarlierRun =
    request.begun?.earlier ??
    (resume && jobLog === undefined
      ? findEarlierRun(store, project, selectionOf(names), resume, request.queued?.run, given.arg)
      : { run: null, liveSince: null });
  const stored: RunOptions = JSON.parse(earlier.run?.options ?? '{}');
  const options = withDeadlineFixed(overlaid(stored, given), given, askedAt);
  const selection = earlier.run ? earlier.run.selection : selectionOf(names);
  return { project, names, jobLog, earlier, stored, options, selection };
}
