import { setMaxListeners } from 'node:events';
import { portOf } from '../../../text/web-url.js';
import { REDIRECT_STATUSES } from '../../frontier/redirects.js';
import { isRefusal } from '../challenge.js';
import { failure } from '../failure.js';
import type { FetcherHooks, FetchFailure, FetchRequest, FetchResponse } from '../fetcher.js';
import { type Limits, tooLarge } from '../limits.js';
import type { ProxyWatcher } from './guard-proxy.js';
import { VisitClock } from './visit-clock.js';

/** `file` is something that a browser would not render, such as JSON or a download. */
export type VisitResult = FetchResponse | FetchFailure | 'file';

/** One document of the main frame. A redirect or a reload starts the next. */
export interface PageDocument {
  readonly url: string;
  readonly networkId: string | undefined;
  sentAt: number;
  answer?: Pick<FetchResponse, 'status' | 'headers' | 'latencyMs'>;
  isShown: boolean;
  isParsed: boolean;
}

const MAX_REQUESTS = 500;
const MAX_DOCUMENTS = 20;
const CONNECTIONS_PER_HOST = 6;
const DECORATION = /^(Image|Media|Font|Manifest|Ping|Prefetch|CSPViolationReport)$/;

function siteOf(url: URL): string {
  return `${url.hostname}:${portOf(url)}`;
}

/** As the browser is given it: normalised, and without a login, which the page's scripts could read. */
export function browserAddress(address: string): string {
  const { origin, pathname, search, hash } = new URL(address);
  return origin + pathname + search + hash;
}

function isRenderable({ status, headers }: Pick<FetchResponse, 'status' | 'headers'>): boolean {
  const isDownload = /^\s*attachment/i.test(headers['content-disposition'] ?? '');
  return !isDownload && status !== 204 && status !== 205 && /html/i.test(headers['content-type'] ?? 'html');
}

function faultOfNetError(text: string): FetchFailure {
  const detail = `the browser could not load the page (${text})`;
  if (/CERT|SSL/.test(text)) return failure('tls', detail);
  if (/REDIRECT|DECODING|UNSAFE_PORT|BLOCKED/.test(text)) return failure('bad-response', detail, false);
  return failure('connection', detail);
}

/** Admits or blocks each request of one visit, and keeps track of what the main frame holds. */
export class PageTraffic implements ProxyWatcher {
  readonly clock: VisitClock;
  /** Aborts when the visit is over. */
  readonly signal: AbortSignal;
  readonly result: Promise<VisitResult>;
  document: PageDocument | undefined;
  transferred = 0;
  /** Why a request that the page may need was kept from it. */
  withheld: string | undefined;
  readonly #request: FetchRequest;
  readonly #hooks: FetcherHooks;
  readonly #limits: Limits;
  readonly #over = new AbortController();
  readonly #tunnelsPaidFor = new Map<string, number>();
  readonly #failures = new Map<string, FetchFailure>();
  readonly #received = new Map<string, number>();
  #requests = 0;
  #documents = 0;
  #wasRefused = false;

  constructor(request: FetchRequest, hooks: FetcherHooks, limits: Limits) {
    this.#request = request;
    this.#hooks = hooks;
    this.#limits = limits;
    this.signal = this.#over.signal;
    setMaxListeners(0, this.signal);
    this.clock = new VisitClock(this.signal);
    this.result = new Promise((resolve) => this.signal.addEventListener('abort', () => resolve(this.signal.reason)));
  }

  get asked(): string {
    return this.#request.url;
  }

  /** A listing's next page has the time and the requests of a visit of its own. */
  renew(): void {
    this.clock.restart();
    this.#requests = 0;
    this.#documents = 0;
    this.#received.clear();
    this.withheld = undefined;
  }

  /** The first result stands. */
  end(result: VisitResult): void {
    this.#over.abort(result);
  }

