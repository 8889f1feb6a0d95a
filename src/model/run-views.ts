// Runs and jobs as commands and routes show them. Times are ISO 8601.
import type { JobState, Outcome, Reason, Slowdown, Tally } from './jobs.js';
import type { RunStatus } from './runs.js';

export interface RunView {
  readonly run: string;
  readonly project: string;
  readonly status: RunStatus;
  readonly paused: boolean;
  readonly trial: boolean;
  /** A batch or a recrawl. */
  readonly lists: boolean;
  /** Whether its supervisor died without ending it. */
  readonly crashed: boolean;
  /** The supervisor's, while it runs. */
  readonly pid: number | null;
  readonly slots: number;
  readonly startedAt: string;
  readonly endedAt: string | null;
  readonly seconds: number;
  readonly exitStatus: number | null;
  readonly total: number;
  readonly tally: Tally;
}

export interface AttemptView {
  readonly outcome: Outcome | null;
  readonly reason: Reason;
  readonly detail: string | null;
  readonly exitCode: number | null;
  readonly signal: string | null;
  readonly startedAt: string | null;
  readonly seconds: number | null;
  readonly pages: number | null;
  readonly items: number | null;
  readonly peakMemoryMb: number | null;
}

export interface JobView extends AttemptView {
  readonly spider: string;
  readonly seq: number;
  readonly state: JobState;
  readonly attempts: number;
  /** Now, while it runs. */
  readonly memoryMb: number | null;
  readonly output: string | null;
  readonly log: string | null;
}

export interface RunDetail extends RunView {
  readonly jobs: readonly (JobView & { readonly history: readonly AttemptView[] })[];
}

export interface MemorySample {
  readonly at: string;
  /** Of all the run's jobs together. */
  readonly usedMb: number;
  /** What they might have used: their own, and what the machine had free beyond its reserve. */
  readonly budgetMb: number;
  readonly jobs: number;
}

export interface RunTelemetry {
  /** Null once it has ended, and while there is nothing to go by. */
  readonly etaSeconds: number | null;
  /** Oldest first; further apart as the run goes on. */
  readonly memory: readonly MemorySample[];
}

/** Rates are pages a second for each host, and null is no limit. */
export interface CrawlSpeed {
  /** The definition's own. */
  readonly configured: number | null;
  /** What the operator has set for this run, or null if nothing. */
  readonly override: number | null;
  /** Why the crawler keeps below that rate of its own accord, and the rate that it keeps. */
  readonly slowed: Slowdown | null;
  /** The live run that has the spider, and its state there. */
  readonly run: string | null;
  readonly state: JobState | null;
}

export interface WorkspaceStatus {
  /** With the jobs that are running, paused or waiting for a retry. */
  readonly live: readonly (RunView & { readonly queued: number; readonly jobs: readonly JobView[] })[];
  /** Each project's latest run that has ended. */
  readonly latest: readonly RunView[];
  /** Earlier runs of the last two days that left spiders which nothing has run since, such as a batch that was killed. */
  readonly unfinished: readonly RunView[];
}

export function isoTime(time: number | null | undefined): string | null {
  return time === null || time === undefined ? null : new Date(time).toISOString();
}

export function runState({ status, paused, crashed }: RunView): string {
  if (crashed) return 'crashed';
  return status === 'running' && paused ? 'paused' : status;
}
