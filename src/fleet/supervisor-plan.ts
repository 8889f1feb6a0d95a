import type { Clock } from '../machine/clock.js';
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
  readonly settings: ParsedSettings;
}

/** Everything outside that a supervisor touches. */
export interface FleetSurroundings {
  readonly clock: Clock;
  /** How often jobs are measured and requests are read. A simulation raises it, to make hours cheap. */
  readonly watchMs?: number;
  readonly launcher: Launcher;
  readonly record: RunRecord;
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
}
