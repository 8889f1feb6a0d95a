import { setMaxListeners } from 'node:events';
import { requireChromium } from '../../../machine/chromium.js';
import { isChallenge } from '../challenge.js';
import { ABORTED, failure } from '../failure.js';
import type { Fetcher, FetchFailure, FetchRequest, FetchResponse } from '../fetcher.js';
import type { BrowserParts } from './browser-parts.js';
import { ChallengeMemory } from './challenge-memory.js';
import { stayedChallenged } from './page-capture.js';
import type { VisitResult } from './page-traffic.js';
import { RunningBrowser } from './running-browser.js';

type Result = FetchResponse | FetchFailure;

// If a hybrid crawl needs the browser again within this time, it stays open this long, rather than start for each page.
const LINGER_MS = 5_000;
// A turn that was granted longer ago than this no longer keeps requests apart.
const TURN_LASTS_MS = 50;
const MAX_HTTP_TRIES = 3;

/** Both browser strategies. `browser_only` sends every page to Chromium, `hybrid` only the first and the challenged. */
export class BrowserFetcher implements Fetcher {
  readonly #parts: BrowserParts;
  readonly #rendersAll: boolean;
  readonly #memory = new ChallengeMemory();
  readonly #closed = new AbortController();
  #path: string | undefined;
  #browser: RunningBrowser | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #visitsMade = 0;
  #lastVisitAt = -Infinity;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(parts: BrowserParts, strategy: 'hybrid' | 'browser_only') {
    this.#parts = parts;
    this.#rendersAll = strategy === 'browser_only';
  }

  get capacity(): number {
    return this.#rendersAll || this.#visitsMade === 0 || this.#waiting > 0 ? 1 : Infinity;
  }

  async fetch(request: FetchRequest): Promise<Result> {
    setMaxListeners(0, request.signal, this.#closed.signal);
    this.#path ??= requireChromium(this.#parts.definition.settings?.CHROMIUM_PATH);
    const path = this.#path;
    const isPage = request.kind === 'page' && /^https?:/i.test(request.url) && URL.canParse(request.url);
    const mustRender = isPage && (this.#rendersAll || request.listing !== undefined);
    let skipsHttp = mustRender || (isPage && this.#visitsMade === 0);
    for (let tries = 1; ; tries++) {
      const visitsKnown = this.#visitsMade;
      if (!skipsHttp) {
        const result = await this.#parts.http.fetch(request);
        if (!result.ok || !this.#memory.needsBrowser(result)) return result;
      }
      const turnAt = skipsHttp ? performance.now() : -Infinity;
      skipsHttp = false;
      // A visit that ended while this request waited has probably cleared the way for it too.
      const visited = await this.#inTurn(async () => {
        const isCleared = !mustRender && this.#visitsMade > visitsKnown && tries < MAX_HTTP_TRIES;
        return isCleared ? null : this.#visit(path, request, turnAt);
      });
      if (visited !== null && visited !== 'file' && (isPage || !visited.ok)) return visited;
      if (!(await this.#takeTurn(request))) return ABORTED;
      if (visited !== null) return this.#fetchAsSent(request);
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#browser?.close();
    await this.#inTurn(() => this.#closeBrowser());
  }

  async #fetchAsSent(request: FetchRequest): Promise<Result> {
    const result = await this.#parts.http.fetch(request);
    return result.ok && isChallenge(result) ? stayedChallenged() : result;
  }

  /** False if the crawl stops first. A stopped crawl grants no more turns, so the wait must not outlast it. */
  async #takeTurn({ url, signal }: FetchRequest): Promise<boolean> {
    const signals = [signal, this.#closed.signal];
    if (signals.some(({ aborted }) => aborted)) return false;
    const waited = new AbortController();
    const stopped = new Promise<boolean>((resolve) => {
      for (const each of signals) each.addEventListener('abort', () => resolve(false), { signal: waited.signal });
    });
    const granted = this.#parts.hooks.waitForTurn(url, signal).then(() => true);
    return Promise.race([stopped, granted]).finally(() => waited.abort());
  }

  /** Whatever uses the browser waits for whatever used it before. */
  #inTurn<T>(action: () => Promise<T>): Promise<T> {
    this.#waiting += 1;
    const outcome = this.#queue.then(action).finally(() => {
      this.#waiting -= 1;
    });
    this.#queue = outcome.catch(() => undefined);
    return outcome;
  }

  async #visit(path: string, request: FetchRequest, turnAt: number): Promise<VisitResult> {
    if (this.#closed.signal.aborted || request.signal.aborted) return ABORTED;
    if (this.#memory.isHopeless(request.url, performance.now())) return stayedChallenged();
    clearTimeout(this.#idleTimer);
    const isSoonAfterLast = performance.now() - this.#lastVisitAt < LINGER_MS;
    try {
      const browser = await this.#readyBrowser(path);
      if (browser === null) return failure('connection', 'the browser could not open a page');
      if (performance.now() - turnAt > TURN_LASTS_MS && !(await this.#takeTurn(request))) return ABORTED;
      const result = await browser.visit(request, (answer) => this.#memory.isErrorPage(answer));
      if (result !== 'file' && result.ok) this.#memory.noteRendered(result);
      else if (result !== 'file' && result.fault === 'challenged')
        this.#memory.noteDefeat(request.url, performance.now());
      return result;
    } finally {
      this.#visitsMade += 1;
      if (!this.#rendersAll) await this.#release(isSoonAfterLast);
      this.#lastVisitAt = performance.now();
    }
  }

  /** A browser that has crashed or hangs is replaced. */
  async #readyBrowser(path: string): Promise<RunningBrowser | null> {
    if (await this.#browser?.prepare(!this.#rendersAll)) return this.#browser ?? null;
    if (this.#closed.signal.aborted) return null;
    if (this.#browser !== undefined) this.#parts.hooks.log('Chromium stopped working, so it is started again');
    await this.#closeBrowser();
    this.#browser = await RunningBrowser.start(path, this.#parts);
    return (await this.#browser.prepare(false)) ? this.#browser : null;
  }

  async #release(lingers: boolean): Promise<void> {
    if (!lingers) return this.#closeBrowser();
    this.#idleTimer = setTimeout(() => void this.#inTurn(() => this.#closeBrowser()), LINGER_MS);
  }

  async #closeBrowser(): Promise<void> {
    clearTimeout(this.#idleTimer);
    await this.#browser?.close();
    this.#browser = undefined;
  }
}
