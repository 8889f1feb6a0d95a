import type { CrawlChanges } from './crawl-counts.js';
import type { Outcome, ReasonOf } from './reasons.js';
import type { JudgedBy, ScrapyStats, Warning } from './warnings.js';

export type { Outcome };
export type Reason = ReasonOf<Outcome>;
export type FailureReason = ReasonOf<'failed'>;
export type OutcomeWithReason = { [Of in Outcome]: { readonly outcome: Of; readonly reason: ReasonOf<Of> } }[Outcome];

/** An outcome and its reason, with one line for people on why. */
export type ExplainedOutcome = OutcomeWithReason & { readonly detail: string | null };

/** What one attempt did. Null stands for what is not known, such as the pages of a command that reports none. */
export interface Measurements {
  readonly exitCode: number | null;
  readonly signal: string | null;
  readonly seconds: number;
  readonly pages: number | null;
  readonly items: number | null;
  readonly peakMemoryMb: number | null;
  /** Relative to the workspace, where it lies inside. */
  readonly output: string | null;
  readonly log: string | null;
}

export const NOTHING_MEASURED: Measurements = {
  exitCode: null,
  signal: null,
  seconds: 0,
  pages: null,
  items: null,
  peakMemoryMb: null,
  output: null,
  log: null,
};

/** How a spider's part in a run ended. The measurements are those of its last attempt. */
export type JobResult = {
  readonly spider: string;
  readonly attempts: number;
  /** Of a built-in crawl that was published or held. The spider's own file stores them, and the run's record does not. */
  readonly changes: CrawlChanges | null;
  readonly warnings: readonly Warning[];
  /** Null for a job that never ran. */
  readonly judgedBy: JudgedBy | null;
  readonly stats: ScrapyStats | null;
  /** It has a fault, and the operator has muted it. */
  readonly muted?: true;
} & ExplainedOutcome &
  Measurements;

export type JobJudgement = Pick<JobResult, 'warnings' | 'judgedBy' | 'stats'>;

export function isDegraded(job: { readonly outcome: Outcome | null; readonly warnings: readonly Warning[] }): boolean {
  return job.outcome === 'ok' && job.warnings.length > 0;
}

export function resultWithoutAttempt(spider: string, explained: ExplainedOutcome): JobResult {
  return {
    spider,
    ...explained,
    attempts: 0,
    ...NOTHING_MEASURED,
    changes: null,
    warnings: [],
    judgedBy: null,
    stats: null,
  };
}

/** `waiting` is between two attempts, and `paused` is paused by the operator. */
export type JobState = 'queued' | 'running' | 'paused' | 'waiting' | 'done';

/** Why a crawler keeps below its rate of its own accord, and the rate that it keeps for that host. */
export interface Slowdown {
  readonly reason: string;
  readonly pagesPerSecond: number;
}

export interface JobProgress {
  readonly spider: string;
  readonly state: 'running' | 'paused' | 'stopping';
  readonly attempt: number;
  readonly seconds: number;
  readonly pages: number | null;
  readonly items: number | null;
  readonly memoryMb: number | null;
  /** The rate that the operator has set. */
  readonly pagesPerSecond?: number | undefined;
  readonly slowed?: Slowdown | undefined;
}

export type Tally = Record<Outcome, number>;

export function tallyOf(results: Iterable<{ readonly outcome: Outcome | null }>): Tally {
  const tally: Tally = { ok: 0, failed: 0, skipped: 0, interrupted: 0, 'not-started': 0 };
  for (const { outcome } of results) if (outcome) tally[outcome] += 1;
  return tally;
}
