import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { explainStorageFault } from '../../../errors/storage-fault.js';
import { UserError } from '../../../errors/user-error.js';
import { JobLogWriter } from '../../../fleet/job-log.js';
import { idleOnResume } from '../../../model/idle-times.js';
import { jobLogPathOf, type RunOptions, type RunReport, runIdAt } from '../../../model/runs.js';
import { runLogDir, type Workspace } from '../../../model/workspace.js';
import { columnsOf, forgetJobs, forgetUnfinishedJob, queueJobs, updateJob } from '../../../store/job-records.js';
import { deleteListing, saveListing } from '../../../store/listing-records.js';
import {
  addRun,
  awaitsResumeAfterCrash,
  closeRun,
  countJobs,
  runById,
  supervisedRuns,
  updateRun,
} from '../../../store/run-records.js';
import { isInQueue, NO_SUPERVISOR } from '../../../store/start-records.js';
import type { Store } from '../../../store/store.js';
import type { HookRow, RunRow } from '../../../store/tables.js';
import { forgetPulse } from '../../../store/telemetry-records.js';
import { takeOwedHooks } from '../../hooks/owed-hooks.js';
import type { RunPlan } from '../plan/plan-run.js';
import { isTrial, type RunRequest } from '../plan/run-request.js';

export interface OpenRun {
  readonly row: RunRow;
  readonly logDir: string;
  readonly jobLogs: readonly JobLogWriter[];
  /** Those that it owes from the start. */
  readonly hooks: readonly HookRow[];
}

/** Puts a run on record as ours, with its jobs queued and its job logs open. If any of that fails, none of it is kept. */
export function openRun(workspace: Workspace, store: Store, plan: RunPlan, supervisor: string): OpenRun {
  return store.writeTransaction(() => {
    const sharesJobLog = supervisedRuns(store).some(
      (other) =>
        other.id !== plan.request.begun?.id && jobLogPathOf(JSON.parse(other.options)) === jobLogPathOf(plan.options),
    );
    const row = recordRun(workspace, store, plan, supervisor);
    const logDir = runLogDir(workspace, plan.project, row.id);
    const extraPath = jobLogPathOf(plan.options);
    const appends = plan.request.resume || plan.options.joblog?.startsWith('+') || sharesJobLog;
    const jobLogs = [new JobLogWriter(join(logDir, 'joblog.tsv'), 'append')];
    if (extraPath !== undefined && extraPath !== join(logDir, 'joblog.tsv')) {
      jobLogs.push(new JobLogWriter(extraPath, appends ? 'append' : 'replace'));
    }
    return { row, logDir, jobLogs, hooks: takeOwedHooks(workspace, store, plan, row) };
  });
}

/** Records a run and its jobs, and makes its folder of logs. Call inside a transaction. */
export function recordRun(workspace: Workspace, store: Store, plan: RunPlan, supervisor: string): RunRow {
  const row = takeRun(store, plan, supervisor);
  rememberScrapy(store, plan);
  for (const spider of plan.retired) forgetUnfinishedJob(store, row.id, spider);
  queueJobs(store, row, [...plan.fleet.jobs, ...plan.fleet.settled.map(({ job }) => job)]);
  const logDir = runLogDir(workspace, plan.project, row.id);
  try {
    mkdirSync(logDir, { recursive: true });
  } catch (error) {
    throw explainStorageFault(error, logDir);
  }
  return row;
}

/** So that the other commands and the server know the project without the flag. */
function rememberScrapy(store: Store, { project, options, source: { listing } }: RunPlan): void {
  if (options.scrapy === false) deleteListing(store, project);
  else if (listing && options.scrapy) saveListing(store, project, listing);
}

type LiveColumn = 'status' | 'supervisor' | 'pid' | 'seenAt' | 'endedAt' | 'exitStatus' | 'tally' | 'unfinished';

/** `earlier` is the run as it is on record, if it is. */
export function liveColumns(
  supervisor: string,
  until: number | null,
  earlier?: RunRow,
): Pick<RunRow, LiveColumn | 'paused' | 'outage' | 'outages' | 'until' | 'idle'> {
  const seenAt = Date.now();
  const unended = { endedAt: null, exitStatus: null, tally: null, unfinished: 0, outage: null };
  const beginsAt = supervisor === NO_SUPERVISOR ? null : seenAt;
  const idle = earlier ? idleOnResume(JSON.parse(earlier.idle), earlier.endedAt, beginsAt) : [];
  const past = { idle: JSON.stringify(idle), outages: earlier?.outages ?? '[]' };
  return { status: 'running', supervisor, pid: process.pid, paused: 0, seenAt, until, ...unended, ...past };
}

