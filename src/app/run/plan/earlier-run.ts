import { createHash } from 'node:crypto';
import { UserError } from '../../../errors/user-error.js';
import { findRuns, runById } from '../../../store/run-records.js';
import type { Store } from '../../../store/store.js';
import type { RunRow } from '../../../store/tables.js';
import type { ResumeRequest } from './run-request.js';

export interface EarlierRun {
  /** The run to continue. */
  readonly run: RunRow | null;
  /** With nothing to continue but a run that is still going, what that one has done is not done again. */
  readonly liveSince: number | null;
}

/** The same for the same names in any order. */
export function selectionOf(names: readonly string[] | undefined): string | null {
  return names ? createHash('sha256').update(names.toSorted().join('\n')).digest('hex').slice(0, 32) : null;
}

/** `runs` are the project's, newest first. */
function chooseEarlierRun(
  runs: readonly RunRow[],
  selection: string | null,
  resume: ResumeRequest,
  now: number,
): EarlierRun {
  const earliest = resume.withinSeconds === undefined ? 0 : now - resume.withinSeconds * 1000;
  const candidates = runs.filter(
    (run) => !run.trial && run.startedAt >= earliest && (selection === null || run.selection === selection),
  );
  const ended = candidates.filter((run) => run.status !== 'running');
  const wantsUnfinished = selection === null && !resume.failed;
  // A finished batch of a few names says nothing of the project, so tonight's whole run is not taken for done.
  const latest =
    wantsUnfinished && resume.withinSeconds !== undefined ? ended.find((run) => run.selection === null) : ended[0];
  const run = (wantsUnfinished ? ended.find(({ unfinished }) => unfinished > 0) : undefined) ?? latest ?? null;
  return { run, liveSince: run ? null : (candidates.find(({ status }) => status === 'running')?.startedAt ?? null) };
}

export function findEarlierRun(
  store: Store,
  project: string,
  selection: string | null,
  resume: ResumeRequest,
  ownRun?: string,
): EarlierRun {
  if (resume.run === undefined) return chooseEarlierRun(findRuns(store, { project }), selection, resume, Date.now());
  const run = runById(store, resume.run);
  if (run?.project !== project) {
    throw new UserError(`--run: project ${project} has no run ${resume.run}; see crawlctl runs ${project}`);
  }
  if (run.status === 'running' && run.id !== ownRun)
    throw new UserError(`run ${run.id} is still going; see crawlctl status`);
  if (run.trial) throw new UserError(`run ${run.id} was a trial, which cannot be resumed; start a new run`);
  if (selection !== null && selection !== run.selection) {
    throw new UserError(`run ${run.id} was not a run of these names; leave out the names, or --run`);
  }
  return { run, liveSince: null };
}
