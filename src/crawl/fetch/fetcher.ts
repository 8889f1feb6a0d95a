import type { PaginatedListing } from '../../model/definition.js';
import type { CookieStore } from './cookie-store.js';

export interface ListingRequest extends PaginatedListing {
  /** Is given each page's new links at once, so that none is lost if a later page fails. */
  take(urls: readonly string[]): void;
}

export interface ListingResult {
  readonly links: number;
  /** Why it did not come to its own end. */
  readonly warning?: string | undefined;
  /** It stopped at `max_pages`. */
  readonly hasMore?: boolean;
}

export interface FetchRequest {
  readonly url: string;
  /** `page` may go through the browser. The bytes of a `file`, such as a sitemap or JSON, are wanted as sent. */
  readonly kind: 'page' | 'file';
  /** Extra headers for this request alone, such as Referer or If-None-Match. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Makes it a POST, with this URL-encoded body. Only for a `file`. */
  readonly form?: string | undefined;
  /** Has a browser click through the page. */
  readonly listing?: ListingRequest;
  /** Keep this many bytes and drop the rest, rather than fail at DOWNLOAD_MAXSIZE. */
  readonly truncateAt?: number;
  readonly signal: AbortSignal;
}

/** One exchange. Redirects are not followed, so the engine puts each hop through robots.txt, scope and rate. */
export interface FetchResponse {
  readonly ok: true;
  /** Differs from the request's only when a browser ended up on another page. */
  readonly url: string;
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** Decompressed. A rendered page is UTF-8, and its content-type says so. */
  readonly body: Buffer;
  /** Bytes of the body on the wire. */
  readonly transferred: number;
  /** Until the headers came: how hard the host is working. */
  readonly latencyMs: number;
  readonly listing?: ListingResult;
  /** When it was fetched, if it comes from the archive. */
  readonly archivedAt?: number;
}

export type FetchFault =
  | 'dns'
  | 'connection'
  | 'tls'
  | 'proxy'
  | 'timeout'
  | 'too-large'
  | 'bad-response'
  | 'private-address'
  | 'open-files'
  | 'challenged'
  | 'aborted';

export interface FetchFailure {
  readonly ok: false;
  readonly fault: FetchFault;
  /** One line, without secrets. */
  readonly detail: string;
  readonly retryable: boolean;
}

export interface Fetcher {
  /** Rejects only with a UserError that ends the whole crawl, such as a missing browser. */
  fetch(request: FetchRequest): Promise<FetchResponse | FetchFailure>;
  /** Requests that it can usefully have in flight now; a browser takes few. */
  readonly capacity: number;
  close(): Promise<void>;
}

export type PageSource = Pick<Fetcher, 'fetch'>;

export interface FetcherHooks {
  /** Without them it starts with no cookie. */
  readonly cookies?: CookieStore;
  /** Resolves when a request that the browser makes by itself, such as a reload, fits its host's rate, or on an abort. */
  waitForTurn(url: string, signal: AbortSignal): Promise<void>;
  /** Whether a browser may navigate there by itself, by the crawl's scope and robots.txt. */
  mayVisit(url: string): Promise<boolean>;
  /** By robots.txt alone, for the data that a listing's script asks for. */
  mayRequest?(url: string): Promise<boolean>;
  log(line: string): void;
}
