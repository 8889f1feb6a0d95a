import type { NetworkOutage } from '../model/contact.js';
import type { JobProgress, JobResult } from '../model/jobs.js';
import type { RunView } from '../model/run-views.js';
import type { Steering } from '../model/runs.js';
import type { AttemptResult, FleetJob } from './launcher.js';
import type { UpstreamState } from './policy/upstreams.js';

/** `later`: a dead run's copy of the spider may still be running. `busy`: the record cannot be written just now. */
export type Claim = 'granted' | 'not-admitted' | 'later' | 'busy' | 'already-running' | 'already-done';

export interface Heartbeat {
  readonly running: readonly JobProgress[];
  readonly paused: boolean;
  readonly slots: number;
  readonly etaSeconds: number | null;
  /** Free memory beyond the machine's reserve. */
  readonly spareMb: number;
  /** Queued spiders that the operator has paused. */
  readonly pausedSpiders: readonly string[];
  readonly outage: RunView['outage'];
  /** So far, with the one that it is waiting out. */
  readonly outages: readonly NetworkOutage[];
  /** Spiders that are not expected to end by the deadline. */
  readonly wontFit: readonly string[];
}

/** The record of a run, shared with the workspace's other runs. No method throws; a fault is reported to its owner. */
export interface RunRecord {
  /** Atomically takes the right to run a spider, if `admits` agrees, given the jobs of other runs. */
  claim(job: FleetJob, attempt: number, admits: (others: number) => boolean): Claim;
  /** The spider stays ours while it waits for another attempt. */
  recordRequeue(job: FleetJob, attempt: AttemptResult): void;
  /** Its attempt has ended, and has no result until the run knows whether its own network was down. */
  recordWait(job: FleetJob): void;
  /** `attempt` is null for a job that never started, and for one whose last attempt is on record already. */
  recordResult(job: FleetJob, result: JobResult, attempt: AttemptResult | null): void;
  /** How these spiders stand in the workspace's other runs. One that no other run has had is left out. */
  statesElsewhere(spiders: readonly string[]): Map<string, UpstreamState>;
  /** Spiders of this run that wait for themselves through other runs, each with the spiders of its circle from itself on. */
  circlesElsewhere(): Map<string, string[]>;
  isMuted(spider: string): boolean;
  heartbeat(state: Heartbeat): void;
  takeSteering(): Steering[];
}
