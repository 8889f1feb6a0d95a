const SLOW_LATENCY_MS = 1500;
const MIN_BRAKE_MS = 200;
const MAX_BRAKE_MS = 10_000;
/** A run of broken pages looks like a struggling host, and must not bring the crawl to a standstill. */
const MAX_ERROR_BRAKE_MS = 1000;
const RELEASE_BELOW_MS = 20;
const RECOVERY = 0.7;
const LATENCY_WEIGHT = 0.3;

export interface Observation {
  readonly startedAt: number;
  readonly latencyMs: number;
  /** Null for a request that timed out. */
  readonly status: number | null;
  readonly isRetry: boolean;
}

/** Worded to follow the host's name. */
const CAUSES = {
  slow: 'answers slowly',
  timeouts: 'lets requests time out',
  tooMany: 'answers 429 Too Many Requests',
  serverErrors: 'answers with 5xx server errors',
};

/** Slows the requests to a host that is struggling, and lets go as it recovers. */
export class Throttle {
  /** The least time between requests; 0 while the host is well. */
  intervalMs = 0;
  cause: string | null = null;
  #latencyMs = 0;
  #errorsInRow = 0;
  #brakedAt = Number.NEGATIVE_INFINITY;

  observe({ startedAt, latencyMs, status, isRetry }: Observation, usualIntervalMs: number, now: number): void {
    this.#latencyMs += LATENCY_WEIGHT * (Math.min(latencyMs, MAX_BRAKE_MS) - this.#latencyMs);
    // Requests sent before the last slowdown cannot show whether it helped.
    const isNews = startedAt >= this.#brakedAt;

    if (status === null || status === 429 || status >= 500) {
      // One broken page, however often it is tried, is no sign of a struggling host.
      if (!isRetry) this.#errorsInRow += 1;
      if (!isNews || !(status === 429 || (!isRetry && this.#errorsInRow > 1))) return;
      const doubled = 2 * Math.max(this.intervalMs, usualIntervalMs);
      const cap = status === 429 ? MAX_BRAKE_MS : Math.max(MAX_ERROR_BRAKE_MS, 2 * usualIntervalMs, this.intervalMs);
      this.intervalMs = Math.min(Math.max(doubled, MIN_BRAKE_MS), cap);
      this.cause = status === null ? CAUSES.timeouts : status === 429 ? CAUSES.tooMany : CAUSES.serverErrors;
      this.#brakedAt = now;
      return;
    }

    this.#errorsInRow = 0;
    if (Math.min(this.#latencyMs, latencyMs) > SLOW_LATENCY_MS) {
      this.intervalMs = this.#latencyMs;
      this.cause = CAUSES.slow;
    } else if (isNews) {
      this.intervalMs *= RECOVERY;
    }
    if (this.intervalMs <= Math.max(usualIntervalMs, RELEASE_BELOW_MS)) {
      this.intervalMs = 0;
      this.cause = null;
    }
  }
}
