import { setTimeout as sleep } from 'node:timers/promises';
import { REDIRECT_NOT_FOLLOWED } from '../../model/source-reasons.js';
import type { ProbeOrder, UrlTest } from '../../model/url-test.js';
import type { Requester } from '../dynamic/further-requests.js';
import { AddressGuard, PRIVATE_REMEDY } from '../fetch/address-guard.js';
import { CookieStore } from '../fetch/cookie-store.js';
import { createFetcher } from '../fetch/create-fetcher.js';
import type { Fetcher, FetchRequest, FetchResponse } from '../fetch/fetcher.js';
import type { Bounds } from '../frontier/bounds.js';
import { MAX_REDIRECTS, markAfterRedirect, redirectOf } from '../frontier/redirects.js';
import { loginOf } from '../login/crawl-cookies.js';
import { configuredInterval } from '../politeness/rate.js';
import { RobotsGate } from '../politeness/robots-gate.js';
import { NO_RULES, type RobotsRules } from '../politeness/robots-rules.js';
import { MAX_SITEMAP_BYTES } from '../sources/sitemap-settings.js';

function guardFor({ definition, url, refusePrivate }: ProbeOrder): AddressGuard {
  // A definition exempts the private hosts that it names, so the strict guard is given none of it.
  if (refusePrivate) return new AddressGuard({ name: definition.name });
  return new AddressGuard({ ...definition, start_urls: [...(definition.start_urls ?? []), url] });
}

/** Fetches one page as a crawl does, through robots.txt and each redirect, but at once and without retries. */
export class PageFetch {
  robots: UrlTest['robots'];
  rules: RobotsRules = NO_RULES;
  milliseconds = 0;
  readonly redirects: UrlTest['redirects'][number][] = [];
  readonly errors: string[] = [];
  readonly logs: string[] = [];
  readonly #order: ProbeOrder;
  readonly #bounds: Bounds;
  readonly #signal: AbortSignal;
  readonly #fetcher: Fetcher;
  readonly #cookies = new CookieStore();
  readonly #gate: RobotsGate;

  constructor(order: ProbeOrder, bounds: Bounds, signal: AbortSignal, fetcher?: Fetcher) {
    const { definition } = order;
    this.robots = definition.settings?.ROBOTSTXT_OBEY === false ? 'not-obeyed' : 'allowed';
    this.#order = order;
    this.#bounds = bounds;
    this.#signal = signal;
    const hooks = {
      cookies: this.#cookies,
      waitForTurn: async (): Promise<void> => {},
      mayVisit: (url: string): Promise<boolean> => this.#mayVisit(new URL(url)),
      mayRequest: (url: string): Promise<boolean> => this.#mayRequest(new URL(url)),
      log: (line: string): void => void this.logs.push(line),
    };
    this.#fetcher = fetcher ?? createFetcher(definition, hooks, guardFor(order));
    this.#gate = new RobotsGate(
      { ...definition, settings: { ...definition.settings, RETRY_TIMES: 0 } },
      this.#fetcher,
      { turn: async () => ({ end(): void {} }), setCrawlDelay(): void {} },
      signal,
    );
  }

  /** For the page's further requests. There may be many, so they keep to the spider's rate. */
  get requester(): Requester {
    const { settings = {} } = this.#order.definition;
    return {
      settings: { ...settings, RETRY_TIMES: 0, DELTAFETCH_ENABLED: false },
      objectionTo: (url) => this.#bounds.objectionTo(url),
      accessTo: ({ origin }) => this.#gate.rulesFor(origin),
      send: async (request) => {
        await sleep(configuredInterval(settings));
        return this.#fetcher.fetch({ ...request, signal: this.#signal });
      },
    };
  }

  /** The last answer, or null when `errors` says why none came. `mark` is that of a form. */
  async fetch(
    isSitemap: boolean,
    mark: string,
    shaped: (request: FetchRequest) => FetchRequest,
  ): Promise<FetchResponse | null> {
    const kind = isSitemap
      ? ({ kind: 'file', truncateAt: MAX_SITEMAP_BYTES + 1 } as const)
      : ({ kind: 'page' } as const);
    const login = await loginOf(this.#order.definition.settings);
    const source = this.#order.definition.start_urls?.includes(this.#order.url) ? 'start' : 'link';
    await login?.giveTo(this.#cookies);
    for (let url = this.#order.url + mark; await this.#passesRobots(url); ) {
      const startedAt = performance.now();
      const request = shaped({ ...kind, url, signal: this.#signal });
      const answer = await this.#fetcher.fetch(request);
      this.milliseconds = Math.round(performance.now() - startedAt);
      if (!answer.ok) return this.#fail(answer.detail);
      login?.check({ askedUrl: this.#order.url, source }, answer);
      const { status } = answer;
      if (answer.url !== request.url) this.redirects.push({ url, status, to: answer.url });
      const to = await redirectOf(answer);
      if (to === null) return answer;
      this.redirects.push({ url: answer.url, status, to });
      const objection = this.#bounds.objectionTo(new URL(to), url);
      if (objection !== null) return this.#fail(REDIRECT_NOT_FOLLOWED + objection);
      if (this.redirects.length > MAX_REDIRECTS) return this.#fail(`a redirect loop: over ${MAX_REDIRECTS} redirects`);
      url = to + markAfterRedirect(url, answer);
    }
    return null;
  }

  close(): Promise<void> {
    return this.#fetcher.close();
  }

  async #passesRobots(url: string): Promise<boolean> {
    const access = await this.#gate.rulesFor(new URL(url).origin);
    if ('allows' in access) this.rules = access;
    if ('allows' in access && access.allows(url)) return true;
    this.robots = 'allows' in access ? 'forbidden' : 'unavailable';
    this.#fail('allows' in access ? `robots.txt forbids ${url}, so it was not fetched` : access.reason);
    return false;
  }

  async #mayVisit(url: URL): Promise<boolean> {
    return this.#bounds.objectionTo(url, this.#order.url) === null && this.#mayRequest(url);
  }

  async #mayRequest(url: URL): Promise<boolean> {
    const access = await this.#gate.rulesFor(url.origin);
    return 'allows' in access && access.allows(url.href);
  }

  #fail(reason: string): null {
    const remedy = this.#order.refusePrivate ? 'only public addresses may be tested this way' : PRIVATE_REMEDY;
    this.errors.push(reason.replace(PRIVATE_REMEDY, remedy));
    return null;
  }
}
