import type { BrowserContext, Page, Request } from 'playwright-core';
import type { OriginStorage, StoredCookie } from '../../../model/login.js';
import type { CookieStore } from '../cookie-store.js';
import { failure } from '../failure.js';
import type { PageTraffic } from './page-traffic.js';

/** Runs before a page's own scripts, and leaves alone what they have stored since. */
function storageScript(origins: readonly OriginStorage[]): string {
  return `for (const { origin, localStorage: entries } of ${JSON.stringify(origins)})
    if (origin === location.origin)
      for (const { name, value } of entries) if (localStorage.getItem(name) === null) localStorage.setItem(name, value);`;
}

/** A browser context with its one page. It reports what the page does to the visit under way. */
export class Tab {
  readonly page: Page;
  frameId = '';
  traffic: PageTraffic | undefined;
  visits = 0;
  readonly #store: CookieStore;
  readonly #inFlight = new Set<Request>();
  #busyAt = 0;
  #cookies: StoredCookie[] = [];

  private constructor(page: Page, store: CookieStore) {
    this.page = page;
    this.#store = store;
  }

  static async open(context: BrowserContext, store: CookieStore): Promise<Tab> {
    if (store.localStorage.length > 0) await context.addInitScript(storageScript(store.localStorage));
    const tab = new Tab(await context.newPage(), store);
    context.on('page', (popup) => void popup.close().catch(() => undefined));
    // One at a time, since Chromium refuses a whole list for one cookie that it finds malformed.
    await Promise.allSettled(store.list().map((cookie) => context.addCookies([cookie])));
    tab.#cookies = await context.cookies();
    await tab.#watch();
    return tab;
  }

  begin(traffic: PageTraffic): void {
    this.traffic = traffic;
    this.visits += 1;
    this.#inFlight.clear();
  }

  /** How long no request has been open. */
  get quietMs(): number {
    return this.#inFlight.size > 0 ? 0 : performance.now() - this.#busyAt;
  }

  /** Hands the browser's cookies to plain HTTP, and through it to the next tab. */
  async shareCookies(): Promise<void> {
    const now = await this.page.context().cookies();
    await this.#store.adopt(this.#cookies, now);
    this.#cookies = now;
  }

  #noteParsed(): void {
    const document = this.traffic?.document;
    if (document?.isShown) document.isParsed = true;
    this.#busyAt = performance.now();
  }

  async #watch(): Promise<void> {
    const done = (request: Request): void => {
      if (this.#inFlight.delete(request)) this.#busyAt = performance.now();
    };
    this.page
      .on(
        'request',
        (request) => /^(eventsource|image|media|font)$/.test(request.resourceType()) || this.#inFlight.add(request),
      )
      .on('requestfinished', done)
      .on('requestfailed', done)
      .on('crash', () => this.traffic?.end(failure('connection', 'the page crashed in the browser')))
      .on('close', () => this.traffic?.end(failure('connection', 'the browser closed while it loaded the page')));

    const session = await this.page.context().newCDPSession(this.page);
    session
      .on('Page.frameNavigated', ({ frame }) => {
        const document = this.traffic?.document;
        if (document?.answer === undefined || frame.loaderId !== document.networkId) return;
        document.isShown = frame.unreachableUrl === undefined;
      })
      .on('Page.domContentEventFired', () => this.#noteParsed())
      // A script can stop the parser, and then the event above never comes.
      .on('Page.frameStoppedLoading', ({ frameId }) => frameId === this.frameId && this.#noteParsed())
      .on('Network.dataReceived', ({ requestId, dataLength }) => this.traffic?.noteData(requestId, dataLength))
      .on('Network.loadingFailed', ({ requestId, errorText }) => this.traffic?.noteLoadFailure(requestId, errorText))
      .on('Network.loadingFinished', ({ encodedDataLength }) => {
        if (this.traffic !== undefined) this.traffic.transferred += encodedDataLength;
      });
    await session.send('Page.enable');
    await session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 });
    this.frameId = (await session.send('Page.getFrameTree')).frameTree.frame.id;
  }
}
