import type { IncomingHttpHeaders } from 'node:http';
import { UserError } from '../../errors/user-error.js';
import { percentEncoded } from '../../extract/links/percent-encoding.js';
import type { Definition } from '../../model/definition.js';
import { CookieStore } from './cookie-store.js';
import { ACCEPT_ENCODING, decompress, decompressStart } from './decompress.js';
import { type Exchange, exchange, needsBody } from './exchange.js';
import { failure, failureFrom } from './failure.js';
import type { FetchFailure, FetchRequest, FetchResponse } from './fetcher.js';
import { type Limits, limitsOf } from './limits.js';
import type { Network } from './network.js';
import { definitionHeaders, type HeaderMap, headerValue, joinCookies } from './request-headers.js';
import { userAgentOf } from './user-agent.js';

const ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';

function responseHeaders({ 'set-cookie': _cookies, ...rest }: IncomingHttpHeaders): FetchResponse['headers'] {
  const headers = rest as Record<string, string | undefined>;
  // Node reads headers as Latin-1. Escaping the bytes keeps an address right, whatever charset it was in.
  headers.location &&= percentEncoded(headers.location, /[\x80-\xff]/g);
  return headers;
}

/** Plain HTTP with a spider's headers, cookies and limits. */
export class HttpClient {
  readonly cookies: CookieStore;
  userAgent: string;
  readonly #network: Network;
  readonly #limits: Limits;
  readonly #keepsCookies: boolean;
  readonly #headersFor: (url: URL) => Readonly<HeaderMap>;

  constructor(definition: Definition, network: Network, cookies: CookieStore = new CookieStore()) {
    this.cookies = cookies;
    this.userAgent = headerValue('User-Agent', userAgentOf(definition));
    this.#network = network;
    this.#limits = limitsOf(definition.settings);
    this.#keepsCookies = definition.settings?.COOKIES_ENABLED !== false;
    this.#headersFor = definitionHeaders(definition);
  }

  async fetch(request: FetchRequest): Promise<FetchResponse | FetchFailure> {
    if (!/^https?:/i.test(request.url) || !URL.canParse(request.url)) {
      return failure('bad-response', 'the address is not an http or https URL', false);
    }
    try {
      return await this.#send(new URL(request.url), request);
    } catch (error) {
      if (error instanceof UserError) throw error;
      return failureFrom(error);
    }
  }

  async #send(url: URL, request: FetchRequest): Promise<FetchResponse> {
    const method = request.form === undefined ? 'GET' : 'POST';
    const prepared = this.#network.prepare(url, method, this.#requestHeaders(url, request));
    const exchanged = await exchange(prepared, request, this.#limits);
    const { response, wire, latencyMs } = exchanged;
    const setCookies = response.headers['set-cookie'];
    if (setCookies !== undefined && this.#keepsCookies) await this.cookies.remember(setCookies, url.href);
    return {
      ok: true,
      url: request.url,
      status: response.statusCode ?? 0,
      headers: responseHeaders(response.headers),
      body: await this.#bodyOf(exchanged, request),
      transferred: wire.length,
      latencyMs,
    };
  }

  async #bodyOf({ response, wire }: Exchange, { truncateAt }: FetchRequest): Promise<Buffer> {
    const encoding = response.headers['content-encoding'] ?? '';
    try {
      if (truncateAt === undefined) return decompress(wire, encoding, this.#limits);
      return await decompressStart(wire, encoding, truncateAt);
    } catch (error) {
      if (needsBody(response)) throw error;
      return Buffer.alloc(0);
    }
  }

  #requestHeaders(url: URL, request: FetchRequest): HeaderMap {
    const headers: HeaderMap = {
      'user-agent': this.userAgent,
      accept: ACCEPT,
      'accept-language': 'en',
      'accept-encoding': ACCEPT_ENCODING,
    };
    for (const [name, value] of Object.entries(request.headers ?? {})) headers[name.toLowerCase()] = value;
    Object.assign(headers, this.#headersFor(url));
    if (request.form !== undefined) {
      headers['content-type'] = 'application/x-www-form-urlencoded';
      headers['content-length'] = String(request.form.length);
    }
    const cookie = joinCookies(headers.cookie, this.cookies.headerFor(url));
    if (cookie !== '') headers.cookie = cookie;
    return headers;
  }
}
