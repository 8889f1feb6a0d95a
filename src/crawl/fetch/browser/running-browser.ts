import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import { errorMessage, UserError } from '../../../errors/user-error.js';
import { ABORTED, failure } from '../failure.js';
import type { FetchFailure, FetchRequest, FetchResponse } from '../fetcher.js';
import { limitsOf, timedOut } from '../limits.js';
import { chosenUserAgent, OWN_USER_AGENT } from '../user-agent.js';
import type { BrowserParts } from './browser-parts.js';
import { ClickThrough } from './click-through.js';
import { GuardProxy } from './guard-proxy.js';
import { interceptRequests } from './intercept-requests.js';
import { launchChromium } from './launch-chromium.js';
import { PageCapture, stayedChallenged } from './page-capture.js';
import { browserAddress, PageTraffic, type VisitResult } from './page-traffic.js';
import { Tab } from './tab.js';
import { makeTempFolder, removeTempFolder } from './temp-folder.js';

// A context's memory grows with every page that it has shown.
const VISITS_PER_TAB = 10;
const OPEN_TAB_MS = 30_000;
const HOUSEKEEPING_MS = 5_000;

/** Whether the work succeeded in time. A browser that hangs answers nothing, not even with an error. */
function succeeds(work: Promise<unknown>, withinMs: number): Promise<boolean> {
  const outcome = work.then(() => true).catch(() => false);
  return Promise.race([outcome, sleep(withinMs, false, { ref: false })]);
}

function browserFailure(error: unknown): FetchFailure {
  return failure('connection', `the browser failed: ${errorMessage(error)}`);
}

/** One Chromium process, which shows one page at a time. */
export class RunningBrowser {
  readonly #parts: BrowserParts;
  readonly #browser: Browser;
  readonly #folder: string;
  readonly #proxy: GuardProxy;
  #proxyAddress = '';
  #pid: number | undefined;
  #tab: Tab | undefined;
  #closing: Promise<void> | undefined;

