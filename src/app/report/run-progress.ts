import { NotFoundError } from '../../errors/user-error.js';
import type { QueryOf } from '../../model/api.js';
import type { LogReply } from '../../model/routes/run-routes.js';
import type { RunTelemetry } from '../../model/run-views.js';
import { runLogDir, spiderLogFile, type Workspace } from '../../model/workspace.js';
import { type JobRecord, jobOf } from '../../store/job-records.js';
import type { Store } from '../../store/store.js';
import { memorySamplesOf, pulseOf } from '../../store/telemetry-records.js';
import { offsetOfLastLines, readLogFrom } from '../operate/log-file.js';
import { requireRun } from '../operate/view-runs.js';

const DEFAULT_LINES = 200;

export function runTelemetry(store: Store, run: string): RunTelemetry {
  return {
    etaSeconds: requireRun(store, run).status === 'running' ? pulseOf(store, run).etaSeconds : null,
    memory: memorySamplesOf(store, run).map(({ takenAt, usedMb, budgetMb, jobs }) => ({
      at: new Date(takenAt).toISOString(),
      usedMb,
      budgetMb,
      jobs,
    })),
  };
}

export function requireJob(store: Store, run: string, spider: string): JobRecord {
  const job = jobOf(store, requireRun(store, run).id, spider);
  if (!job) throw new NotFoundError(`run ${run} has no spider ${spider}; see crawlctl runs ${run}`);
  return job;
}

/** The path is made from the job's record, which was read first: all that an ended job wrote is then in the file. */
export function logPieceOf(
  workspace: Workspace,
  job: JobRecord,
  { offset, lines = DEFAULT_LINES }: QueryOf<'GET /runs/:run/jobs/:spider/log'>,
): LogReply {
  const file = spiderLogFile(runLogDir(workspace, job.project, job.run), job.spider);
  const piece = readLogFrom(file, offset ?? offsetOfLastLines(file, lines));
  return { ...piece, ended: job.state === 'done' && readLogFrom(file, piece.offset).lines.length === 0 };
}
