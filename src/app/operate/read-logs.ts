import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../errors/user-error.js';
import { isRunId } from '../../model/runs.js';
import { hookLogFile, runLogDir, spiderLogFile, type Workspace } from '../../model/workspace.js';
import { isUnfinishedHook } from '../../store/hook-records.js';
import { isUnfinished, jobOf, jobsOf, latestLoggedJob } from '../../store/job-records.js';
import { findRuns, runById } from '../../store/run-records.js';
import { isInQueue } from '../../store/start-records.js';
import type { Store } from '../../store/store.js';
import type { RunRow } from '../../store/tables.js';
import { didYouMean } from '../../text/names.js';
import { projectsToShow } from '../definitions/known-projects.js';
import { hookViewsOf } from '../hooks/view-hooks.js';
import { recordDeadRuns } from '../run/record/dead-runs.js';
import { offsetOfLastLines, readLogFrom } from './log-file.js';
import { requireRun } from './view-runs.js';

const FOLLOW_POLL_MS = 200;

export interface LogRequest {
  /** A project, for its latest run, or a run's id. */
  readonly target: string;
  /** Absent for all the run's spiders. */
  readonly spider?: string | undefined;
  /** Only this many of each log's last lines. */
  readonly lines?: number | undefined;
  /** Go on until the job, or the run, has ended. */
  readonly follow: boolean;
  /** The hooks' logs, in place of the spiders'. */
  readonly hooks?: boolean | undefined;
}

export interface LogLines {
  /** For a hook of the whole run, the hook's name. */
  readonly spider: string;
  readonly lines: readonly string[];
}

export async function findLoggedRun(workspace: Workspace, store: Store, request: LogRequest): Promise<RunRow> {
  const { target, spider, follow } = request;
  recordDeadRuns(workspace, store);
  if (!isRunId(target)) await projectsToShow(workspace, store, target);
  const runs = isRunId(target) ? [requireRun(store, target)] : findRuns(store, { project: target });
  const live = runs.filter((run) => run.status === 'running');
  const [latest] = [...[...live, ...runs].filter((run) => !isInQueue(run)), ...runs];
  if (!latest) throw new UserError(`${target} has not run yet; start it with parallel-crawl ${target}`);
  if (spider === undefined) return withLogs(workspace, latest);

  if (request.hooks && isRunId(target)) return withLogs(workspace, latest);
  const awaited = follow && live.find((run) => isUnfinished(store, run.id, spider));
  const logged = latestLoggedJob(store, latest.project, spider, isRunId(target) ? target : undefined);
  const run = awaited || (logged && runById(store, logged.run));
  if (run) return withLogs(workspace, run);
  const job = jobOf(store, latest.id, spider);
  if (job) throw new UserError(`${spider} has no log: ${job.detail ?? 'it has not started; add -f to wait for it'}`);
  const members = jobsOf(store, latest.id).map((each) => each.spider);
  throw new UserError(`${target} has no log of ${spider}; ${didYouMean(spider, members) ?? 'see crawlctl runs'}`);
}

function withLogs(workspace: Workspace, run: RunRow): RunRow {
  if (existsSync(runLogDir(workspace, run.project, run.id))) return run;
  throw new UserError(`the logs of run ${run.id} have been removed; crawlctl runs ${run.id} still shows its results`);
}

interface Log {
  readonly name: string;
  /** Null until it has begun. */
  readonly file: string | null;
  readonly isComplete: boolean;
}

function logsOf(workspace: Workspace, store: Store, run: RunRow, { spider, hooks }: LogRequest): Log[] {
  const logDir = runLogDir(workspace, run.project, run.id);
  if (!hooks) {
    const jobs = spider === undefined ? jobsOf(store, run.id) : [jobOf(store, run.id, spider) ?? []].flat();
    return jobs.map(({ spider: name, log, state }) => ({
      name,
      file: log && spiderLogFile(logDir, name),
      isComplete: state === 'done',
    }));
  }
  const logs = hookViewsOf(workspace, store, run.id)
    .filter((hook) => spider === undefined || hook.spider === spider)
    .map(({ hook, spider: own, log, state }) => ({
      name: own ?? hook,
      file: log && hookLogFile(logDir, hook, own),
      isComplete: state === 'interrupted' || !isUnfinishedHook({ state }),
    }));
  const mayGetMore =
    spider === undefined ? runById(store, run.id)?.status === 'running' : isUnfinished(store, run.id, spider);
  if (logs.length === 0 && !mayGetMore)
    throw new UserError(
      `run ${run.id} has had no hook${spider === undefined ? '' : ` for ${spider}`}; see crawlctl runs ${run.id}`,
    );
  return [...logs, { name: '', file: null, isComplete: !mayGetMore }];
}

/** A bounded piece at a time, so that a log of any size can be read. */
export async function* logLinesOf(
  workspace: Workspace,
  store: Store,
  run: RunRow,
  request: LogRequest,
): AsyncGenerator<LogLines> {
  const { lines, follow, hooks } = request;
  const offsets = new Map<string, number>();
  const readToEnd = new Set<string>();
  for (let round = 0; ; round += 1) {
    // The state first: whatever a job wrote before it ended is then in the file.
    const logs = logsOf(workspace, store, run, request);
    for (const { name, file, isComplete } of logs) {
      if (file === null || readToEnd.has(file)) continue;
      const start = offsets.get(file) ?? (round === 0 && lines !== undefined ? offsetOfLastLines(file, lines) : 0);
      let piece = readLogFrom(file, start);
      for (; piece.lines.length > 0; piece = readLogFrom(file, piece.offset))
        yield { spider: name, lines: piece.lines };
      offsets.set(file, piece.offset);
      // A hook that runs again adds to the same file.
      if (isComplete && !hooks) readToEnd.add(file);
    }
    if (!follow || logs.every(({ isComplete }) => isComplete)) return;
    await sleep(FOLLOW_POLL_MS);
    recordDeadRuns(workspace, store);
  }
}
