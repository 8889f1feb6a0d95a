import type { Settings } from '../../model/definition.js';
import { MB } from '../../model/units.js';
import { failure } from './failure.js';
import type { FetchFailure } from './fetcher.js';

export interface Limits {
  readonly timeoutMs: number;
  readonly maxBytes: number;
}

// What "no limit" comes to: a longer timer fires at once, and a longer page fits in no string.
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const LARGEST_BODY = 500 * MB;

export function limitsOf({ DOWNLOAD_TIMEOUT = 60, DOWNLOAD_MAXSIZE = 32 * MB }: Settings = {}): Limits {
  return {
    timeoutMs: Math.min(Math.ceil(DOWNLOAD_TIMEOUT * 1000) || LONGEST_TIMER_MS, LONGEST_TIMER_MS),
    maxBytes: Math.min(Math.ceil(DOWNLOAD_MAXSIZE) || LARGEST_BODY, LARGEST_BODY),
  };
}

export function timedOut({ timeoutMs }: Limits): FetchFailure {
  return failure('timeout', `no complete answer within ${timeoutMs / 1000} s (DOWNLOAD_TIMEOUT)`);
}

export function tooLarge({ maxBytes }: Limits): FetchFailure {
  const size = maxBytes % MB === 0 ? `${maxBytes / MB} MB` : `${maxBytes} bytes`;
  return failure('too-large', `the body is larger than ${size} (DOWNLOAD_MAXSIZE)`);
}
