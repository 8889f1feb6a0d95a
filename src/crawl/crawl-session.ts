import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Checkpoint } from '../dataset/checkpoint.js';
import type { Crawl } from '../dataset/crawls.js';
import type { Dataset } from '../dataset/open-dataset.js';
import type { PageOutcome, QueuedPage } from '../dataset/page.js';
import { hasHarvested, pageTotals } from '../dataset/page-totals.js';
import type { CrawlCounts } from '../model/crawl-counts.js';
import type { CrawlControl, CrawlOrder } from '../model/crawl-messages.js';
import { runtimeDir } from '../model/workspace.js';
import { CHECKPOINT_LIFE_MS } from './checkpoint-plan.js';
import { CrawlLog } from './crawl-log.js';
import { Engine } from './engine.js';
import type { Errand, SeedSource } from './errand.js';
import { createFetcher } from './fetch/create-fetcher.js';
import type { Fetcher } from './fetch/fetcher.js';
import { Enqueuer } from './frontier/enqueuer.js';
import { Frontier } from './frontier/frontier.js';
import { PageRecorder } from './frontier/page-recorder.js';
import { PageCache } from './page-cache.js';
import { PageHandler } from './page-handler.js';
import type { Outage } from './politeness/outage.js';
import { Outages } from './politeness/outages.js';
import { monotonicNow } from './politeness/rate.js';
import { RobotsGate } from './politeness/robots-gate.js';
import { Scheduler } from './politeness/scheduler.js';
import { SharedLimits } from './politeness/shared-limits.js';
import { Seeds } from './sources/seeds.js';
import { sitemapSince } from './sources/sitemap-settings.js';
import type { SupervisorLink } from './supervisor-link.js';

const SAVE_EVERY_MS = 250;
const REPORT_EVERY_MS = 1000;
const CLOSE_WAIT_MS = 3000;

export interface SessionInput {
  readonly order: CrawlOrder;
  readonly link: SupervisorLink;
  readonly dataset: Dataset;
  readonly crawl: Crawl;
  readonly rereadStartUrls: boolean;
  readonly errand?: Errand;
}

export type SessionEnd =
  | { readonly type: 'finished' | 'stopped' }
  | { readonly type: 'postponed'; readonly host: string; readonly outage: Outage }
  | { readonly type: 'broken'; readonly error: unknown };

/** Wires the crawler's parts together, and runs them from a checkpoint until the crawl ends or is stopped. */
export class CrawlSession {
  readonly #input: SessionInput;
  /** Its reason is the SessionEnd. The first one stands. */
  readonly #over = new AbortController();
  readonly #checkpoint: Checkpoint;
  readonly #recorder: PageRecorder;
  readonly #log: CrawlLog;
  readonly #frontier: Frontier;
  readonly #enqueuer: Enqueuer;
  readonly #shared: SharedLimits;
  readonly #scheduler: Scheduler;
  readonly #fetcher: Fetcher;
  readonly #outages: Outages;
  readonly #robots: RobotsGate;
  #seeds: SeedSource | undefined;
  #engine: Engine | undefined;

