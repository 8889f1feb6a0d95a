// A piece of a job's, an attempt's or a hook's log, as the API gives it.
import { existsSync, statSync } from 'node:fs';
import { NotFoundError } from '../../errors/user-error.js';
import { rotatedLogFile, sizeOfLog } from '../../fleet/spider-log.js';
import type { HookName } from '../../model/hooks.js';
import type { LogQuery, LogReply } from '../../model/routes/run-routes.js';
import { hookLogFile, runLogDir, spiderLogFile, type Workspace } from '../../model/workspace.js';
import { attemptsOf, type JobRecord, jobOf } from '../../store/job-records.js';
import type { Store } from '../../store/store.js';
import type { AttemptRow } from '../../store/tables.js';
import { counted } from '../../text/wording.js';
import { hookViewsOf } from '../hooks/view-hooks.js';
import { type ByteRange, offsetOfLastLines, offsetOfLastPiece, readLogFrom, WHOLE_LOG } from './log-file.js';
import { requireRun } from './view-runs.js';

const DEFAULT_LINES = 200;
const REMOVED: LogReply = { lines: [], offset: 0, ended: true, skippedBytes: 0, removed: true };

export function requireJob(store: Store, run: string, spider: string): JobRecord {
  const job = jobOf(store, requireRun(store, run).id, spider);
  if (!job) throw new NotFoundError(`run ${run} has no spider ${spider}; see crawlctl runs ${run}`);
  return job;
}

/** Read `isOver` from the record first: all that was written is then in the file. */
function pieceOf(file: string, range: ByteRange, isOver: boolean, query: LogQuery): LogReply {
  const { offset, lines = DEFAULT_LINES, latest } = query;
  // An offset past the end is from before the log was rotated.
  const known = offset !== undefined && offset > (sizeOfLog(file) ?? offset) ? 0 : offset;
  const from = known === undefined ? offsetOfLastLines(file, lines, range) : Math.max(known, range.from);
  const start = latest ? offsetOfLastPiece(file, { from, to: range.to }) : from;
  const piece = readLogFrom(file, start, range.to);
  const ended = isOver && readLogFrom(file, piece.offset, range.to).lines.length === 0;
  return { ...piece, ended, skippedBytes: start - (known === undefined ? range.from : from), removed: false };
}

/** Null if the attempt's lines are no longer in the file. `starts` are where each later attempt began. */
function rangeOf(file: string, attempt: AttemptRow, starts: readonly number[]): ByteRange | null {
  const { logFrom, logTo, startedAt, seconds } = attempt;
  if (logFrom === null) return WHOLE_LOG;
  const rotatedAt = statSync(rotatedLogFile(file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (starts.length > 0 && rotatedAt > (startedAt ?? 0) + (seconds ?? 0) * 1000) return null;
  const from = rotatedAt > (startedAt ?? 0) ? 0 : logFrom;
  // A resume begins a new file if the old one has been removed.
  if (starts.some((start) => start < (logTo ?? from))) return null;
  return { from, to: logTo ?? starts[0] ?? WHOLE_LOG.to };
}

/** Attempts count from 1 in the order of the job's history, and one that has yet to end is the next. */
export function jobLogPiece(
  workspace: Workspace,
  store: Store,
  job: JobRecord,
  { attempt, ...query }: LogQuery & { readonly attempt?: number },
): LogReply {
  const file = spiderLogFile(runLogDir(workspace, job.project, job.run), job.spider);
  const ended = attemptsOf(store, job.run, job.spider);
  const isOver = job.state === 'done';
  if (!existsSync(file) && (ended.length > 0 || (isOver && job.log !== null))) return { ...REMOVED, ended: isOver };
  if (attempt === undefined) return pieceOf(file, WHOLE_LOG, isOver, query);

  const isUnderWay = job.startedAt !== null && (job.state === 'running' || job.state === 'paused');
  const attempts = isUnderWay ? [...ended, { ...job, logTo: null }] : ended;
  const chosen = attempts[attempt - 1];
  if (!chosen)
    throw new NotFoundError(`${job.spider} has had ${counted(attempts.length, 'attempt')} in run ${job.run}`);
  const starts = attempts.slice(attempt).flatMap(({ logFrom }) => logFrom ?? []);
  const range = rangeOf(file, chosen, starts);
  return range ? pieceOf(file, range, attempt <= ended.length, query) : REMOVED;
}

/** A hook that has run again has added to the same log. */
export function hookLogPiece(
  workspace: Workspace,
  store: Store,
  run: string,
  { hook, spider, ...query }: LogQuery & { readonly hook: HookName; readonly spider?: string },
): LogReply {
  const { project } = requireRun(store, run);
  const calls = hookViewsOf(workspace, store, run).filter(
    (call) => call.hook === hook && call.spider === (spider ?? null),
  );
  if (calls.length === 0)
    throw new NotFoundError(
      `run ${run} has no ${hook} hook${spider ? ` for ${spider}` : ''}; see crawlctl runs ${run}`,
    );
  const file = hookLogFile(runLogDir(workspace, project, run), hook, spider ?? null);
  const isOver = calls.every(({ state }) => state !== 'queued' && state !== 'running');
  if (isOver && calls.some(({ log }) => log !== null) && !existsSync(file)) return REMOVED;
  return pieceOf(file, WHOLE_LOG, isOver, query);
}
