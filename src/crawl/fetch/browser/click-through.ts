import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Response } from 'playwright-core';
import { errorMessage, UserError } from '../../../errors/user-error.js';
import { CUT_SHORT } from '../../../model/source-reasons.js';
import { printable } from '../../../text/printable.js';
import { webUrl } from '../../../text/web-url.js';
import { grouped } from '../../../text/wording.js';
import { describeStatus } from '../../describe-status.js';
import type { ListingRequest, ListingResult } from '../fetcher.js';
import type { PageTraffic } from './page-traffic.js';
import type { Tab } from './tab.js';

const DEFAULT_MAX_PAGES = 100;
const DEFAULT_CLICK_DELAY = 1.5;
const MAX_LINKS = 200_000;
const LOOK_AGAIN_MS = 100;
const SELECTOR_WAIT_MS = 10_000;
/** A page without new links is given up once it has made no request for this long. */
const IDLE_MS = 2000;
const QUIET_MS = 200;
const SETTLE_WAIT_MS = 3000;

type Selector = 'link_selector' | 'next_selector' | 'wait_selector';

// These two run in the page.
const hrefsOf = (elements: Element[]): (string | undefined)[] =>
  elements.map(
    (element) =>
      (element.closest<HTMLAnchorElement>('a[href]') ?? element.querySelector<HTMLAnchorElement>('a[href]'))?.href,
  );

/** Whether one is enabled. The click is a script's, because a consent banner often lies over the button. */
function findButton(elements: Element[], clicks: boolean): boolean {
  const button = elements.find((element) => !element.closest(':disabled, [aria-disabled="true"], .disabled'));
  const target = button?.closest('a, button') ?? button?.querySelector('a, button') ?? button;
  if (clicks) target?.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, view: window }));
  return target !== undefined;
}

/** Clicks through a listing that the tab has loaded. Each page gets the time and the requests of a whole visit. */
export class ClickThrough {
  readonly #tab: Tab;
  readonly #traffic: PageTraffic;
  readonly #listing: ListingRequest;
  readonly #waitMs: number;
  readonly #seen = new Set<string>();
  /** What went wrong with a request to the listing's own site since the last click. */
  #fault: string | undefined;
  #hasMore = false;

  constructor(tab: Tab, traffic: PageTraffic, listing: ListingRequest, timeoutMs: number) {
    this.#tab = tab;
    this.#traffic = traffic;
    this.#listing = listing;
    this.#waitMs = timeoutMs / 3;
  }

  async run(): Promise<ListingResult> {
    const noteAnswer = (response: Response): void => {
      const isData = /^(?:xhr|fetch|document)$/.test(response.request().resourceType());
      const isOwn = new URL(response.url()).host === URL.parse(this.#tab.page.url())?.host;
      // Past their last page, many listings answer 400 or 404.
      const isFault = response.status() > 400 && response.status() !== 404;
      if (isData && isOwn && isFault) this.#fault = describeStatus(response.status());
    };
    this.#tab.page.on('response', noteAnswer);
    try {
      const warning = await this.#readPages();
      return { links: this.#seen.size, warning, hasMore: this.#hasMore };
    } finally {
      this.#tab.page.off('response', noteAnswer);
    }
  }

  /** Gives the reason, unless the listing came to its own end. */
  async #readPages(): Promise<string | undefined> {
    const { max_pages: most, click_delay: delay = DEFAULT_CLICK_DELAY, take } = this.#listing;
    const { clock, signal } = this.#traffic;
    for (let page = 1; ; page += 1) {
      const links = await this.#newLinks();
      if (links.length === 0) return this.#whyNoLinks(page);
      for (const url of links) this.#seen.add(url);
      take(links);
      if (this.#seen.size >= MAX_LINKS) return `${CUT_SHORT}it has over ${grouped(MAX_LINKS)} links`;
      const next = this.#locate('next_selector').filter({ visible: true });
      if (page >= (most ?? DEFAULT_MAX_PAGES)) {
        this.#hasMore = (await this.#attempt('next_selector', next.evaluateAll(findButton, false))) ?? false;
        if (!this.#hasMore) return undefined;
        const reason = `it still has a Next button after ${grouped(page)} pages; raise max_pages to go further`;
        return most === undefined ? CUT_SHORT + reason : reason;
      }
      this.#fault = undefined;
      this.#traffic.renew();
      // A click that loads another document may end the script that made it.
      if ((await this.#attempt('next_selector', next.evaluateAll(findButton, true))) === false) return undefined;
      await clock.heldFor(sleep(delay * 1000, undefined, { signal }));
    }
  }

  #whyNoLinks(page: number): string | undefined {
    const fault = this.#traffic.withheld ?? this.#fault;
    if (fault !== undefined) return `${CUT_SHORT}page ${page} did not load: ${fault}`;
    if (page === 1) return 'link_selector finds no link on it';
    return this.#tab.quietMs === 0 ? `${CUT_SHORT}page ${page} was still loading after its time` : undefined;
  }

  async #newLinks(): Promise<string[]> {
    const { clock } = this.#traffic;
    const tab = this.#tab;
    if (this.#listing.wait_selector) {
      const isThere = async (): Promise<boolean> =>
        Boolean(await this.#attempt('wait_selector', this.#locate('wait_selector').count()));
      await clock.until(isThere, Math.min(SELECTOR_WAIT_MS, this.#waitMs));
    }
    const startedAt = performance.now();
    const isIdle = (): boolean => Math.min(tab.quietMs, performance.now() - startedAt) >= IDLE_MS;
    const hasNews = async (): Promise<boolean> => (await this.#unseen()).length > 0 || sleep(LOOK_AGAIN_MS, false);
    await clock.until(async () => (await hasNews()) || isIdle(), this.#waitMs);
    await clock.until(() => tab.quietMs >= QUIET_MS, Math.min(SETTLE_WAIT_MS, this.#waitMs / 2));
    return this.#unseen();
  }

  async #unseen(): Promise<string[]> {
    const hrefs = (await this.#attempt('link_selector', this.#locate('link_selector').evaluateAll(hrefsOf))) ?? [];
    const urls = hrefs.slice(0, MAX_LINKS).flatMap((href) => (typeof href === 'string' && webUrl(href)) || []);
    return [...new Set(urls)].filter((url) => !this.#seen.has(url));
  }

  #locate(key: Selector): Locator {
    return this.#tab.page.locator(this.#listing[key] ?? '');
  }

  /** Null while the page is between two documents. */
  async #attempt<Result>(key: Selector, work: Promise<Result>): Promise<Result | null> {
    try {
      return await work;
    } catch (error) {
      if (/context was destroyed|navigat/i.test(errorMessage(error))) return null;
      if (!/while parsing|not a valid|unknown engine/i.test(errorMessage(error))) throw error;
      const written = printable(this.#listing[key] ?? '');
      throw new UserError(`${key} in PAGINATED_LISTINGS is "${written}", which is not a selector: correct it`);
    }
  }
}
