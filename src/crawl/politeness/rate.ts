import type { Settings } from '../../model/definition.js';

const DEFAULT_PAGES_PER_SECOND = 3;
/** A request that starts at most this late counts as on time, so that late timers do not lower the rate. */
const TIMER_LATENESS_MS = 15;

/** Milliseconds on a clock that never steps, and that all processes of a machine share. */
export function monotonicNow(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

/** Milliseconds between requests to one host; 0 is no limit. Of two limits, the stricter holds. */
export function configuredInterval(settings: Settings): number {
  const { DOWNLOAD_DELAY: delay, MAX_PAGES_PER_SECOND: rate } = settings;
  const pagesPerSecond = rate ?? (delay === undefined ? DEFAULT_PAGES_PER_SECOND : 0);
  return Math.max((delay ?? 0) * 1000, intervalOf(pagesPerSecond));
}

export function intervalOf(pagesPerSecond: number): number {
  return pagesPerSecond > 0 ? 1000 / pagesPerSecond : 0;
}

export function speedOf(intervalMs: number): number | null {
  return intervalMs > 0 ? Number((1000 / intervalMs).toPrecision(6)) : null;
}

/** At N pages a second, N requests at most. */
export function maxInFlight(intervalMs: number): number {
  return Math.max(1, Math.ceil(1000 / intervalMs - 1e-6));
}

/** The moment from which the next interval counts. */
export function turnTime(dueAt: number, now: number): number {
  return now - dueAt <= TIMER_LATENESS_MS ? dueAt : now;
}
