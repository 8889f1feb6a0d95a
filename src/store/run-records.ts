import type { Updateable } from 'kysely';
import { type Tally, tallyOf } from '../model/jobs.js';
import type { RunStatus } from '../model/runs.js';
import { noteLeftBehind } from './health-records.js';
import { hooksOf, interruptHooksOf, isUnfinishedHook } from './hook-records.js';
import { addCrashedAttempts } from './job-records.js';
import { NO_SUPERVISOR } from './start-records.js';
import type { Store } from './store.js';
import type { RunRow } from './tables.js';

export interface RunFilter {
  readonly project?: string | undefined;
  readonly status?: RunStatus;
  readonly limit?: number;
}

export function runById(store: Store, id: string): RunRow | undefined {
  return store.get(store.query.selectFrom('runs').selectAll().where('id', '=', id));
}

/** Newest first. */
export function findRuns(store: Store, { project, status, limit = -1 }: RunFilter): RunRow[] {
  let query = store.query.selectFrom('runs').selectAll().orderBy('startedAt', 'desc').limit(limit);
  if (project !== undefined) query = query.where('project', '=', project);
  if (status !== undefined) query = query.where('status', '=', status);
  return store.all(query);
}

/** The live runs, less those in the queue. */
export function supervisedRuns(store: Store): RunRow[] {
  const live = store.query.selectFrom('runs').selectAll().where('status', '=', 'running');
  return store.all(live.where('supervisor', '!=', NO_SUPERVISOR));
}

export function projectsWithRuns(store: Store): string[] {
  return store.all(store.query.selectFrom('runs').select('project').distinct()).map((row) => row.project);
}

export function addRun(store: Store, run: RunRow): void {
  store.run(store.query.insertInto('runs').values(run));
}

export function updateRun(store: Store, id: string, changes: Updateable<RunRow>): void {
  store.run(store.query.updateTable('runs').set(changes).where('id', '=', id));
}

/** `open` counts the jobs that have no outcome yet. */
export function countJobs(store: Store, run: string): { tally: Tally; open: number; degraded: number } {
  const groups = store.all(
    store.query
      .selectFrom('jobs')
      .select((eb) => ['outcome', eb.fn.countAll<number>().as('count')])
      .select((eb) => eb.fn.countAll<number>().filterWhere('warnings', '!=', '[]').as('warned'))
      .where('run', '=', run)
      .groupBy('outcome'),
  );
  const counts = { tally: tallyOf([]), open: 0, degraded: 0 };
  for (const { outcome, count, warned } of groups) {
    if (outcome === 'ok') counts.degraded = warned;
    if (outcome === null) counts.open += count;
    else counts.tally[outcome] += count;
  }
  return counts;
}

export function awaitsResumeAfterCrash({ status, exitStatus }: RunRow): boolean {
  return status === 'interrupted' && exitStatus === null;
}

export interface RunClosure {
  readonly status: Exclude<RunStatus, 'running'>;
  readonly exitStatus: number | null;
  readonly endedAt: number;
}

/** Ends a run on the record. Jobs still open can only have been cut off by a crash. Call inside a transaction. */
export function closeRun(store: Store, run: RunRow, closure: RunClosure): void {
  const cause = { reason: 'crashed', detail: 'its supervisor died' } as const;
  const crashed = { state: 'done', ...cause, memoryMb: null } as const;
  addCrashedAttempts(store, run.id, { outcome: 'interrupted', ...cause }, closure.endedAt);
  const open = store.query.updateTable('jobs').where('run', '=', run.id).where('state', '!=', 'done');
  store.run(open.set({ ...crashed, outcome: 'not-started' }).where('startedAt', 'is', null));
  store.run(open.set({ ...crashed, outcome: 'interrupted' }));
  store.run(store.query.deleteFrom('steering').where('run', '=', run.id));
  store.run(store.query.deleteFrom('starts').where('run', '=', run.id));
  if (!run.trial) noteLeftBehind(store, run.id, run.startedAt);
  interruptHooksOf(store, run);
  updateRun(store, run.id, { ...closure, paused: 0 });
  recountRun(store, run.id);
}

/** Brings the counts of a run that has ended up to date. Its hooks may be run, or owed, after its end. */
export function recountRun(store: Store, id: string): void {
  const status = runById(store, id)?.status ?? 'running';
  if (status === 'running') return;
  const { tally, degraded } = countJobs(store, id);
  const hasNoPlanYet = status !== 'finished' && Object.values(tally).every((count) => count === 0);
  const hooks = hooksOf(store, id).filter(isUnfinishedHook).length;
  const unfinished = tally.interrupted + tally['not-started'] + hooks + Number(hasNoPlanYet);
  updateRun(store, id, { tally: JSON.stringify(tally), unfinished, degraded });
}

/** Never the project's latest run. */
export function runsEndedBefore(store: Store, project: string, time: number): Pick<RunRow, 'id' | 'endedAt'>[] {
  const ofProject = store.query.selectFrom('runs').where('project', '=', project);
  const latest = ofProject.select('id').orderBy('startedAt', 'desc').limit(1);
  return store.all(ofProject.select(['id', 'endedAt']).where('endedAt', '<', time).where('id', '!=', latest));
}

/** With its jobs, their attempts, and its hooks. */
export function deleteRun(store: Store, id: string): void {
  const deleted = store.run(store.query.deleteFrom('runs').where('id', '=', id).where('status', '!=', 'running'));
  if (deleted > 0) store.run(store.query.deleteFrom('hooks').where('run', '=', id));
}

export function latestEndedRun(
  store: Store,
  project: string,
  { withTrials = true }: { readonly withTrials?: boolean } = {},
): RunRow | undefined {
  const ended = store.query
    .selectFrom('runs')
    .selectAll()
    .where('project', '=', project)
    .where('endedAt', 'is not', null)
    .$if(!withTrials, (runs) => runs.where('trial', '=', 0));
  return store.get(ended.orderBy('startedAt', 'desc').limit(1));
}

/** The runs that ended since then and left a spider which no run has judged since, newest first. */
export function runsWithSpidersLeft(store: Store, since: number): RunRow[] {
  const runs = store.query.selectFrom('runs').selectAll().where('endedAt', '>=', since).where('unfinished', '>', 0);
  return store.all(
    runs.where('id', 'in', store.query.selectFrom('standings').select('leftByRun')).orderBy('startedAt', 'desc'),
  );
}

/** The run that a process has begun or resumed since then. */
export function runOfProcess(store: Store, project: string, pid: number, since: number): string | undefined {
  const runs = store.query.selectFrom('runs').select('id').where('project', '=', project);
  return store.get(runs.where('pid', '=', pid).where('seenAt', '>=', since))?.id;
}
