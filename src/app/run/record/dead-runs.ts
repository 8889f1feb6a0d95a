import { join } from 'node:path';
import { latestProfile } from '../../../dataset/profiles.js';
import { readDataset } from '../../../dataset/queries/read-dataset.js';
import { type JobLogRow, readJobLog } from '../../../fleet/job-log.js';
import { isSupervisorAlive } from '../../../machine/processes/supervisor-files.js';
import { type JobJudgement, resultWithoutAttempt } from '../../../model/jobs.js';
import type { Judged } from '../../../model/spider-health.js';
import { runLogDir, runtimeDir, spiderDataDir, type Workspace } from '../../../model/workspace.js';
import { warningOf } from '../../../publish/checks/wording.js';
import { advanceHealth } from '../../../store/health-records.js';
import { addHook, newHook } from '../../../store/hook-records.js';
import { activeJobsOf, addAttempt, columnsOf, updateJob } from '../../../store/job-records.js';
import { closeRun, runById, supervisedRuns } from '../../../store/run-records.js';
import type { Store } from '../../../store/store.js';
import type { RunRow } from '../../../store/tables.js';
import { publishedBy } from './published-by.js';

/** Puts on record, as interrupted, each run whose supervisor died. It signals no process and frees no spider. */
export function recordDeadRuns(workspace: Workspace, store: Store): void {
  for (const { id, supervisor } of supervisedRuns(store)) {
    if (isSupervisorAlive(runtimeDir(workspace), supervisor)) continue;
    store.writeTransaction(() => {
      // It may have ended, or been resumed, since we looked.
      const run = runById(store, id);
      if (run?.status !== 'running' || run.supervisor !== supervisor) return;
      recordLoggedSuccesses(workspace, store, run);
      closeRun(store, run, { status: 'interrupted', exitStatus: null, endedAt: run.seenAt });
    });
  }
}

/** A job's row is written first. If the database was then full or locked, a resume would repeat finished work. */
function recordLoggedSuccesses(workspace: Workspace, store: Store, run: RunRow): void {
  const successes = successesIn(join(runLogDir(workspace, run.project, run.id), 'joblog.tsv'));
  for (const { spider, seq, startedAt, attempts, log, logFrom } of activeJobsOf(store, run.id)) {
    const row = successes.get(seq);
    if (!row || startedAt === null || row.startedAt < startedAt) continue;
    const bare = resultWithoutAttempt(spider, { outcome: 'ok', reason: null, detail: null });
    const result: Judged = {
      ...bare,
      ...(!run.trial && judgementInDataset(workspace, run, spider)),
      outcome: 'ok',
      reason: null,
      detail: null,
      attempts,
      exitCode: 0,
      seconds: row.seconds,
      log,
    };
    addAttempt(store, run.id, result, row.startedAt, { logFrom, logTo: null });
    updateJob(store, run.id, spider, { ...columnsOf(result), state: 'done', memoryMb: null });
    if (run.hooksSpiders && !run.trial)
      addHook(store, newHook(run, 'afterSpider', { ...result, ...publishedBy(workspace, run, spider) }));
    if (!run.trial) advanceHealth(store, run.project, run.id, result, Math.round(row.startedAt + row.seconds * 1000));
  }
}

/** The job log has no room for warnings, but the spider's own file has what its checks found. */
function judgementInDataset(workspace: Workspace, { id, project }: RunRow, spider: string): Partial<JobJudgement> {
  try {
    const judged = readDataset(spiderDataDir(workspace, project, spider), latestProfile);
    if (judged?.run !== id) return {};
    return { judgedBy: 'crawl', warnings: judged.findings.map((finding) => warningOf(finding, { project, spider })) };
  } catch {
    // The spider's next job will say what is wrong with its file.
    return {};
  }
}

function successesIn(jobLog: string): Map<number, JobLogRow> {
  try {
    return new Map(readJobLog(jobLog).rows.flatMap((row) => (row.succeeded ? [[row.seq, row]] : [])));
  } catch {
    // A log that a power cut damaged must not keep every later run from starting.
    return new Map();
  }
}
