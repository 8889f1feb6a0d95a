import { NotFoundError } from '../../errors/user-error.js';
import { busyMs, type IdleTime } from '../../model/idle-times.js';
import type { JobView, PastAttempt, RunDetail, RunView, WorkspaceStatus } from '../../model/run-views.js';
import { DAY_MS, isoTime } from '../../model/units.js';
import type { Workspace } from '../../model/workspace.js';
import { countHookFaults } from '../../store/hook-records.js';
import { activeJobsOf, attemptsOf, type JobRecord, jobsOf, judgementOf } from '../../store/job-records.js';
import { countJobs, findRuns, latestEndedRun, runById, runsWithSpidersLeft } from '../../store/run-records.js';
import { isInQueue } from '../../store/start-records.js';
import type { Store } from '../../store/store.js';
import type { RunRow } from '../../store/tables.js';
import { projectsToShow } from '../definitions/known-projects.js';
import { hookViewsOf } from '../hooks/view-hooks.js';
import { isQueueServed } from '../run/queue/queue-lock.js';
import { recordDeadRuns } from '../run/record/dead-runs.js';

const UNFINISHED_SHOWN_MS = 2 * DAY_MS;

function runViewOf(store: Store, run: RunRow): RunView {
  const { tally, open, degraded } =
    run.tally === null ? countJobs(store, run.id) : { tally: JSON.parse(run.tally), open: 0, degraded: run.degraded };
  const live = run.status === 'running';
  const lists = JSON.parse(run.options).lists === true;
  return {
    run: run.id,
    project: run.project,
    status: run.status,
    inQueue: isInQueue(run),
    paused: run.paused === 1,
    outage: live ? JSON.parse(run.outage ?? 'null') : null,
    trial: run.trial === 1 && !lists,
    lists,
    crashed: !live && run.exitStatus === null,
    pid: live && !isInQueue(run) ? run.pid : null,
    slots: run.slots,
    startedAt: new Date(run.startedAt).toISOString(),
    endedAt: isoTime(run.endedAt),
    seconds: busyMs(run.startedAt, run.endedAt ?? Date.now(), JSON.parse(run.idle)) / 1000,
    until: isoTime(run.until),
    exitStatus: run.exitStatus,
    total: Object.values<number>(tally).reduce((sum, count) => sum + count, open),
    tally,
    degraded,
    ...countHookFaults(store, run.id),
  };
}

export function jobViewOf(record: JobRecord): JobView {
  const {
    run: _run,
    project: _project,
    pausedAt: _pausedAt,
    after: _after,
    logFrom: _logFrom,
    startedAt,
    ...job
  } = record;
  return { ...job, ...judgementOf(record), startedAt: isoTime(startedAt) };
}

export async function workspaceStatus(workspace: Workspace, store: Store, project?: string): Promise<WorkspaceStatus> {
  const projects = await projectsToShow(workspace, store, project);
  recordDeadRuns(workspace, store);
  const live = findRuns(store, { status: 'running' })
    .filter((run) => projects.includes(run.project))
    .sort((a, b) => Number(isInQueue(a)) - Number(isInQueue(b)) || (isInQueue(a) ? a.startedAt - b.startedAt : 0))
    .map((run) => {
      const view = runViewOf(store, run);
      const jobs = activeJobsOf(store, run.id).map(jobViewOf);
      const ended = Object.values(view.tally).reduce((sum, count) => sum + count, 0);
      return { ...view, queued: Math.max(0, view.total - ended - jobs.length), jobs };
    });
  const latest = projects.flatMap((name) => latestEndedRun(store, name) ?? []).map((run) => runViewOf(store, run));
  const unfinished = runsWithSpidersLeft(store, Date.now() - UNFINISHED_SHOWN_MS)
    .filter(({ id, project }) => projects.includes(project) && !latest.some(({ run }) => run === id))
    .map((run) => runViewOf(store, run));
  const queueStalled = live.some(({ inQueue }) => inQueue) && !isQueueServed(workspace);
  return { live, queueStalled, latest, unfinished };
}

/** Newest first. */
export async function listRuns(
  workspace: Workspace,
  store: Store,
  filter: { readonly project?: string | undefined; readonly limit: number },
): Promise<RunView[]> {
  if (filter.project !== undefined) await projectsToShow(workspace, store, filter.project);
  recordDeadRuns(workspace, store);
  return findRuns(store, filter).map((run) => runViewOf(store, run));
}

export function requireRun(store: Store, id: string): RunRow {
  const run = runById(store, id);
  if (!run) throw new NotFoundError(`there is no run ${id}; see crawlctl runs`);
  return run;
}

export function runDetail(workspace: Workspace, store: Store, id: string): RunDetail {
  recordDeadRuns(workspace, store);
  const run = requireRun(store, id);
  const jobs = new Map(
    jobsOf(store, id).map((job) => [job.spider, { ...jobViewOf(job), history: [] as PastAttempt[] }]),
  );
  for (const { run: _run, spider, startedAt, logFrom, logTo: _logTo, ...attempt } of attemptsOf(store, id)) {
    jobs.get(spider)?.history.push({ ...attempt, startedAt: isoTime(startedAt), hasOwnLog: logFrom !== null });
  }
  const idle: IdleTime[] = JSON.parse(run.idle);
  return {
    ...runViewOf(store, run),
    jobs: [...jobs.values()],
    hooks: hookViewsOf(workspace, store, id),
    idle: idle.map(({ since, until }) => ({ since: new Date(since).toISOString(), until: isoTime(until) })),
    outages: JSON.parse(run.outages),
  };
}
