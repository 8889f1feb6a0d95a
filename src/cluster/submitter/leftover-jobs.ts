// What becomes of a job that a dead or interrupted submitter left in the cluster.
import type { JobState } from '../database/job-queues.js';
import type { MailboxLabel } from '../database/mailboxes.js';
import { versionOfQueue } from '../policy.js';

/** What a run takes over. A resume from a job log is a new run that continues others. */
export interface Inheritance {
  readonly ofAnyRun: boolean;
  readonly failures: boolean;
}

/**
 * `adopt` follows it to its end. `salvage` stops it and continues from its checkpoint, as on one machine.
 * `drop` stops it and keeps nothing. `yield` leaves the spider to it, and `ignore` runs regardless of it.
 */
export type LeftoverAction = 'adopt' | 'salvage' | 'drop' | 'yield' | 'ignore';

export interface NewJob {
  readonly label: MailboxLabel;
  readonly trial: boolean;
  readonly fresh: boolean;
  readonly inherits: Inheritance;
}

export function actionForLeftover(earlier: MailboxLabel, job: JobState, newJob: NewJob): LeftoverAction {
  const { label, trial, fresh, inherits } = newJob;
  const isLive = job.state === 'waiting' || job.state === 'active';
  if (earlier.workspace !== label.workspace || trial) return isLive ? 'yield' : 'ignore';
  // What an earlier release left is upgraded as it is opened, but a later one's may be unreadable.
  const lead = versionOfQueue(earlier.queue).localeCompare(versionOfQueue(label.queue), 'en', { numeric: true });
  if (earlier.history !== label.history || lead > 0) return 'drop';
  // No worker of ours takes from an earlier release's queue.
  const hasResultComing = job.state === 'completed' || (isLive && lead === 0);
  const isOurs = (earlier.run === label.run || inherits.ofAnyRun) && earlier.work === label.work && !fresh;
  const failed = job.state === 'completed' && job.completion.end.result.outcome === 'failed';
  return isOurs && hasResultComing && (!failed || inherits.failures) ? 'adopt' : 'salvage';
}
