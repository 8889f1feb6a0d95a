import type { JobResult } from '../../model/jobs.js';
import { REASONS } from '../../model/reasons.js';

export interface RetryPolicy {
  /** In all, the first included. */
  readonly attempts: number;
  readonly firstDelaySeconds: number;
}

const LONGEST_DELAY_SECONDS = 3600;
/** The shell's codes for a command that is missing or cannot be run. */
const HOPELESS_EXIT_CODES: readonly (number | null)[] = [126, 127];

/** Seconds until the next attempt, or null when there is to be none. */
export function retryDelayAfter(result: JobResult, policy: RetryPolicy): number | null {
  if (result.outcome !== 'failed' || result.attempts >= policy.attempts) return null;
  if (!REASONS[result.reason].retried || HOPELESS_EXIT_CODES.includes(result.exitCode)) return null;
  const { firstDelaySeconds } = policy;
  const doubled = firstDelaySeconds * 2 ** Math.min(result.attempts - 1, 64);
  return Math.min(doubled, Math.max(firstDelaySeconds, LONGEST_DELAY_SECONDS));
}
