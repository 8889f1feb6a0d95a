import type { Settings } from '../../model/definition.js';
import type { Slowdown } from '../../model/jobs.js';
import { formatDuration } from '../../text/duration.js';
import type { FetchFailure, FetchResponse } from '../fetch/fetcher.js';
import { type Host as HostOf, HostTable, type Limit } from './host-table.js';
import { configuredInterval, intervalOf, speedOf } from './rate.js';
import { MAX_RETRY_AFTER_MS, retryAfterMs } from './retry.js';
import type { HostUse, SharedLimits } from './shared-limits.js';

const DEFAULT_CONCURRENCY = 16;
const DEFAULT_HOST_CONCURRENCY = 8;
const DEFAULT_MAX_CRAWL_DELAY = 10;
const MAX_SLEEP_MS = 1000;

/** An auxiliary request (robots.txt, or a browser's own) obeys the rate but takes no slot, since a page in a slot may wait for it. */
export type TurnKind = 'page' | 'auxiliary';

export interface Turn {
  /** Frees the slot, and learns from the answer how the host is doing. */
  end(answer?: FetchResponse | FetchFailure, isRetry?: boolean): void;
}

export interface SchedulerParts {
  readonly settings: Settings;
  readonly shared: Pick<SharedLimits, 'claim' | 'update' | 'closeHost' | 'closedUntil' | 'forget'>;
  /** The site whose limit a host shares with others, if any. */
  siteOf(host: string): Promise<string> | null;
  now(): number;
  /** A limit on pages in flight, beside CONCURRENT_REQUESTS. */
  capacity(): number;
  say(line: string): void;
  fail(error: unknown): void;
}

interface Waiter {
  readonly kind: TurnKind;
  grant(turn: Turn): void;
}

type Host = HostOf<Waiter>;

