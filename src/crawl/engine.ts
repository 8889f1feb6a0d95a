import { setImmediate as nextLoopTurn, setTimeout as sleep } from 'node:timers/promises';
import { FORBIDDEN_REASON, type PageOutcome, type QueuedPage, TRAP_REASON } from '../dataset/page.js';
import type { CrawlSession } from './crawl-session.js';
import { describeStatus } from './describe-status.js';
import type { FetchRequest, PageSource } from './fetch/fetcher.js';
import { SOCKET_BUDGET } from './fetch/socket-budget.js';
import type { Enqueuer } from './frontier/enqueuer.js';
import type { Task } from './frontier/frontier.js';
import type { PageHandler, Settle } from './page-handler.js';
import type { Outages } from './politeness/outages.js';
import { backOffMs, isTransientFault } from './politeness/retry.js';
import type { Turn } from './politeness/scheduler.js';
import { refererFor } from './referer.js';
import { MAX_SITEMAP_BYTES } from './sources/sitemap-settings.js';

export interface SeedSource {
  /** How far the source has got, for the checkpoint. */
  readonly cursors: number[];
  addStartUrls(): void;
  /** Queues more URLs if there is room, and says whether it found any. */
  feed(): boolean;
}

/** In the order in which a page meets them. */
export interface EngineParts {
  readonly seeds: SeedSource;
  /** Like `seeds.feed`, for the pages that come last, when nothing has linked to them. */
  feedOwed?(): boolean;
  readonly enqueuer: Enqueuer;
  readonly outages: Outages;
  fetcherFor(page: QueuedPage): PageSource;
  readonly handler: PageHandler;
  readonly settle: Settle;
}

/** Works through the frontier with one loop for each host, so that no host waits on another. */
export class Engine {
  readonly #session: CrawlSession;
  readonly #parts: EngineParts;
  readonly #activeHosts = new Set<string>();
  readonly #waitingHosts = new Set<string>();
  /** Host loops, requests and back-offs that are under way. */
  #jobs = 0;

  constructor(session: CrawlSession, parts: EngineParts) {
    this.#session = session;
    this.#parts = parts;
  }

  start(): void {
    this.#launch(async () => {
      this.#session.frontier.load();
      this.#parts.seeds.addStartUrls();
    });
  }

  /** Tells the engine that a host has a page to fetch. */
  wake(host: string): void {
    if (this.#activeHosts.has(host)) return;
    if (this.#activeHosts.size >= SOCKET_BUDGET) {
      this.#waitingHosts.add(host);
      return;
    }
    this.#waitingHosts.delete(host);
    this.#activeHosts.add(host);
    this.#launch(() => this.#serveHost(host));
  }

  /** Whether a browser may navigate there by itself. */
  async mayVisit(url: URL): Promise<boolean> {
    return this.#parts.enqueuer.objectionTo(url) === null && this.mayRequest(url);
  }

  async mayRequest(url: URL): Promise<boolean> {
    const access = await this.#parts.outages.accessTo(url);
    return 'allows' in access && access.allows(url.href);
  }

  #launch(job: () => Promise<void>): void {
    this.#jobs += 1;
    job()
      .then(() => {
        this.#jobs -= 1;
        if (this.#jobs === 0 && !this.#session.signal.aborted) this.#findMoreWork();
      })
      .catch(this.#session.fail);
  }

  #findMoreWork(): void {
    const { checkpoint, frontier, recorder } = this.#session;
    if (this.#parts.seeds.feed() || this.#parts.feedOwed?.()) this.#launch(() => nextLoopTurn());
    // A deep item that came late, from a slower host, raises the trap depth, so pages skipped as traps get another look.
    else if (checkpoint.requeueSuspectedTraps(recorder.trapDepth) > 0) this.#launch(async () => frontier.load());
    else this.#finish();
  }

  #finish(): void {
    const { postponed } = this.#parts.outages;
    for (const host of postponed.keys()) this.#session.checkpoint.requeueOutage(host);
    const [first] = postponed;
    this.#session.end(first ? { type: 'postponed', host: first[0], outage: first[1] } : { type: 'finished' });
  }

  async #serveHost(host: string): Promise<void> {
    const { frontier, signal } = this.#session;
    const { outages, seeds } = this.#parts;
    // The caller is still storing the page that led here.
    await Promise.resolve();
    while (!signal.aborted && !outages.postponed.has(host)) {
      seeds.feed();
      const task = frontier.take(host);
      if (!task) break;
      await this.#dispatch(task);
    }
    this.#activeHosts.delete(host);
    const [next] = this.#waitingHosts;
    if (next !== undefined) this.wake(next);
  }

  async #dispatch(task: Task): Promise<void> {
    const { frontier, scheduler } = this.#session;
    const { outages, settle } = this.#parts;
    const { page } = task;
    if (this.#parts.handler.takeWithoutRequest(page)) return nextLoopTurn();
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
    if (page.depth > this.#session.recorder.trapDepth) return { result: 'skipped', reason: TRAP_REASON };
    const access = await this.#parts.outages.accessTo(url);
    if ('reason' in access) return access;
    if (access.allows(page.url)) return null;
    return { result: page.depth === 0 ? 'refused' : 'skipped', reason: FORBIDDEN_REASON };
  }

  async #visit(task: Task, url: URL, turn: Turn): Promise<void> {
    const { checkpoint, frontier, input, signal } = this.#session;
    const { fetcherFor, handler, outages } = this.#parts;
    const { page } = task;
    const startedAt = performance.now();
    const answer = await fetcherFor(page).fetch(requestFor(page, handler.conditionsFor(page), signal));
    if (signal.aborted) return;

    this.#session.cookies.login?.check(page, answer);
    outages.observe(url, answer);
    const attempts = task.attempts + 1;
    const wait = isTransientFault(answer) ? backOffMs(attempts, input.order.definition.settings ?? {}) : null;
    if (wait === null) {
      await handler.handle(page, answer, { attempts, milliseconds: Math.round(performance.now() - startedAt) });
    } else {
      checkpoint.recordRetry(page.id, answer.ok ? describeStatus(answer.status) : answer.detail);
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
