import type { Clock } from '../machine/clock.js';
import type { NetworkOutage } from '../model/contact.js';
import type { JobResult } from '../model/jobs.js';
import type { FleetEvent } from './fleet-events.js';
import type { JobOutput } from './job-output.js';
import type { AttemptResult, FleetJob, Launcher } from './launcher.js';
import type { Capacity } from './policy/admission.js';
import type { ParsedSettings } from './policy/run-settings.js';
import type { RunStop } from './policy/run-stop.js';
import type { RunRecord } from './run-record.js';

export interface SettledJob {
  readonly job: FleetJob;
  readonly result: JobResult;
}

/** What a supervisor is asked to do. */
export interface SupervisorPlan {
  /** In start order. */
  readonly jobs: readonly FleetJob[];
  /** Jobs whose result is known beforehand, such as invalid ones. */
  readonly settled: readonly SettledJob[];
  readonly capacity: Capacity;
  /** How many jobs the plan counted on running at once. Under `-j auto`, the slots are only a ceiling. */
  readonly atOnce: number;
  readonly settings: ParsedSettings;
  /** Jobs of the same run that ended before this part of it, and count in the total of the halt rule. */
  readonly endedBefore?: number;
}

/** What a supervisor needs to wait out an outage of its own network. No method rejects. */
export interface NetworkAccess {
  /** Whether `--probe` exits 0. Null if it cannot be run. */
  readonly runProbe?: ((signal: AbortSignal) => Promise<boolean | null>) | undefined;
  /** Whether the start page of any of these built-in spiders answers. */
  readonly answers?: ((jobs: readonly FleetJob[], signal: AbortSignal) => Promise<boolean>) | undefined;
  /** Whether a command left its `{output}` empty, though it should have items. */
  wroteNothing(job: FleetJob): boolean;
  /** The job's attempt will have no result. */
  discard(job: FleetJob): void;
}

/** Everything outside that a supervisor touches. */
export interface FleetSurroundings {
  readonly clock: Clock;
  /** How often jobs are measured and requests are read. A simulation raises it, to make hours cheap. */
  readonly watchMs?: number;
  readonly launcher: Launcher;
  readonly record: RunRecord;
  readonly network?: NetworkAccess;
  outputFor(job: FleetJob): JobOutput;
  /** Turns an attempt into the job's result, for example by publishing its items. */
  conclude(job: FleetJob, attempt: AttemptResult): Promise<JobResult>;
  /** The commands that follow jobs. They hear of each stop, and may keep a job waiting. */
  readonly hooks?: { keepWaiting(job: FleetJob): boolean; stop(stop: RunStop): void };
  emit(event: FleetEvent): void;
}

export interface FleetResult {
  readonly status: 'finished' | 'halted' | 'interrupted';
  readonly exitStatus: number;
  readonly results: readonly JobResult[];
  readonly outages: readonly NetworkOutage[];
}
