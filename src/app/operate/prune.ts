import { existsSync, rmSync } from 'node:fs';
import { isRunId } from '../../model/runs.js';
import { runLogDir, type Workspace } from '../../model/workspace.js';
import { deleteRun, projectsWithRuns, runsEndedBefore } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import { deleteTasksBefore } from '../../store/task-records.js';
import { parseRetention } from '../../text/duration.js';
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

export function retentionFromEnvironment(): Retention {
  return {
    logSeconds: parseRetention(process.env.PARALLEL_CRAWL_KEEP_LOGS || '30d', 'PARALLEL_CRAWL_KEEP_LOGS'),
    historySeconds: parseRetention(process.env.PARALLEL_CRAWL_KEEP_HISTORY || '180d', 'PARALLEL_CRAWL_KEEP_HISTORY'),
  };
}

function oldRuns(store: Store, { project }: PruneRequest, seconds: number): { project: string; id: string }[] {
  return (project === undefined ? projectsWithRuns(store) : [project]).flatMap((name) =>
    runsEndedBefore(store, name, Math.max(0, Date.now() - seconds * 1000)).map(({ id }) => ({ project: name, id })),
  );
}

/** Writes nothing to the database, so it works on a full disk. */
export function pruneLogs(workspace: Workspace, store: Store, request: PruneRequest): Omit<Pruned, 'runs'> {
  // A run's logs go with its record at the latest, since only the record says that the folder is ours.
  const folders = oldRuns(store, request, Math.min(request.logSeconds, request.historySeconds))
    .filter(({ id }) => isRunId(id))
    .map(({ project, id }) => runLogDir(workspace, project, id))
    .filter((folder) => existsSync(folder));
  const logBytes = folders.reduce((bytes, folder) => bytes + bytesUnder(folder), 0);
  if (!request.dryRun) for (const folder of folders) rmSync(folder, { recursive: true, force: true });
  return { logFolders: folders.length, logBytes };
}

/** Removes old logs and old runs. Published data, live runs and each project's latest run always stay. */
export function prune(workspace: Workspace, store: Store, request: PruneRequest): Pruned {
  const logs = pruneLogs(workspace, store, request);
  const runs = oldRuns(store, request, request.historySeconds);
  if (!request.dryRun) {
    for (const { id } of runs) deleteRun(store, id);
    deleteTasksBefore(store, Math.max(0, Date.now() - request.historySeconds * 1000), request.project);
  }
  return { ...logs, runs: runs.length };
}
