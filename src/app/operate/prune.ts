import { existsSync, rmSync } from 'node:fs';
import { isRunId } from '../../model/runs.js';
import { runLogDir, type Workspace } from '../../model/workspace.js';
import { deleteRun, projectsWithRuns, runsEndedBefore } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import { deleteTasksBefore } from '../../store/task-records.js';
import { parseDuration } from '../../text/duration.js';
import { bytesUnder } from './bytes-under.js';

export interface Retention {
  readonly logSeconds: number;
  readonly historySeconds: number;
}

export interface PruneRequest extends Retention {
  readonly project?: string | undefined;
  readonly dryRun: boolean;
}

export interface Pruned {
  readonly logFolders: number;
  readonly logBytes: number;
  readonly runs: number;
}

export function parseRetention(typed: string, label: string): number {
  return typed.trim().toLowerCase() === 'forever' ? Number.POSITIVE_INFINITY : parseDuration(typed, label);
}

export function retentionFromEnvironment(env: NodeJS.ProcessEnv = process.env): Retention {
  return {
    logSeconds: parseRetention(env.PARALLEL_CRAWL_KEEP_LOGS || '30d', 'PARALLEL_CRAWL_KEEP_LOGS'),
    historySeconds: parseRetention(env.PARALLEL_CRAWL_KEEP_HISTORY || '180d', 'PARALLEL_CRAWL_KEEP_HISTORY'),
  };
}

/** Removes old logs and old runs. Published data, live runs and each project's latest run always stay. */
export function prune(workspace: Workspace, store: Store, request: PruneRequest, now: number = Date.now()): Pruned {
  const cutoff = (seconds: number): number => Math.max(0, now - seconds * 1000);
  const pruned = { logFolders: 0, logBytes: 0, runs: 0 };
  for (const project of request.project === undefined ? projectsWithRuns(store) : [request.project]) {
    // A run's logs go with its record at the latest, since only the record says that the folder is ours.
    const logCutoff = cutoff(Math.min(request.logSeconds, request.historySeconds));
    for (const { id, endedAt } of runsEndedBefore(store, project, logCutoff)) {
      const folder = runLogDir(workspace, project, id);
      if (isRunId(id) && existsSync(folder)) {
        pruned.logFolders += 1;
        pruned.logBytes += bytesUnder(folder);
        if (!request.dryRun) rmSync(folder, { recursive: true, force: true });
      }
      if (endedAt === null || endedAt >= cutoff(request.historySeconds)) continue;
      pruned.runs += 1;
      if (!request.dryRun) deleteRun(store, id);
    }
  }
  if (!request.dryRun) deleteTasksBefore(store, cutoff(request.historySeconds), request.project);
  return pruned;
}
