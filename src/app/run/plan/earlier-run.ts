import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../../errors/user-error.js';
import type { RunOptions } from '../../../model/runs.js';
import { findRuns, runById } from '../../../store/run-records.js';
import type { Store } from '../../../store/store.js';
import type { RunRow } from '../../../store/tables.js';
import { parseArguments } from '../../../text/spider-arguments.js';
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
    (run) => run.startedAt >= earliest && (selection === null || run.selection === selection),
  );
  const ended = candidates.filter((run) => run.status !== 'running');
  const wantsUnfinished = selection === null && !resume.failed;
  // A finished batch of a few names says nothing of the project, so tonight's whole run is not taken for done.
  const latest =
    wantsUnfinished && resume.withinSeconds !== undefined ? ended.find((run) => run.selection === null) : ended[0];
  const run = (wantsUnfinished ? ended.find(({ unfinished }) => unfinished > 0) : undefined) ?? latest ?? null;
  return { run, liveSince: run ? null : (candidates.find(({ status }) => status === 'running')?.startedAt ?? null) };
}

const optionsOf = (run: RunRow): RunOptions => JSON.parse(run.options);

function hasWorkLeft(run: RunRow | null | undefined, { failed }: ResumeRequest): boolean {
  return !!run && (run.unfinished > 0 || (failed && JSON.parse(run.tally ?? '{}').failed > 0));
}

function hasArguments(run: RunRow, arg: readonly string[]): boolean {
  return isDeepStrictEqual(parseArguments(optionsOf(run).arg), parseArguments(arg));
}

/** A variant is continued if it is asked for by its arguments, or is the latest run and the night has nothing left. */
function chooseAmongAll(
  runs: readonly RunRow[],
  selection: string | null,
  resume: ResumeRequest,
  arg?: readonly string[],
): EarlierRun {
  const resumable = runs.filter((run) => !run.trial || optionsOf(run).variant);
  if (arg?.length)
    return chooseEarlierRun(
      resumable.filter((run) => hasArguments(run, arg)),
      selection,
      resume,
      Date.now(),
    );
  const nightly = chooseEarlierRun(
    runs.filter((run) => !run.trial),
    selection,
    resume,
    Date.now(),
  );
  const latest = resumable.find((run) => selection === null || run.selection === selection);
  const isMeant = latest?.trial && latest.status !== 'running' && resume.withinSeconds === undefined;
  return isMeant && hasWorkLeft(latest, resume) && !hasWorkLeft(nightly.run, resume)
    ? { run: latest, liveSince: null }
    : nightly;
}

export function findEarlierRun(
  store: Store,
  project: string,
  selection: string | null,
  resume: ResumeRequest,
  ownRun?: string,
  arg?: readonly string[],
): EarlierRun {
  if (resume.run === undefined) return chooseAmongAll(findRuns(store, { project }), selection, resume, arg);
  const run = runById(store, resume.run);
  if (run?.project !== project) {
    throw new UserError(`--run: project ${project} has no run ${resume.run}; see crawlctl runs ${project}`);
  }
  if (run.status === 'running' && run.id !== ownRun)
    throw new UserError(`run ${run.id} is still going; see crawlctl status`);
  if (arg?.length && !hasArguments(run, arg))
    throw new UserError(`run ${run.id} had other arguments; leave out --arg, or --run`);
  if (run.trial && !optionsOf(run).variant)
    throw new UserError(`run ${run.id} was a trial, which cannot be resumed; start a new run`);
  if (selection !== null && selection !== run.selection) {
    throw new UserError(`run ${run.id} was not a run of these names; leave out the names, or --run`);
  }
  return { run, liveSince: null };
}
