import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage, UserError } from '../../../errors/user-error.js';
import type { Settings } from '../../../model/definition.js';
import { printable } from '../../../text/printable.js';
import { isChallenge, mayBeInterstitial } from '../challenge.js';
import { failure } from '../failure.js';
import type { FetchFailure, FetchResponse } from '../fetcher.js';
import { limitsOf, tooLarge } from '../limits.js';
import type { BrowserParts } from './browser-parts.js';
import type { PageDocument, PageTraffic } from './page-traffic.js';
import type { Tab } from './tab.js';

const CHALLENGE_WAIT_MS = 20_000;
const UNKNOWN_INTERSTITIAL_WAIT_MS = 6_000;
const LOOK_AGAIN_MS = 250;
const SELECTOR_WAIT_MS = 10_000;
const QUIET_MS = 500;
const SETTLE_WAIT_MS = 5_000;
// The visit's clock stands still for rate limits, so a page that polls without end needs a real one too.
const SETTLE_LIMIT_MS = 30_000;
const MAY_CHANGE = /<script|http-equiv=["']?refresh|\sonload=/i;

/** Follows a page from its first byte until it has finished changing, and reads it. */
export class PageCapture {
  /** An interstitial is on show, so a page that runs out of time was challenged rather than slow. */
  isChallenged = false;
  readonly #tab: Tab;
  readonly #traffic: PageTraffic;
  readonly #settings: Settings;
  readonly #log: (line: string) => void;
  readonly #isErrorPage: (answer: FetchResponse) => boolean;

  constructor(tab: Tab, traffic: PageTraffic, parts: BrowserParts, isErrorPage: (answer: FetchResponse) => boolean) {
    this.#tab = tab;
    this.#traffic = traffic;
    this.#settings = parts.definition.settings ?? {};
    this.#log = (line) => parts.hooks.log(line);
    this.#isErrorPage = isErrorPage;
  }

  async read(): Promise<FetchResponse | FetchFailure> {
    const { clock } = this.#traffic;
    for (;;) {
      await clock.until(() => this.#traffic.document?.isParsed === true);
      const document = this.#traffic.document;
      if (document === undefined) continue;
      try {
        const result = await this.#readDocument(document);
        if (this.#traffic.document === document) return result;
      } catch (error) {
        // Reading fails when the page moves on meanwhile; then its next document is the one to read.
        const movedOn = await clock.until(() => this.#traffic.document !== document, LOOK_AGAIN_MS);
        if (!movedOn) throw error;
      }
    }
  }

  async #readDocument(document: PageDocument): Promise<FetchResponse | FetchFailure> {
    const { clock } = this.#traffic;
    const hasMovedOn = (): boolean => this.#traffic.document !== document;
    const startedAt = clock.now();
    let answer = await this.#snapshot(document);
    while (!hasMovedOn() && clock.now() - startedAt < this.#waitMsFor(answer)) {
      if (!(await clock.until(hasMovedOn, LOOK_AGAIN_MS))) answer = await this.#snapshot(document);
    }
    if (this.isChallenged && isChallenge(answer)) return stayedChallenged();
    if (answer.status < 400 && MAY_CHANGE.test(answer.body.toString('latin1'))) {
      await this.#waitForContent(hasMovedOn);
      if (this.#settings.INFINITE_SCROLL && !hasMovedOn()) await this.#scroll(hasMovedOn);
      answer = await this.#snapshot(document);
    }
    const limits = limitsOf(this.#settings);
    if (answer.body.length > limits.maxBytes) return tooLarge(limits);
    return isChallenge(answer) ? stayedChallenged() : answer;
  }

  #waitMsFor(answer: FetchResponse): number {
    this.isChallenged = isChallenge(answer);
    if (this.isChallenged) return CHALLENGE_WAIT_MS;
    if (!mayBeInterstitial(answer) || this.#isErrorPage(answer)) return 0;
    return Math.min(UNKNOWN_INTERSTITIAL_WAIT_MS, limitsOf(this.#settings).timeoutMs / 2);
  }

  async #snapshot(document: PageDocument): Promise<FetchResponse> {
    const answer = this.#traffic.answerWith(Buffer.from(await this.#tab.page.content()), document);
    return { ...answer, headers: { ...answer.headers, 'content-type': 'text/html; charset=utf-8' } };
  }

  /** What is left of the page's time, less enough to read it. */
  #atMost(wantedMs: number): number {
    return Math.min(wantedMs, (limitsOf(this.#settings).timeoutMs - this.#traffic.clock.now()) / 2);
  }

  async #settle(hasMovedOn: () => boolean): Promise<void> {
    const limit = performance.now() + SETTLE_LIMIT_MS;
    const isSettled = (): boolean => hasMovedOn() || this.#tab.quietMs >= QUIET_MS || performance.now() > limit;
    await this.#traffic.clock.until(isSettled, this.#atMost(SETTLE_WAIT_MS));
  }

  async #waitForContent(hasMovedOn: () => boolean): Promise<void> {
    const selector = this.#settings.PLAYWRIGHT_WAIT_SELECTOR;
    if (!selector) return this.#settle(hasMovedOn);
    const isThere = async (): Promise<boolean> => hasMovedOn() || (await this.#count(selector)) > 0;
    if (await this.#traffic.clock.until(isThere, this.#atMost(SELECTOR_WAIT_MS))) return;
    this.#log(printable(`${selector} never appeared on ${this.#tab.page.url()}, so the page was read without it`));
  }

  async #count(selector: string): Promise<number> {
    try {
      return await this.#tab.page.locator(selector).count();
    } catch (error) {
      if (!/while parsing|not a valid|unknown engine/i.test(errorMessage(error))) throw error;
      throw new UserError(`PLAYWRIGHT_WAIT_SELECTOR is "${printable(selector)}", which is not a selector: correct it`);
    }
  }

  async #scroll(hasMovedOn: () => boolean): Promise<void> {
    const { MAX_SCROLLS = 5, SCROLL_DELAY = 1 } = this.#settings;
    const { clock, signal } = this.#traffic;
    let previous: unknown;
    for (let scrolls = 0; scrolls < MAX_SCROLLS && !hasMovedOn(); scrolls++) {
      const extent = await this.#tab.page.evaluate(
        'scrollTo(0, document.documentElement.scrollHeight), [document.documentElement.scrollHeight, document.querySelectorAll("*").length].join()',
      );
      if (extent === previous) return;
      previous = extent;
      await clock.heldFor(sleep(SCROLL_DELAY * 1000, undefined, { signal }));
      await this.#settle(hasMovedOn);
    }
  }
}

export function stayedChallenged(): FetchFailure {
  return failure('challenged', 'the site kept showing its challenge to the browser');
}
