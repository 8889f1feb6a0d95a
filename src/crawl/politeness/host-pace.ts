import type { Slowdown } from '../../model/jobs.js';
import { maxInFlight, turnTime } from './rate.js';
import { Throttle } from './throttle.js';

/** When one spider may next ask one host, by its own limits. */
export class HostPace {
  readonly throttle: Throttle = new Throttle();
  crawlDelayMs = 0;
  inFlight = 0;
  #turnAt = Number.NEGATIVE_INFINITY;
  #closedUntil = Number.NEGATIVE_INFINITY;

  /** The limit while the host is well. */
  usualInterval(configuredMs: number): number {
    return Math.max(configuredMs, this.crawlDelayMs);
  }

  dueAt(configuredMs: number): number {
    return Math.max(this.#turnAt + this.#interval(configuredMs), this.#closedUntil);
  }

  hasRoom(configuredMs: number): boolean {
    return this.inFlight < maxInFlight(this.#interval(configuredMs));
  }

  take(configuredMs: number, now: number): void {
    this.#turnAt = turnTime(this.dueAt(configuredMs), now);
    this.inFlight += 1;
  }

  closeUntil(time: number): void {
    this.#closedUntil = Math.max(this.#closedUntil, time);
  }

  slowdown(host: string, configuredMs: number, now: number): Slowdown | null {
    if (this.#closedUntil > now) return { reason: `${host} asks us to wait, with Retry-After`, pagesPerSecond: 0 };
    const intervalMs = this.#interval(configuredMs);
    if (intervalMs <= configuredMs) return null;
    const isThrottled = intervalMs > this.crawlDelayMs;
    const reason = isThrottled ? `${host} ${this.throttle.cause}` : `the robots.txt of ${host} sets a Crawl-delay`;
    return { reason, pagesPerSecond: 1000 / intervalMs };
  }

  #interval(configuredMs: number): number {
    return Math.max(this.usualInterval(configuredMs), this.throttle.intervalMs);
  }
}
