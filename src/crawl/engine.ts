import { setImmediate as nextLoopTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Checkpoint } from '../dataset/checkpoint.js';
import { type PageOutcome, type QueuedPage, TRAP_REASON } from '../dataset/page.js';
import type { Settings } from '../model/definition.js';
import type { Fetcher, FetchRequest } from './fetch/fetcher.js';
import type { Frontier, Task } from './frontier/frontier.js';
import type { PageRecorder } from './frontier/page-recorder.js';
import type { PageHandler } from './page-handler.js';
import type { Outages } from './politeness/outages.js';
import { backOffMs, isTransientFault } from './politeness/retry.js';
import type { Scheduler, Turn } from './politeness/scheduler.js';
import { refererFor } from './referer.js';
import { MAX_SITEMAP_BYTES } from './sources/sitemap-settings.js';

const MAX_ACTIVE_HOSTS = 256;

export interface EngineParts {
  readonly settings: Settings;
  readonly checkpoint: Checkpoint;
  readonly frontier: Frontier;
  readonly recorder: PageRecorder;
  readonly scheduler: Scheduler;
  readonly outages: Outages;
  fetcherFor(page: QueuedPage): Pick<Fetcher, 'fetch'>;
  readonly handler: PageHandler;
  /** Aborted when the crawl is over, for whatever reason. */
  readonly signal: AbortSignal;
  /** Queues more generated URLs if there is room, and says whether it found any. */
  feed(): boolean;
  settle(page: QueuedPage, outcome: PageOutcome): void;
  finish(): void;
  fail(error: unknown): void;
}

/** Works through the frontier with one loop for each host, so that no host waits on another. */
export class Engine {
  readonly #parts: EngineParts;
  readonly #activeHosts = new Set<string>();
  readonly #waitingHosts = new Set<string>();
  /** Host loops, requests and back-offs that are under way. */
  #jobs = 0;

  constructor(parts: EngineParts) {
    this.#parts = parts;
  }

  /** `seed` queues the first pages. */
  start(seed: () => void): void {
    this.#launch(async () => {
      this.#parts.frontier.load();
      seed();
    });
  }

  /** Tells the engine that a host has a page to fetch. */
  wake(host: string): void {
    if (this.#activeHosts.has(host)) return;
    if (this.#activeHosts.size >= MAX_ACTIVE_HOSTS) {
      this.#waitingHosts.add(host);
      return;
    }
    this.#waitingHosts.delete(host);
    this.#activeHosts.add(host);
    this.#launch(() => this.#serveHost(host));
  }

  #launch(job: () => Promise<void>): void {
    this.#jobs += 1;
    job()
      .then(() => {
        this.#jobs -= 1;
        if (this.#jobs === 0 && !this.#parts.signal.aborted) this.#findMoreWork();
      })
      .catch(this.#parts.fail);
  }

  #findMoreWork(): void {
    const { checkpoint, frontier, recorder, feed, finish } = this.#parts;
    if (feed()) this.#launch(() => nextLoopTurn());
    // A deep item that came late, from a slower host, raises the trap depth, so pages skipped as traps get another look.
    else if (checkpoint.requeueSuspectedTraps(recorder.trapDepth) > 0) this.#launch(async () => frontier.load());
    else finish();
  }

  async #serveHost(host: string): Promise<void> {
    const { frontier, outages, signal, feed } = this.#parts;
    // The caller is still storing the page that led here.
    await Promise.resolve();
    while (!signal.aborted && !outages.postponed.has(host)) {
      feed();
      const task = frontier.take(host);
      if (!task) break;
      await this.#dispatch(task);
    }
    this.#activeHosts.delete(host);
    const [next] = this.#waitingHosts;
    if (next !== undefined) this.wake(next);
  }

  async #dispatch(task: Task): Promise<void> {
    const { frontier, outages, scheduler, settle } = this.#parts;
    const { page } = task;
    const url = new URL(page.url);
    const objection = await this.#objectionTo(page, url);
    if (objection) {
      if (!outages.postponed.has(page.host)) settle(page, objection);
      return nextLoopTurn();
    }
    const turn = await scheduler.turn(page.host, 'page');
    if (outages.isClosed(page.host)) {
      turn.end();
      frontier.retry(task);
    } else if (page.kind === 'sitemap') {
      // One at a time, since each may be tens of megabytes.
      await this.#visit(task, url, turn);
    } else {
      this.#launch(() => this.#visit(task, url, turn));
    }
  }

  async #objectionTo(page: QueuedPage, url: URL): Promise<PageOutcome | null> {
    if (page.depth > this.#parts.recorder.trapDepth) return { result: 'skipped', reason: TRAP_REASON };
    const access = await this.#parts.outages.accessTo(url);
    if ('reason' in access) return access;
    if (access.allows(page.url)) return null;
    return { result: page.depth === 0 ? 'refused' : 'skipped', reason: 'robots.txt forbids it' };
  }

  async #visit(task: Task, url: URL, turn: Turn): Promise<void> {
    const { fetcherFor, handler, frontier, outages, settings, signal } = this.#parts;
    const { page } = task;
    const startedAt = performance.now();
    const answer = await fetcherFor(page).fetch(requestFor(page, handler.conditionsFor(page), signal));
    if (signal.aborted) return;

    outages.observe(url, answer);
    const attempts = task.attempts + 1;
    const wait = isTransientFault(answer) ? backOffMs(attempts, settings) : null;
    if (wait === null) {
      await handler.handle(page, answer, { attempts, milliseconds: Math.round(performance.now() - startedAt) });
    } else {
      this.#launch(() => sleep(wait).then(() => frontier.retry({ page, attempts })));
    }
    turn.end(answer, attempts > 1);
  }
}

function requestFor(
  { url, kind, referrerUrl }: QueuedPage,
  headers: Record<string, string>,
  signal: AbortSignal,
): FetchRequest {
  if (kind === 'sitemap') return { url, kind: 'file', headers, truncateAt: MAX_SITEMAP_BYTES + 1, signal };
  const referer = referrerUrl === null ? null : refererFor(referrerUrl, url);
  return { url, kind: 'page', headers: referer === null ? headers : { ...headers, referer }, signal };
}