/** Hands out turns to make a request, serving hosts in rotation, each at its own pace and its site's. */
export class Scheduler {
  readonly #parts: SchedulerParts;
  readonly #hosts: HostTable<Waiter>;
  /** Hosts with a waiter or a request in flight, the least recently served first. */
  readonly #busy = new Set<Host>();
  #intervalMs: number;
  #pagesInFlight = 0;
  #paused = false;
  #stopped = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(parts: SchedulerParts) {
    this.#parts = parts;
    this.#intervalMs = configuredInterval(parts.settings);
    this.#hosts = new HostTable({
      siteOf: (host) => (parts.settings.RATE_LIMIT_BY === 'host' ? null : parts.siteOf(host)),
      onSiteKnown: () => this.#serve(),
      isIdle: (host) => this.#isIdle(host),
      onForget: ({ name }) => parts.shared.forget(name),
      fail: parts.fail,
    });
  }

  turn(name: string, kind: TurnKind): Promise<Turn> {
    return new Promise((grant) => this.#enqueue(this.#hosts.named(name), { kind, grant }));
  }

  /** For a request whose answer the scheduler never sees. An abort ends the wait, and leaves the turn to another. */
  async waitForTurn(name: string, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const host = this.#hosts.named(name);
    const turn = await new Promise<Turn | null>((resolve) => {
      const giveUp = (): void => {
        resolve(null);
        this.#withdraw(host, waiter);
      };
      const waiter: Waiter = {
        kind: 'auxiliary',
        grant(granted) {
          signal.removeEventListener('abort', giveUp);
          resolve(granted);
        },
      };
      signal.addEventListener('abort', giveUp, { once: true });
      this.#enqueue(host, waiter);
    });
    turn?.end();
  }

  setCrawlDelay(name: string, seconds: number): void {
    const obeyed = Math.min(seconds, this.#parts.settings.MAX_CRAWL_DELAY ?? DEFAULT_MAX_CRAWL_DELAY);
    const { pace } = this.#hosts.named(name);
    if (obeyed * 1000 <= pace.crawlDelayMs) return;
    pace.crawlDelayMs = obeyed * 1000;
    const capped = obeyed < seconds ? `; MAX_CRAWL_DELAY cuts that to ${formatDuration(obeyed)}` : '';
    this.#parts.say(`${name} asks for ${formatDuration(seconds)} between requests${capped}`);
  }

  setSpeed(pagesPerSecond: number | null): void {
    this.#intervalMs = pagesPerSecond === null ? configuredInterval(this.#parts.settings) : intervalOf(pagesPerSecond);
    this.#tellOtherSpiders(this.#hosts.limits);
    this.#serve();
  }

  /** The limit for each host, by the definition or the operator. Null is none. */
  get pagesPerSecond(): number | null {
    return speedOf(this.#intervalMs);
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    this.#serve();
  }

  /** That of the slowest host in use, if any is kept below the rate that was asked for. */
  slowdown(): Slowdown | undefined {
    const now = this.#parts.now();
    return [...this.#busy]
      .flatMap(({ name, pace }) => pace.slowdown(name, this.#intervalMs, now) ?? [])
      .sort((a, b) => a.pagesPerSecond - b.pagesPerSecond)[0];
  }

  /** No further turn is granted. */
  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #enqueue(host: Host, waiter: Waiter): void {
    if (waiter.kind === 'auxiliary') host.waiters.unshift(waiter);
    else host.waiters.push(waiter);
    this.#busy.add(host);
    this.#serve();
  }

  #withdraw(host: Host, waiter: Waiter): void {
    if (this.#stopped) return;
    host.waiters.splice(host.waiters.indexOf(waiter), 1);
    if (host.pace.inFlight === 0 && host.waiters.length === 0) this.#busy.delete(host);
    // Tell the other spiders that this one no longer waits for the host.
    for (const limit of host.limits) limit.waitingSince = null;
    try {
      this.#tellOtherSpiders(host.limits);
    } catch (error) {
      this.#parts.fail(error);
    }
    this.#serve();
  }

  #serve(): void {
    clearTimeout(this.#timer);
    if (this.#stopped) return;
    try {
      const now = this.#parts.now();
      let wakeAt = Number.POSITIVE_INFINITY;
      // A host that is served moves to the end of the set, where this loop meets it again.
      for (const host of this.#busy) wakeAt = Math.min(wakeAt, this.#offerTurn(host, now));
      if (wakeAt === Number.POSITIVE_INFINITY) return;
      this.#timer = setTimeout(() => this.#serve(), Math.min(Math.ceil(wakeAt - now), MAX_SLEEP_MS));
    } catch (error) {
      this.#parts.fail(error);
    }
  }

  /** Returns when to offer again, or infinity if that depends on another event. */
  #offerTurn(host: Host, now: number): number {
    const [waiter] = host.waiters;
    if (!waiter || host.limits.length === 0) return Number.POSITIVE_INFINITY;
    if (waiter.kind === 'page' && !this.#hasSlot(host)) return Number.POSITIVE_INFINITY;
    const dueAt = Math.max(
      ...host.limits.map(({ pace, askAgainAt }) => Math.max(pace.dueAt(this.#intervalMs), askAgainAt)),
    );
    if (dueAt > now) return dueAt;
    const wait = this.#claim(host.limits, waiter.kind, now);
    if (wait > 0) {
      this.#learnOfRetryAfter(host, now);
      return now + wait;
    }

    for (const limit of host.limits) {
      limit.waitingSince = null;
      limit.pace.take(this.#intervalMs, now);
    }
    host.waiters.shift();
    if (waiter.kind === 'page') this.#pagesInFlight += 1;
    this.#busy.delete(host);
    this.#busy.add(host);
    waiter.grant({ end: (answer, isRetry = false) => this.#endTurn(host, waiter.kind, now, answer, isRetry) });
    return Number.POSITIVE_INFINITY;
  }

  /** Takes the turn among all spiders and returns 0, or returns how long they make this one wait. */
  #claim(limits: readonly Limit[], kind: TurnKind, now: number): number {
    for (const limit of limits) limit.waitingSince ??= now;
    const claims = limits.map((limit) => ({ ...this.#use(limit), heldBy: kind === 'page' ? limit.pace.inFlight : 0 }));
    const waits = this.#parts.shared.claim(claims, now);
    for (const [index, limit] of limits.entries()) limit.askAgainAt = now + (waits[index] ?? 0);
    return Math.max(0, ...waits);
  }

  #hasSlot({ pace, limits }: Host): boolean {
    const { settings, capacity } = this.#parts;
    const slots = Math.min(settings.CONCURRENT_REQUESTS || DEFAULT_CONCURRENCY, capacity());
    // Equal shares keep slow hosts from filling every slot.
    const share = Math.max(1, Math.floor(slots / this.#busy.size));
    return (
      !this.#paused &&
      this.#pagesInFlight < slots &&
      pace.inFlight < Math.min(share, settings.CONCURRENT_REQUESTS_PER_DOMAIN || DEFAULT_HOST_CONCURRENCY) &&
      limits.every((limit) => limit.pace.hasRoom(this.#intervalMs))
    );
  }

  #endTurn(
    host: Host,
    kind: TurnKind,
    startedAt: number,
    answer: FetchResponse | FetchFailure | undefined,
    isRetry: boolean,
  ): void {
    if (this.#stopped) return;
    for (const { pace } of host.limits) pace.inFlight -= 1;
    if (kind === 'page') this.#pagesInFlight -= 1;
    if (host.pace.inFlight === 0 && host.waiters.length === 0) this.#busy.delete(host);
    if (answer) this.#honourRetryAfter(host, answer);
    if (answer && kind === 'page') this.#throttle(host, startedAt, answer, isRetry);
    this.#tellOtherSpiders(host.limits);
    this.#serve();
  }

  #honourRetryAfter(host: Host, answer: FetchResponse | FetchFailure): void {
    const wait = retryAfterMs(answer);
    if (wait === 0 || wait >= MAX_RETRY_AFTER_MS) return;
    const now = this.#parts.now();
    this.#close(host, wait, now);
    this.#parts.shared.closeHost(host.name, now + wait);
  }

  /** Otherwise a wait that another spider or an earlier attempt was asked for would show nowhere. */
  #learnOfRetryAfter(host: Host, now: number): void {
    const until = this.#parts.shared.closedUntil(host.name, now);
    if (until > now) this.#close(host, until - now, now);
  }

  #close({ name, pace }: Host, wait: number, now: number): void {
    if (pace.dueAt(0) < now + wait / 2)
      this.#parts.say(`${name} asks us to wait ${formatDuration(wait / 1000)}, with Retry-After`);
    pace.closeUntil(now + wait);
  }

  #throttle({ name, pace }: Host, startedAt: number, answer: FetchResponse | FetchFailure, isRetry: boolean): void {
    if (this.#parts.settings.AUTOTHROTTLE_ENABLED === false || !(answer.ok || answer.fault === 'timeout')) return;
    const now = this.#parts.now();
    const seen = answer.ok
      ? { startedAt, isRetry, latencyMs: answer.latencyMs, status: answer.status }
      : { startedAt, isRetry, latencyMs: now - startedAt, status: null };
    const before = pace.throttle.cause;
    pace.throttle.observe(seen, pace.usualInterval(this.#intervalMs), now);
    const { cause } = pace.throttle;
    if (cause !== before) this.#parts.say(cause ? `slowing down: ${name} ${cause}` : `${name} has recovered`);
  }

  #use({ name, pace, waitingSince }: Limit): HostUse {
    return { host: name, intervalMs: pace.usualInterval(this.#intervalMs), inFlight: pace.inFlight, waitingSince };
  }

  #tellOtherSpiders(limits: readonly Limit[]): void {
    for (const limit of limits) this.#parts.shared.update(this.#use(limit), this.#parts.now());
  }

  #isIdle(host: Host): boolean {
    const isOwed = ({ pace }: Limit): boolean =>
      pace.crawlDelayMs > 0 || pace.dueAt(this.#intervalMs) > this.#parts.now();
    return !this.#busy.has(host) && !host.limits.some(isOwed);
  }
}
