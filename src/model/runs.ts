import { localIsoTime } from '../text/wording.js';
import type { WorkerFacts } from './cluster.js';
import type { NetworkOutage } from './contact.js';
import type { JobResult } from './jobs.js';
import type { OptionsIn } from './run-options.js';
import type { RunView } from './run-views.js';
import type { Warning } from './warnings.js';

export type RunStatus = 'running' | 'finished' | 'halted' | 'interrupted';

/** The options that a run was given, as typed. A resumed run keeps them unless it is given others. */
export interface RunOptions extends OptionsIn<'record'> {
  /** A PostgreSQL URL, which is stored without its password; false is this machine. */
  cluster?: string | false;
  /** Its jobs work on lists of URLs. */
  lists?: boolean;
  /** Its crawls read their archives in place of the network. */
  replay?: boolean;
  variant?: Variant | undefined;
  /** Its `--exec` was typed at a terminal. */
  byHand?: boolean;
}

/** How a run differs from the nightly one. It is then a trial, though unlike one with `--limit` it can be resumed. */
export type Variant = 'arguments' | 'command';

export function jobLogPathOf(options: RunOptions): string | undefined {
  return options.joblog?.replace(/^\+/, '');
}

export type SizeLimit = 'cpu' | 'memory' | 'minimum' | 'maximum' | 'option' | 'workers';

/** The document of `--dry-run --json`. */
export interface RunPlanReport {
  readonly project: string;
  readonly spiders: { readonly total: number; readonly cloudflare: number; readonly regular: number };
  readonly cores: number;
  readonly availableMb: number;
  readonly memoryPerSpiderMb: number;
  /** Under `-j auto`, the most that it would admit. */
  readonly jobs: number;
  readonly auto: boolean;
  readonly limitedBy: SizeLimit;
  readonly timeoutSeconds: number;
  /** The deadline. */
  readonly until: string | null;
  /** How long all the jobs would take, by their last durations. Null when none has one. */
  readonly projectedSeconds: number | null;
  /** Spiders that would not end by the deadline. */
  readonly wontFit: readonly string[];
  /** The `-j` with which they would, if there is one. */
  readonly jobsToFit: number | null;
  readonly order: readonly string[];
  /** Spiders that will not start, and why. */
  readonly settled: readonly Pick<JobResult, 'spider' | 'outcome' | 'reason' | 'detail'>[];
  /** The run that this one continues. */
  readonly resumes: string | null;
  /** Under `--cluster`. */
  readonly workers?: readonly WorkerFacts[];
}

/** The document of `--json`. */
export interface RunReport {
  readonly run: string;
  readonly project: string;
  readonly status: Exclude<RunStatus, 'running'>;
  readonly exitStatus: number;
  readonly seconds: number;
  /** Faults of the run itself, such as a full disk. */
  readonly errors: readonly string[];
  /** Those that belong to none of its jobs, such as a failed `afterRun` hook. */
  readonly warnings: readonly Warning[];
  /** Only when its own network was down. */
  readonly outages?: readonly NetworkOutage[];
  readonly jobs: readonly JobResult[];
}

export type SteeringAction =
  | { readonly action: 'cancel' | 'pause' | 'drain' | 'unpause' }
  | { readonly action: 'speed'; readonly pagesPerSecond: number | null };

/** A request to a live run, for one spider or for all of them. */
export type Steering = SteeringAction & { readonly spider: string | null };

const RUN_ID = /^\d{8}-\d{6}-[0-9a-f]{4}$/;

/** Local time first, so that the folders under logs/ sort and read well. */
export function runIdAt(time: Date, randomHex: string): string {
  return `${localIsoTime(time).replace(/[-:]/g, '').replace('T', '-')}-${randomHex.slice(0, 4)}`;
}

export function isRunId(text: string): boolean {
  return RUN_ID.test(text);
}

export function runState({ status, paused, crashed, inQueue }: RunView): string {
  if (crashed) return 'crashed';
  if (inQueue && !paused) return 'queued';
  return status === 'running' && paused ? 'paused' : status;
}
