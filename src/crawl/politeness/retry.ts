import type { Settings } from '../../model/definition.js';
import type { FetchFailure, FetchResponse } from '../fetch/fetcher.js';

/** Scrapy's RETRY_HTTP_CODES. */
const TRANSIENT_STATUSES = new Set([408, 429, 500, 502, 503, 504, 522, 524]);
const DEFAULT_RETRIES = 2;
const FIRST_BACK_OFF_MS = 500;
const MAX_BACK_OFF_MS = 30_000;

/** A host that asks for this wait or a longer one is left for the next start. WordPress asks for this one during maintenance. */
export const MAX_RETRY_AFTER_MS = 600_000;

export function isTransientFault(answer: FetchResponse | FetchFailure): boolean {
  return answer.ok ? TRANSIENT_STATUSES.has(answer.status) : answer.retryable;
}

/** How long to wait after this many failed attempts, or null when they are used up. */
export function backOffMs(attempts: number, settings: Settings): number | null {
  if (attempts > (settings.RETRY_TIMES ?? DEFAULT_RETRIES)) return null;
  return Math.min(FIRST_BACK_OFF_MS * 2 ** (attempts - 1), MAX_BACK_OFF_MS);
}

/** HTTP's dates are in UTC, also in the form that names no zone, which `Date.parse` would take for local time. */
function httpDate(text = ''): number {
  const hasNoZone = /[ T]\d\d?:\d\d:\d\d(\.\d+)?( \d{4})?$/.test(text);
  return Date.parse(hasNoZone ? `${text.replace(/(?<=\d)T/, ' ')} GMT` : text);
}

/** The wait that a 429 or 503 asks for, or 0. A date is compared with the server's own clock. */
export function retryAfterMs(answer: Pick<FetchResponse, 'ok' | 'status' | 'headers'> | FetchFailure): number {
  if (!answer.ok || (answer.status !== 429 && answer.status !== 503)) return 0;
  const value = answer.headers['retry-after']?.trim() ?? '';
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  const wait = httpDate(value) - (httpDate(answer.headers.date) || Date.now());
  return Math.max(wait || 0, 0);
}
