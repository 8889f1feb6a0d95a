import { formatDuration } from '../../text/duration.js';
import { describeStatus } from '../describe-status.js';
import type { FetchFailure, FetchResponse } from '../fetch/fetcher.js';
import { MAX_RETRY_AFTER_MS, retryAfterMs } from './retry.js';

/** Why nothing may be fetched from a host for now. */
export interface Outage {
  readonly result: 'failed' | 'refused';
  readonly reason: string;
}

/** For an answer whose Retry-After is too long to sit out. */
export function longClosure(answer: FetchResponse | FetchFailure): Outage | null {
  const wait = retryAfterMs(answer);
  if (!answer.ok || wait < MAX_RETRY_AFTER_MS) return null;
  const reason = `${describeStatus(answer.status)}, with a Retry-After of ${formatDuration(wait / 1000)}`;
  return { result: answer.status === 429 ? 'refused' : 'failed', reason };
}
