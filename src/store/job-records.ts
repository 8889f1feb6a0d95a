import { type Selectable, sql, type Updateable } from 'kysely';
import { type ExplainedOutcome, type JobJudgement, type JobResult, NOTHING_MEASURED } from '../model/jobs.js';
import { reusableQuery } from './reusable-query.js';
import type { Store } from './store.js';
import type { AttemptRow, JobRow, RunRow } from './tables.js';

export type JobRecord = Selectable<JobRow>;

/** Well under SQLite's limit on the values of one statement. */
const ROWS_PER_INSERT = 250;

const updateOneJob = reusableQuery(
  (query, { run, spider, ...changes }: Updateable<JobRow> & Pick<JobRow, 'run' | 'spider'>) =>
    query.updateTable('jobs').set(changes).where('run', '=', run).where('spider', '=', spider),
);
const insertAttempt = reusableQuery((query, attempt: AttemptRow) => query.insertInto('attempts').values(attempt));

export const UNJUDGED: Updateable<JobRow> = {
  ...NOTHING_MEASURED,
  outcome: null,
  reason: null,
  detail: null,
  memoryMb: null,
  warnings: '[]',
  judgedBy: null,
  stats: null,
};

/** A job that an earlier part of the same run left behind starts afresh. */
export function queueJobs(
  store: Store,
  run: { readonly id: string; readonly project: string },
  jobs: readonly { readonly spider: string; readonly seq: number; readonly after?: readonly string[] }[],
): void {
  for (let start = 0; start < jobs.length; start += ROWS_PER_INSERT) {
    const rows = jobs.slice(start, start + ROWS_PER_INSERT).map(({ spider, seq, after = [] }) => ({
      ...{ run: run.id, project: run.project, spider, seq, state: 'queued' as const },
      after: after.length > 0 ? JSON.stringify(after) : null,
    }));
    store.run(store.query.replaceInto('jobs').values(rows));
  }
}

export function updateJob(store: Store, run: string, spider: string, changes: Updateable<JobRow>): void {
  store.run(updateOneJob(store, { ...changes, run, spider }));
}

export function settleOpenJobs(store: Store, run: string, outcome: ExplainedOutcome): void {
  const open = store.query.updateTable('jobs').where('run', '=', run).where('state', '!=', 'done');
  store.run(open.set({ ...outcome, state: 'done', pausedAt: null }));
}

export function forgetJobs(store: Store, run: string): void {
  store.run(store.query.deleteFrom('jobs').where('run', '=', run));
}

export function forgetUnfinishedJob(store: Store, run: string, spider: string): void {
  const job = store.query.deleteFrom('jobs').where('run', '=', run).where('spider', '=', spider);
  store.run(job.where('outcome', 'in', ['interrupted', 'not-started']));
}

/** What the table of jobs keeps of a result. */
export function columnsOf({
  changes: _changes,
  muted: _muted,
  warnings,
  stats,
  ...columns
}: JobResult): Updateable<JobRow> {
  return { ...columns, warnings: JSON.stringify(warnings), stats: stats ? JSON.stringify(stats) : null };
}

/** What the checks made of a stored job. */
export function judgementOf({ warnings, judgedBy, stats }: JobRecord): JobJudgement {
  return { warnings: JSON.parse(warnings), judgedBy, stats: JSON.parse(stats ?? 'null') };
}

export type LogPart = Pick<AttemptRow, 'logFrom' | 'logTo'>;

export function addAttempt(store: Store, run: string, result: JobResult, startedAt: number, log: LogPart): void {
  const { spider, outcome, reason, detail, exitCode, signal, seconds, pages, items, peakMemoryMb } = result;
  const figures = { exitCode, signal, seconds, pages, items, peakMemoryMb };
  store.run(insertAttempt(store, { run, spider, startedAt, outcome, reason, detail, ...figures, ...log }));
}

/** Puts on record the attempts that were running when their supervisor died, as far as its last sign of life. */
export function addCrashedAttempts(store: Store, run: string, cause: ExplainedOutcome, endedAt: number): void {
  for (const { spider, state, startedAt, pages, items, peakMemoryMb, logFrom } of activeJobsOf(store, run)) {
    if (state === 'waiting' || startedAt === null) continue;
    const figures = {
      exitCode: null,
      signal: null,
      seconds: Math.max(0, endedAt - startedAt) / 1000,
      pages,
      items,
      peakMemoryMb,
    };
    store.run(insertAttempt(store, { run, spider, startedAt, ...figures, ...cause, logFrom, logTo: null }));
  }
}

