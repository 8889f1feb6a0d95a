// Replies about runs, for the OpenAPI document.
import { z } from 'zod';
import type { AcceptReply } from '../../model/api.js';
import type { FailureReason, JobState } from '../../model/jobs.js';
import { ALL_REASONS, FAILURE_REASONS, OUTCOMES } from '../../model/reasons.js';
import type { JobView, RunDetail, RunTelemetry, RunView, WorkspaceStatus } from '../../model/run-views.js';

const [text, number, flag, time] = [z.string(), z.number(), z.boolean(), z.iso.datetime().meta({ pattern: undefined })];

const outcome = z.enum(OUTCOMES);

export const isoTime: z.ZodType<string> = time;
export const failureReason: z.ZodType<FailureReason> = z.enum(FAILURE_REASONS);
export const jobState: z.ZodType<JobState> = z.enum(['queued', 'running', 'paused', 'waiting', 'done']);

const attempt = z.object({
  outcome: outcome.nullable(),
  reason: z.enum(ALL_REASONS).nullable(),
  detail: text.nullable(),
  exitCode: number.nullable(),
  signal: text.nullable(),
  startedAt: time.nullable(),
  seconds: number.nullable(),
  pages: number.nullable(),
  items: number.nullable(),
  peakMemoryMb: number.nullable(),
});

const job = attempt.extend({
  spider: text,
  seq: number,
  state: jobState,
  attempts: number,
  memoryMb: number.nullable(),
  output: text.nullable(),
  log: text.nullable(),
});

const run = z.object({
  run: text,
  project: text,
  status: z.enum(['running', 'finished', 'halted', 'interrupted']),
  paused: flag,
  trial: flag,
  lists: flag.describe('A batch or a recrawl'),
  crashed: flag,
  pid: number.nullable(),
  slots: number,
  startedAt: time,
  endedAt: time.nullable(),
  seconds: number,
  exitStatus: number.nullable(),
  total: number,
  tally: z.record(outcome, number),
});

export const runView: z.ZodType<RunView> = run;
export const jobInRun: z.ZodType<JobView & { run: string }> = job.extend({ run: text });

export const runReply: z.ZodType<RunDetail & RunTelemetry> = run.extend({
  jobs: z.array(job.extend({ history: z.array(attempt) })),
  etaSeconds: number.nullable(),
  memory: z.array(z.object({ at: time, usedMb: number, budgetMb: number, jobs: number })),
});

export const workspaceStatus: z.ZodType<WorkspaceStatus> = z.object({
  live: z.array(run.extend({ queued: number, jobs: z.array(job) })),
  latest: z.array(run),
  unfinished: z.array(run),
});

export const acceptance: z.ZodType<AcceptReply> = z.object({
  project: text,
  accepted: z.array(z.object({ spider: text, items: number, output: text })),
  refused: z.array(z.object({ spider: text, detail: text })),
});
