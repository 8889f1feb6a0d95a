import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Checkpoint } from '../dataset/checkpoint.js';
import type { Crawl } from '../dataset/crawls.js';
import type { Dataset } from '../dataset/open-dataset.js';
import { hasHarvested, pageTotals } from '../dataset/page-totals.js';
import type { Contact } from '../model/contact.js';
import type { CrawlCounts } from '../model/crawl-counts.js';
import type { CrawlControl, CrawlOrder } from '../model/crawl-messages.js';
import { runtimeDir } from '../model/workspace.js';
import type { Replay } from './archive/replay.js';
import { NO_CONTACT, withPage } from './contact-tally.js';
import { CrawlLog } from './crawl-log.js';
import { Engine, type EngineParts } from './engine.js';
import { createFetcher } from './fetch/create-fetcher.js';
import type { Fetcher } from './fetch/fetcher.js';
import { Frontier } from './frontier/frontier.js';
import { PageRecorder } from './frontier/page-recorder.js';
import { CrawlCookies } from './login/crawl-cookies.js';
import type { Settle } from './page-handler.js';
import type { Outage } from './politeness/outage.js';
import { monotonicNow } from './politeness/rate.js';
import { Scheduler, type SchedulerParts } from './politeness/scheduler.js';
import { SharedLimits } from './politeness/shared-limits.js';
import { SiteFinder } from './politeness/site-finder.js';
import type { SupervisorLink } from './supervisor-link.js';

const SAVE_WITHIN_MS = 250;
const REPORT_EVERY_MS = 1000;
/** Hundreds of waiting crawlers would otherwise keep the supervisor busy with what it knows. */
const REPEAT_REPORT_MS = 2500;
const CLOSE_WAIT_MS = 3000;

/** A replay asks no host, so it neither waits for other spiders nor holds them up. */
const UNSHARED: SchedulerParts['shared'] = {
  claim: () => [],
  update() {},
  closeHost() {},
  closedUntil: () => 0,
  forget() {},
};

export interface SessionInput {
  readonly order: CrawlOrder;
  readonly link: SupervisorLink;
  readonly dataset: Dataset;
  readonly crawl: Crawl;
  readonly rereadStartUrls: boolean;
  readonly resumed?: boolean;
  /** It takes the place of the network. */
  readonly replay?: Replay | undefined;
  /** Wraps the fetcher, to keep its answers. */
  readonly archiving?: ((live: Fetcher) => Fetcher) | undefined;
}

export interface CrawlParts extends EngineParts {
  /** Commits all that has been done so far. */
  save(): void;
}

export type SessionEnd =
  | { readonly type: 'finished' | 'stopped' }
  | { readonly type: 'postponed'; readonly host: string; readonly outage: Outage & { readonly origin: string } }
  | { readonly type: 'broken'; readonly error: unknown };

/** What every crawl has: a checkpoint, a frontier, a paced fetcher, and a life that the supervisor can steer and end. */
export class CrawlSession {
  readonly input: SessionInput;
  /** Aborted when the crawl is over. Its reason is the first SessionEnd. */
  readonly signal: AbortSignal;
  readonly checkpoint: Checkpoint;
  readonly recorder: PageRecorder;
  readonly log: CrawlLog;
  readonly frontier: Frontier;
  readonly scheduler: Scheduler;
  readonly fetcher: Fetcher;
  readonly cookies: CrawlCookies;
  contact: Contact = NO_CONTACT;
  readonly #over = new AbortController();
  readonly #shared: SharedLimits;
  #starting: Promise<void> | undefined;
  #engine: Engine | undefined;
  #lastReport = { text: '', at: 0 };
  #comingSave: NodeJS.Timeout | undefined;
  #saveParts = (): void => this.checkpoint.save(this.input.crawl.templateCursors);