  answerWith(body: Buffer, { url, answer }: Pick<PageDocument, 'url' | 'answer'>): FetchResponse {
    const isAsked = url === browserAddress(this.#request.url).split('#', 1)[0];
    const { status = 0, headers = {}, latencyMs = 0 } = answer ?? {};
    return {
      ok: true,
      url: isAsked ? this.#request.url : url,
      status,
      headers,
      body,
      transferred: this.transferred,
      latencyMs,
    };
  }

  async admitDocument(url: URL, networkId: string | undefined): Promise<void> {
    const previous = this.document;
    const document: PageDocument = { url: url.href, networkId, sentAt: 0, isShown: false, isParsed: false };
    this.document = document;
    this.#documents += 1;
    if (this.#documents > MAX_DOCUMENTS) {
      const detail = `the page redirected or reloaded more than ${MAX_DOCUMENTS} times`;
      this.end(failure(this.#wasRefused ? 'challenged' : 'bad-response', detail, false));
    } else if (previous !== undefined && !(await this.#mayGoOn(url))) {
      // As a redirect, the engine records why it is not followed.
      const answer = { status: 302, headers: { location: url.href }, latencyMs: previous.answer?.latencyMs ?? 0 };
      this.end({ ...this.answerWith(Buffer.alloc(0), { url: url.href, answer }), url: this.#request.url });
    }
    // The first document's turn was taken before the visit began.
    await this.#admit(url, previous !== undefined);
    document.sentAt = performance.now();
  }

  async admitResource(url: URL, type: string): Promise<boolean> {
    // No field is read from a picture, but an interstitial may check that its own have loaded.
    const isChecked = isRefusal(this.document?.answer?.status ?? 0);
    if ((DECORATION.test(type) && !isChecked) || (type === 'Other' && /favicon|\.ico$/.test(url.pathname)))
      return false;
    if (this.#request.listing && /^(XHR|Fetch)$/.test(type) && (await this.#hooks.mayRequest?.(url.href)) === false) {
      if (url.host === URL.parse(this.document?.url ?? '')?.host) this.withheld = `robots.txt forbids ${url.pathname}`;
      return false;
    }
    await this.#admit(url, true);
    return true;
  }

  /** WebSockets pass no other gate, and show here as tunnels that no admitted request accounts for. */
  async admitTunnel(target: URL): Promise<void> {
    const paidFor = this.#tunnelsPaidFor.get(siteOf(target)) ?? 0;
    if (paidFor > 0) this.#tunnelsPaidFor.set(siteOf(target), paidFor - 1);
    else await this.#takeTurn(target.port === '80' ? `http://${target.hostname}/` : target.href);
  }

  noteFailure(target: URL, cause: FetchFailure): void {
    this.#failures.set(siteOf(target), cause);
  }

  noteAnswer(status: number, headers: FetchResponse['headers']): void {
    const { document } = this;
    if (document === undefined) return;
    document.answer = { status, headers, latencyMs: performance.now() - document.sentAt };
    this.#wasRefused ||= isRefusal(status);
    if (REDIRECT_STATUSES.has(status) && headers.location !== undefined) return;
    if (Number(headers['content-length']) > this.#limits.maxBytes) this.end(tooLarge(this.#limits));
    if (!isRenderable(document.answer)) this.end(status >= 400 ? this.answerWith(Buffer.alloc(0), document) : 'file');
  }

  noteData(networkId: string, length: number): void {
    const total = (this.#received.get(networkId) ?? 0) + length;
    this.#received.set(networkId, total);
    if (total > this.#limits.maxBytes) this.end(tooLarge(this.#limits));
  }

  noteLoadFailure(networkId: string, netError: string): void {
    const { document } = this;
    if (document === undefined || document.networkId !== networkId) return;
    if (netError.endsWith('ERR_ABORTED')) {
      if (document.answer !== undefined && !document.isShown) this.end('file');
    } else if ((document.answer?.status ?? 0) >= 400) this.end(this.answerWith(Buffer.alloc(0), document));
    else this.end(this.#failures.get(siteOf(new URL(document.url))) ?? faultOfNetError(netError));
  }

  /** While robots.txt itself is behind the interstitial, asking what it allows would wait for this very visit. */
  async #mayGoOn(url: URL): Promise<boolean> {
    const asked = new URL(this.#request.url);
    if (this.#request.kind === 'file') return url.origin === asked.origin;
    return browserAddress(url.href) === browserAddress(asked.href) || this.#hooks.mayVisit(url.href);
  }

  async #admit(url: URL, needsTurn: boolean): Promise<void> {
    if (needsTurn) await this.#takeTurn(url.href);
    this.signal.throwIfAborted();
    if (url.protocol !== 'https:') return;
    const paidFor = this.#tunnelsPaidFor.get(siteOf(url)) ?? 0;
    this.#tunnelsPaidFor.set(siteOf(url), Math.min(paidFor + 1, CONNECTIONS_PER_HOST));
  }

  async #takeTurn(url: string): Promise<void> {
    this.#requests += 1;
    if (this.#requests > MAX_REQUESTS) {
      this.withheld = `it made more than ${MAX_REQUESTS} requests`;
      if (this.#requests === MAX_REQUESTS + 1)
        this.#hooks.log(`${browserAddress(this.asked)} is read without the rest of its requests: ${this.withheld}`);
      throw new Error(this.withheld);
    }
    this.signal.throwIfAborted();
    await this.clock.heldFor(this.#hooks.waitForTurn(url, this.signal));
    this.signal.throwIfAborted();
  }
}