  constructor(input: SessionInput) {
    const { order, link, dataset, crawl, errand } = input;
    const { definition } = order;
    const { settings = {} } = definition;
    const { signal } = this.#over;
    setMaxListeners(0, signal);
    const fail = this.#fail.bind(this);
    const say = (line: string): void => this.#log.notice(line);

    this.#input = input;
    const checkpoint = new Checkpoint(dataset, crawl.id);
    this.#checkpoint = checkpoint;
    if (input.rereadStartUrls) checkpoint.requeueStartPages();
    // Until something is published there is nothing to skip, and finding no item is a fault.
    const incremental = settings.DELTAFETCH_ENABLED === true && hasHarvested(dataset);
    this.#recorder = new PageRecorder(checkpoint, order, pageTotals(dataset, crawl.id), incremental);
    this.#log = new CrawlLog(link, this.counts.pages, monotonicNow());
    this.#frontier = new Frontier(checkpoint, (host) => this.#engine?.wake(host));
    this.#enqueuer =
      errand?.createEnqueuer(checkpoint, this.#frontier, this.#recorder) ??
      new Enqueuer(definition, checkpoint, this.#frontier, this.#recorder);

    const fetcher = createFetcher(definition, {
      waitForTurn: (url, abandoned) => this.#scheduler.waitForTurn(new URL(url).host, abandoned),
      mayVisit: (url) => this.#mayVisit(new URL(url)),
      log: say,
    });
    this.#fetcher = errand?.wrapFetcher(fetcher) ?? fetcher;
    this.#shared = new SharedLimits(runtimeDir(order.workspace), `${order.project}/${definition.name}`);
    const capacity = (): number => Math.min(this.#fetcher.capacity, this.#recorder.pagesLeft);
    this.#scheduler = new Scheduler({ settings, shared: this.#shared, now: monotonicNow, capacity, say, fail });
    this.#robots = new RobotsGate(definition, this.#fetcher, this.#scheduler, signal);
    const mayPostpone = !errand && order.limit === null && Date.now() - crawl.startedAt < CHECKPOINT_LIFE_MS;
    this.#outages = new Outages(this.#robots, checkpoint, mayPostpone);
  }

  get counts(): CrawlCounts {
    return this.#recorder.counts;
  }

  /** After any ending but `broken`, the checkpoint holds all that was done. */
  async run(): Promise<SessionEnd> {
    const { link } = this.#input;
    const { signal } = this.#over;
    const ended = new Promise<SessionEnd>((resolve) => signal.addEventListener('abort', () => resolve(signal.reason)));
    const timers = [
      setInterval(() => this.#guarded(() => this.#save()), SAVE_EVERY_MS),
      setInterval(() => this.#guarded(() => this.#tick()), REPORT_EVERY_MS),
    ];
    link.onControl((control) => this.#guarded(() => this.#steer(control)));
    link.stop.addEventListener('abort', () => this.#end({ type: 'stopped' }));
    if (link.stop.aborted) this.#end({ type: 'stopped' });
    else if (this.#recorder.limitReached) this.#end({ type: 'finished' });
    else this.#start().catch(this.#fail.bind(this));

    try {
      const ending = await ended;
      for (const timer of timers) clearInterval(timer);
      if (ending.type === 'postponed') this.#requeueOutages();
      // A fault may have struck in the middle of a page, so what came after the last save is dropped.
      if (ending.type !== 'broken') this.#save();
      if (ending.type === 'stopped') this.#report();
      this.#shared.close();
      return ending;
    } finally {
      await Promise.race([this.#fetcher.close(), sleep(CLOSE_WAIT_MS)]);
    }
  }

  async #start(): Promise<void> {
    const { order, crawl, errand } = this.#input;
    const { definition } = order;
    const { start_urls: [firstUrl] = [], settings = {} } = definition;
    const { signal } = this.#over;
    const [frontier, enqueuer] = [this.#frontier, this.#enqueuer];
    const [settle, fail] = [this.#settle.bind(this), this.#fail.bind(this)];

    // The first robots.txt travels while the page reader, which is most of the code, loads.
    if (firstUrl) this.#robots.rulesFor(new URL(firstUrl).origin).catch(fail);
    const { createPageReader } = await import('../extract/create-page-reader.js');
    const reader = await (errand?.createReader() ?? createPageReader(definition));
    if (signal.aborted) return;

    const since = sitemapSince(settings.SITEMAP_SINCE, crawl.startedAt);
    const seeds =
      errand?.createSeeds(frontier, signal, fail) ??
      new Seeds(definition, reader, enqueuer, frontier, crawl.templateCursors);
    this.#seeds = seeds;
    this.#engine = new Engine({
      settings,
      frontier,
      signal,
      settle,
      fail,
      checkpoint: this.#checkpoint,
      recorder: this.#recorder,
      scheduler: this.#scheduler,
      outages: this.#outages,
      fetcherFor: (page) => errand?.fetcherFor(page) ?? this.#fetcher,
      handler: new PageHandler({
        definition,
        reader,
        enqueuer,
        cache: new PageCache(this.#input.dataset, order, since),
        hasReadAny: () => this.counts.succeeded > 0,
        sitemapSince: since,
        signal,
        settle,
      }),
      feed: () => seeds.feed(),
      finish: () => this.#end(this.#naturalEnding()),
    });
    this.#engine.start(() => seeds.addStartUrls());
  }

  #settle(page: QueuedPage, reached: PageOutcome, found: readonly string[] = []): void {
    if (this.#over.signal.aborted) return;
    const [outcome, items] = this.#input.errand?.take(page, reached, found) ?? [reached, found];
    this.#recorder.record(page, outcome, items);
    this.#frontier.finish(page);
    this.#log.page(page.url, outcome);
    const limit = this.#recorder.limitReached;
    if (limit === null) return;
    this.#input.link.say(`reached ${limit}`);
    this.#end({ type: 'finished' });
  }

  async #mayVisit(url: URL): Promise<boolean> {
    if (this.#enqueuer.objectionTo(url) !== null) return false;
    const access = await this.#outages.accessTo(url);
    return 'allows' in access && access.allows(url.href);
  }

  #steer(control: CrawlControl): void {
    const { say } = this.#input.link;
    if (control.type === 'speed') {
      this.#scheduler.setSpeed(control.pagesPerSecond);
      say(`speed set to ${control.pagesPerSecond === null ? "the definition's" : `${control.pagesPerSecond} pages/s`}`);
    } else {
      this.#scheduler.setPaused(control.type === 'pause');
      say(`${control.type}d`);
    }
  }

  #naturalEnding(): SessionEnd {
    const [first] = this.#outages.postponed;
    return first ? { type: 'postponed', host: first[0], outage: first[1] } : { type: 'finished' };
  }

  #requeueOutages(): void {
    for (const host of this.#outages.postponed.keys()) this.#checkpoint.requeueOutage(host);
  }

  #end(ending: SessionEnd): void {
    this.#scheduler.stop();
    this.#over.abort(ending);
  }

  #fail(error: unknown): void {
    this.#end({ type: 'broken', error });
  }

  #guarded(work: () => void): void {
    try {
      if (!this.#over.signal.aborted) work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #save(): void {
    this.#input.errand?.save();
    this.#checkpoint.save(this.#seeds?.cursors ?? this.#input.crawl.templateCursors);
  }

  #tick(): void {
    this.#save();
    this.#report();
    this.#shared.heartbeat(monotonicNow());
    if (!this.#input.errand) this.#log.progress(this.counts, this.#frontier.size, monotonicNow());
  }

  #report(): void {
    const slowed = this.#scheduler.slowdown();
    this.#input.link.report({ type: 'progress', counts: this.counts, queued: this.#frontier.size, slowed });
  }
}