export function jobsOf(store: Store, run: string): JobRecord[] {
  return store.all(store.query.selectFrom('jobs').selectAll().where('run', '=', run).orderBy('seq'));
}

export function jobOf(store: Store, run: string, spider: string): JobRecord | undefined {
  return store.get(store.query.selectFrom('jobs').selectAll().where('run', '=', run).where('spider', '=', spider));
}

/** False too for a spider that is no member of the run. */
export function isUnfinished(store: Store, run: string, spider: string): boolean {
  return (jobOf(store, run, spider)?.state ?? 'done') !== 'done';
}

/** The jobs that are under way, and no more than that of a run with thousands. */
export function activeJobsOf(store: Store, run: string): JobRecord[] {
  const query = store.query.selectFrom('jobs').selectAll().where('run', '=', run);
  return store.all(query.where('state', 'in', ['running', 'paused', 'waiting']).orderBy('startedAt'));
}

/** The newest job of a spider that has a log, in one run or in any. */
export function latestLoggedJob(store: Store, project: string, spider: string, run?: string): JobRecord | undefined {
  const query = store.query
    .selectFrom('jobs')
    .selectAll()
    .where('project', '=', project)
    .where('spider', '=', spider)
    .where('log', 'is not', null)
    .$if(run !== undefined, (narrowed) => narrowed.where('run', '=', run ?? ''));
  return store.get(query.orderBy('startedAt', 'desc').limit(1));
}

/** Oldest first. */
export function attemptsOf(store: Store, run: string, spider?: string): AttemptRow[] {
  const ofRun = store.query.selectFrom('attempts').selectAll().where('run', '=', run);
  return store.all((spider === undefined ? ofRun : ofRun.where('spider', '=', spider)).orderBy('startedAt'));
}

export type OpenJob = Pick<JobRecord, 'run' | 'spider' | 'startedAt' | 'after'>;

/** The unfinished jobs of these runs. */
export function openJobsOf(store: Store, runs: readonly string[]): OpenJob[] {
  const jobs = store.query.selectFrom('jobs').select(['run', 'spider', 'startedAt', 'after']);
  const ids = sql<string>`(SELECT value FROM json_each(${JSON.stringify(runs)}))`;
  return store.all(jobs.where('run', 'in', ids).where('state', '!=', 'done').orderBy('seq'));
}

/** Shows as paused exactly these of the jobs that have yet to start. */
export function markPausedJobs(store: Store, run: string, spiders: readonly string[]): void {
  const unstarted = store.query.updateTable('jobs').where('run', '=', run).where('startedAt', 'is', null);
  store.run(unstarted.set({ state: 'queued' }).where('state', '=', 'paused'));
  for (const spider of spiders) {
    store.run(unstarted.set({ state: 'paused' }).where('state', '=', 'queued').where('spider', '=', spider));
  }
}

/** Dates the jobs that a pause has begun to keep waiting, and undates those that may go on. */
export function datePausedJobs(store: Store, run: string, isRunPaused: boolean, now: number): void {
  const states = isRunPaused ? (['paused', 'queued', 'waiting'] as const) : (['paused'] as const);
  const jobs = store.query.updateTable('jobs').where('run', '=', run);
  store.run(jobs.set({ pausedAt: now }).where('state', 'in', states).where('pausedAt', 'is', null));
  store.run(jobs.set({ pausedAt: null }).where('state', 'not in', states).where('pausedAt', 'is not', null));
}

/** The jobs that were cut off or never started, of the project's runs that have shown life since then. */
export function jobsCutOffSince(
  store: Store,
  project: string,
  since: number,
): (Pick<JobRecord, 'spider' | 'reason'> & Pick<RunRow, 'seenAt' | 'startedAt'>)[] {
  return store.all(
    store.query
      .selectFrom('runs')
      .innerJoin('jobs', 'jobs.run', 'runs.id')
      .select(['spider', 'reason', 'seenAt', 'runs.startedAt'])
      .where('runs.project', '=', project)
      .where('trial', '=', 0)
      .where('seenAt', '>=', since)
      .where('outcome', 'in', ['interrupted', 'not-started']),
  );
}
