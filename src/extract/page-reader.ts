import type { Json } from '../model/definition.js';
import type { Examination } from './junk/page-signs.js';

export type Fields = Record<string, Json>;

/** What to do with a page once it is fetched. The frontier stores it as JSON. */
export interface Visit {
  readonly callback: string | null;
  readonly follow: boolean;
  /** Fields from the listing row that led here, merged into this page's item. */
  readonly carried?: Fields;
}

export interface Link {
  /** Absolute, http or https, without a fragment. */
  readonly url: string;
  readonly visit: Visit;
  /** When the page last changed, by a sitemap's or feed's word, in milliseconds. */
  readonly changedAt?: number | undefined;
}

export interface FetchedPage {
  /** After redirects. */
  readonly url: string;
  readonly contentType: string | undefined;
  readonly body: Buffer;
  /** The spider's DEFAULT_ENCODING. */
  readonly defaultEncoding?: string | undefined;
}

/** Asks for a page to be examined for junk. */
export interface Scrutiny {
  /** Before any redirect. */
  readonly askedUrl: string;
  /** Other pages are examined only if they should give an item. */
  readonly isStart: boolean;
}

export interface PageReading extends Examination {
  /** Under scrutiny: why a page that should give an item gave nothing of its own. */
  readonly blank?: string | undefined;
  /** Each URL once. Offsite ones are included: scope is the engine's business. */
  readonly links: readonly Link[];
  /** Without `url`, `spider_name` and `scraped_at`. */
  readonly items: readonly Fields[];
  /** For a page that gave items: the address that it names as its own. */
  readonly canonical?: string | undefined;
  /** Why something was not extracted, such as a page nested past the limit. */
  readonly errors: readonly string[];
}

/** A definition's rules and callbacks, compiled. Reading is synchronous and has no effects. */
export interface PageReader {
  visitForStartUrl(url: string): Visit;
  /** Null when no rule wants this entry of a sitemap. */
  visitForSitemapEntry(url: string): Visit | null;
  read(page: FetchedPage, visit: Visit, scrutiny?: Scrutiny): PageReading;
}