export function requireInQueue(store: Store, queued: RunRequest['queued']): void {
  if (queued && !isInQueue(runById(store, queued.run))) throw new UserError(`run ${queued.run} has left the queue`);
}

function takeRun(store: Store, plan: RunPlan, supervisor: string): RunRow {
  const hooksSpiders = plan.hooks.config.afterSpider === undefined ? 0 : 1;
  const planned = { slots: plan.sizing.jobs, hooksSpiders } as const;
  const { queued, begun } = plan.request;
  if (!begun) requireInQueue(store, queued);
  // If another process has resumed it first, this becomes a new run, and the claims share the work between the two.
  const resumed = plan.resumed && runById(store, plan.resumed.id);
  if (resumed && (begun ? begun.id === resumed.id : resumed.supervisor === plan.resumed?.supervisor)) {
    // Narrowing a resume must not narrow the run for good.
    const { only, exclude, tag, fresh }: RunOptions = JSON.parse(resumed.options);
    const live = { ...liveColumns(supervisor, plan.hooks.until, resumed), ...planned };
    const changes = { ...live, options: JSON.stringify({ ...plan.options, only, exclude, tag, fresh }) };
    updateRun(store, resumed.id, changes);
    forgetPulse(store, resumed.id);
    return { ...resumed, ...changes };
  }
  const recorded = begun?.id ?? queued?.run;
  const live = liveColumns(supervisor, plan.hooks.until);
  const row: RunRow = {
    ...live,
    ...planned,
    id: recorded ?? unusedRunId(store),
    project: plan.project,
    selection: plan.selection,
    options: JSON.stringify(plan.options),
    trial: isTrial(plan) ? 1 : 0,
    startedAt: (begun && runById(store, begun.id)?.startedAt) || live.seenAt,
    degraded: 0,
  };
  if (recorded) {
    // The project may have changed while the run waited.
    forgetJobs(store, row.id);
    updateRun(store, row.id, row);
  } else addRun(store, row);
  // Skipped spiders get rows, or a resume of this run would take them for new spiders and run them.
  // Spiders that are not due get no rows, or each tick would add one for every spider of the project.
  if (!plan.options.due) recordSkipped(store, row, plan.skipped);
  return row;
}

export function unusedRunId(store: Store): string {
  const id = runIdAt(new Date(), randomBytes(2).toString('hex'));
  return runById(store, id) ? unusedRunId(store) : id;
}

function recordSkipped(store: Store, run: RunRow, skipped: RunPlan['skipped']): void {
  queueJobs(
    store,
    run,
    skipped.map(({ job }) => job),
  );
  for (const { result } of skipped) updateJob(store, run.id, result.spider, { ...columnsOf(result), state: 'done' });
}

export function hasWork({ fleet, hooks }: RunPlan): boolean {
  return fleet.jobs.length + fleet.settled.length > 0 || hooks.areOwed;
}

/** The report of a plan that has no job or hook, which opens no run. Null for a plan that has some. */
export function settleEmptyPlan(store: Store, plan: RunPlan): (Omit<RunReport, 'run'> & { run: string | null }) | null {
  if (hasWork(plan)) return null;
  closeEmptyResume(store, plan);
  rememberScrapy(store, plan);
  const jobs = plan.skipped.map(({ result }) => result);
  const run = plan.request.begun?.id ?? plan.resumed?.id ?? null;
  return { run, project: plan.project, status: 'finished', exitStatus: 0, seconds: 0, errors: [], warnings: [], jobs };
}

/**
 * A run whose only unfinished spiders have left the project is over, and must not hide older unfinished runs.
 * So is one that crashed after its last job, since the resume sends what it had yet to deliver.
 */
function closeEmptyResume(store: Store, { resumed, retired }: RunPlan): void {
  if (!resumed || (retired.length === 0 && !awaitsResumeAfterCrash(resumed))) return;
  store.writeTransaction(() => {
    if (runById(store, resumed.id)?.supervisor !== resumed.supervisor) return;
    for (const spider of retired) forgetUnfinishedJob(store, resumed.id, spider);
    const { tally } = countJobs(store, resumed.id);
    if (tally.interrupted + tally['not-started'] > 0) return;
    closeRun(store, resumed, { status: 'finished', exitStatus: resumed.exitStatus, endedAt: resumed.seenAt });
  });
}
