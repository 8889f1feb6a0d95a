import { UserError } from '../../../errors/user-error.js';
import type { FleetJob } from '../../../fleet/launcher.js';
import { stoppingSeconds } from '../../../fleet/policy/deadline.js';
import { inStartOrder } from '../../../fleet/policy/order.js';
import { type Projection, project } from '../../../fleet/policy/projection.js';
import type { ParsedSettings } from '../../../fleet/policy/run-settings.js';
import type { RunOptions } from '../../../model/runs.js';
import { parseDeadline } from '../../../text/deadline.js';
import { localTime } from '../../../text/wording.js';

export interface PlannedOrder extends Projection<FleetJob> {
  /** Seconds from the start until the jobs are stopped, or null without a deadline. */
  readonly window: number | null;
}

/** Names run in the order given, as in GNU parallel, unless a deadline or a dependency needs a plan. */
export function planOrder(
  jobs: readonly FleetJob[],
  isNamed: boolean,
  settings: ParsedSettings,
  slots: number,
  now: number = Date.now(),
): PlannedOrder {
  const { until, grace, delay } = settings;
  const secondsLeft = until === null ? null : (until - now) / 1000;
  const window = secondsLeft === null ? null : secondsLeft - stoppingSeconds(secondsLeft, grace);
  const keepsOrder = isNamed && window === null && jobs.every(({ after }) => after.length === 0);
  return { ...project(keepsOrder ? jobs : inStartOrder(jobs), { slots, delaySeconds: delay, window }), window };
}

/** A run keeps its deadline as a moment, and a resume inherits that only while it lies ahead. */
export function withDeadlineFixed(options: RunOptions, given: RunOptions, askedAt: number): RunOptions {
  const { until, ...others } = options;
  if (until === undefined) return options;
  const at = parseDeadline(String(until), '--until', askedAt);
  if (at > askedAt) return { ...others, until: new Date(at).toISOString() };
  if (given.until === undefined) return others;
  throw new UserError(`--until: ${localTime(at)} has passed; give a later time`);
}