  constructor(input: SessionInput) {
    const { order, link, dataset, crawl } = input;
    const { definition } = order;
    const { settings = {} } = definition;
    const say = (line: string): void => this.log.notice(line);
    this.input = input;
    this.signal = this.#over.signal;
    setMaxListeners(0, this.signal);

    this.checkpoint = new Checkpoint(dataset, crawl.id);
    if (input.rereadStartUrls) this.checkpoint.requeueStartPages();
    if (input.resumed) this.checkpoint.requeueUnanswered();
    // Until something is published there is nothing to skip, and finding no item is a fault.
    const incremental = settings.DELTAFETCH_ENABLED === true && hasHarvested(dataset);
    this.recorder = new PageRecorder(this.checkpoint, order, pageTotals(dataset, crawl.id), incremental);
    this.log = new CrawlLog(link, this.counts.pages, monotonicNow());
    this.frontier = new Frontier(this.checkpoint, (host) => this.#engine?.wake(host));
    this.cookies = new CrawlCookies(this.checkpoint);
    const source =
      input.replay ??
      createFetcher(definition, {
        cookies: this.cookies.store,
        waitForTurn: (url, abandoned) => this.scheduler.waitForTurn(new URL(url).host, abandoned),
        mayVisit: async (url) => (await this.#starting?.then(() => this.#engine?.mayVisit(new URL(url)))) ?? false,
        mayRequest: async (url) => (await this.#engine?.mayRequest(new URL(url))) ?? false,
        log: say,
      });
    this.fetcher = input.archiving?.(source) ?? source;
    this.#shared = new SharedLimits(runtimeDir(order.workspace), `${order.project}/${definition.name}`);
    const capacity = (): number => Math.min(this.fetcher.capacity, this.recorder.pagesLeft);
    const { fail } = this;
    const sites = new SiteFinder();
    const siteOf = (host: string): Promise<string> | null => sites.siteOf(host);
    const shared = input.replay ? UNSHARED : this.#shared;
    this.scheduler = new Scheduler({ settings, shared, siteOf, now: monotonicNow, capacity, say, fail });
  }

  get counts(): CrawlCounts {
    return this.recorder.counts;
  }

  /** Runs the parts that `assemble` builds on this session. Unless it ends as `broken`, all work is saved. */
  async run(assemble: (session: CrawlSession) => Promise<CrawlParts>): Promise<SessionEnd> {
    const { link } = this.input;
    const { signal } = this;
    const ended = new Promise<SessionEnd>((resolve) => signal.addEventListener('abort', () => resolve(signal.reason)));
    this.every(REPORT_EVERY_MS, () => this.#tick());
    link.onControl((control) => this.#guarded(() => this.#steer(control)));
    link.stop.addEventListener('abort', () => this.end({ type: 'stopped' }));
    if (link.stop.aborted) this.end({ type: 'stopped' });
    else if (this.recorder.limitReached) this.end({ type: 'finished' });
    else this.#starting = this.#start(assemble).catch(this.fail);

    try {
      const end = await ended;
      // A fault may have struck in the middle of a page, so what came after the last save is dropped.
      if (end.type !== 'broken') this.#save();
      if (end.type === 'stopped') this.#report();
      this.#shared.close();
      return end;
    } finally {
      await Promise.race([this.fetcher.close(), sleep(CLOSE_WAIT_MS)]);
    }
  }

  /** Repeats `work` until the crawl ends. If it throws, the crawl is broken. */
  every(milliseconds: number, work: () => void): void {
    const timer = setInterval(() => this.#guarded(work), milliseconds);
    this.signal.addEventListener('abort', () => clearInterval(timer));
  }

  readonly settle: Settle = (page, outcome, items = []) => {
    if (this.signal.aborted) return;
    this.recorder.record(page, outcome, items);
    this.contact = withPage(this.contact, page.url, outcome);
    this.frontier.finish(page);
    this.log.page(page.url, outcome);
    // On demand, since a fleet of waiting crawlers pays for every time that one wakes.
    this.#comingSave ??= setTimeout(() => this.#guarded(() => this.#save()), SAVE_WITHIN_MS);
    const limit = this.recorder.limitReached;
    if (limit === null) return;
    this.input.link.say(`reached ${limit}`);
    this.end({ type: 'finished' });
  };

  readonly fail = (error: unknown): void => this.end({ type: 'broken', error });

  end(end: SessionEnd): void {
    this.scheduler.stop();
    this.#over.abort(end);
  }

  #save(): void {
    clearTimeout(this.#comingSave);
    this.#comingSave = undefined;
    this.cookies.keep();
    this.#saveParts();
  }

  async #start(assemble: (session: CrawlSession) => Promise<CrawlParts>): Promise<void> {
    await this.cookies.load(this.input.order.definition.settings);
    const parts = await assemble(this);
    if (this.signal.aborted) return;
    this.#saveParts = parts.save;
    this.checkpoint.recordSpeed(this.scheduler.pagesPerSecond);
    this.#engine = new Engine(this, parts);
    this.#engine.start();
  }

  #steer(control: CrawlControl): void {
    const { say } = this.input.link;
    if (control.type === 'speed') {
      this.scheduler.setSpeed(control.pagesPerSecond);
      if (this.#engine) this.checkpoint.recordSpeed(this.scheduler.pagesPerSecond);
      say(`speed set to ${control.pagesPerSecond === null ? "the definition's" : `${control.pagesPerSecond} pages/s`}`);
    } else {
      this.scheduler.setPaused(control.type === 'pause');
      say(`${control.type}d`);
    }
  }

  #guarded(work: () => void): void {
    try {
      if (!this.signal.aborted) work();
    } catch (error) {
      this.fail(error);
    }
  }

  #tick(): void {
    this.#save();
    this.#report();
    this.#shared.heartbeat(monotonicNow());
  }

  #report(): void {
    const slowed = this.scheduler.slowdown();
    const { counts, contact } = this;
    const report = { type: 'progress', counts, queued: this.frontier.size, slowed, contact } as const;
    const [text, at] = [JSON.stringify(report), monotonicNow()];
    if (text === this.#lastReport.text && at - this.#lastReport.at < REPEAT_REPORT_MS) return;
    this.#lastReport = { text, at };
    this.input.link.report(report);
  }
}