  private constructor(parts: BrowserParts, browser: Browser, folder: string) {
    this.#parts = parts;
    this.#browser = browser;
    this.#folder = folder;
    this.#proxy = new GuardProxy(parts.network, {
      admitTunnel: (target) => this.#tab?.traffic?.admitTunnel(target) ?? Promise.reject(new Error('no page is open')),
      noteFailure: (target, cause) => this.#tab?.traffic?.noteFailure(target, cause),
    });
  }

  static async start(path: string, parts: BrowserParts): Promise<RunningBrowser> {
    const folder = await makeTempFolder().catch((error) => {
      throw new UserError(`Chromium needs a temporary folder: ${errorMessage(error)}. Set TMPDIR to a writable one`);
    });
    try {
      return new RunningBrowser(parts, await launchChromium(path, folder, (line) => parts.hooks.log(line)), folder);
    } catch (error) {
      await removeTempFolder(folder);
      throw error;
    }
  }

  get isUsable(): boolean {
    return this.#closing === undefined && this.#browser.isConnected();
  }

  /** Readies a tab, and tells whether that worked. A fresh one starts with the cookies that plain HTTP has now. */
  async prepare(wantsFresh: boolean): Promise<boolean> {
    if (wantsFresh || (this.#tab?.visits ?? 0) >= VISITS_PER_TAB) await this.#closeTab();
    if (this.isUsable && this.#tab === undefined && !(await succeeds(this.#openTab(), OPEN_TAB_MS))) await this.close();
    return this.isUsable;
  }

  async visit(request: FetchRequest, isErrorPage: (answer: FetchResponse) => boolean): Promise<VisitResult> {
    const tab = this.#tab;
    if (tab === undefined || request.signal.aborted) return ABORTED;
    const limits = limitsOf(this.#parts.definition.settings);
    const traffic = new PageTraffic(request, this.#parts.hooks, limits);
    const reading = new PageCapture(tab, traffic, this.#parts, isErrorPage);
    let fatal: UserError | undefined;
    const fail = (error: unknown): void => {
      if (error instanceof UserError) fatal = error;
      traffic.end(browserFailure(error));
    };
    request.signal.addEventListener('abort', () => traffic.end(ABORTED), { signal: traffic.signal });
    tab.begin(traffic);

    const referer = Object.entries(request.headers ?? {}).find(([name]) => name.toLowerCase() === 'referer')?.[1];
    tab.page
      .goto(browserAddress(request.url), { waitUntil: 'commit', timeout: 0, referer })
      // Once a request has been sent, `PageTraffic` has a more exact cause than this error.
      .catch((error) => traffic.document === undefined && fail(error));
    const { listing } = request;
    reading
      .read()
      .then(async (page) => {
        if (!listing || !page.ok || page.status >= 300) return page;
        const result = await new ClickThrough(tab, traffic, listing, limits.timeoutMs).run();
        return { ...page, body: Buffer.alloc(0), transferred: traffic.transferred, listing: result };
      })
      .then((result) => traffic.end(result), fail);
    traffic.clock
      .until(() => false, limits.timeoutMs)
      .then(() => traffic.end(reading.isChallenged ? stayedChallenged() : timedOut(limits)), fail);

    const result = await traffic.result;
    await this.#leave(tab, result !== 'file' && !result.ok);
    if (fatal !== undefined) throw fatal;
    return result;
  }

  close(): Promise<void> {
    this.#closing ??= this.#shutDown();
    return this.#closing;
  }

  /** Stops the page's scripts. After a failure the page may be hanging, so its tab goes too. */
  async #leave(tab: Tab, hasFailed: boolean): Promise<void> {
    tab.traffic = undefined;
    if (!(await succeeds(tab.shareCookies(), HOUSEKEEPING_MS))) return this.close();
    if (hasFailed || !(await succeeds(tab.page.goto('about:blank'), HOUSEKEEPING_MS))) await this.#closeTab();
  }

  async #connect(): Promise<void> {
    const { definition, http } = this.#parts;
    const session = await this.#browser.newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    this.#pid = processInfo.find(({ type }) => type === 'browser')?.id;
    // A clearance is tied to the agent that earned it, so plain HTTP goes on under the browser's.
    const { userAgent } = await session.send('Browser.getVersion');
    if (chosenUserAgent(definition) === undefined) http.userAgent = `${userAgent} ${OWN_USER_AGENT}`;
    await interceptRequests(session, definition, this.#proxy.login, () => this.#tab);
    this.#proxyAddress = await this.#proxy.listen();
  }

  async #openTab(): Promise<void> {
    if (this.#proxyAddress === '') await this.#connect();
    const context = await this.#browser.newContext({
      proxy: { server: this.#proxyAddress, bypass: '<-loopback>' },
      userAgent: this.#parts.http.userAgent,
      ignoreHTTPSErrors: this.#parts.definition.settings?.VERIFY_TLS === false,
      acceptDownloads: false,
      serviceWorkers: 'block',
    });
    this.#tab = await Tab.open(context, this.#parts.http.cookies);
  }

  async #closeTab(): Promise<void> {
    const context = this.#tab?.page.context();
    this.#tab = undefined;
    if (context !== undefined && !(await succeeds(context.close(), HOUSEKEEPING_MS))) await this.close();
  }

  async #shutDown(): Promise<void> {
    this.#tab?.traffic?.end(ABORTED);
    const closed = this.#browser.close();
    if (!(await succeeds(closed, HOUSEKEEPING_MS)) && this.#browser.isConnected() && this.#pid !== undefined) {
      process.kill(this.#pid, 'SIGKILL');
      await succeeds(closed, HOUSEKEEPING_MS);
    }
    this.#proxy.close();
    await removeTempFolder(this.#folder);
  }
}
