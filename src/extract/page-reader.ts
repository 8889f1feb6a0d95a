import type { Json } from '../model/definition.js';
import type { Judgement, LinkPlace, PageContext } from '../model/page-types.js';
import type { Examination } from './junk/page-signs.js';
import type { Redirect } from './links/redirect-visit.js';

export type Fields = Record<string, Json>;

/** What the pages of one JSON list share: the first one's address, and a digest of its form, less what chooses a page. */
export interface ListName {
  readonly url: string;
  readonly form?: string | undefined;
}

/** Where a page stands in a JSON list. */
export interface Paging {
  readonly list: ListName;
  /** From 1. */
  readonly page: number;
  /** Of the entries of the page before, and how many pages before that one had the same. */
  readonly digest: string | null;
  readonly idle: number;
}

/** What to do with a page once it is fetched. The frontier stores it as JSON. */
export interface Visit {
  readonly callback: string | null;
  readonly follow: boolean;
  /** Fields from the listing row that led here, merged into this page's item. */
  readonly carried?: Fields;
  /** What a POST template sends, URL-encoded. */
  readonly form?: string;
  readonly paging?: Paging;
  /** After a redirect: the visit that was asked for, and whether a listing is to give no item. */
  readonly asked?: Visit;
  readonly isDoubted?: boolean;
  /** How the preset came upon a feed or a sitemap that the definition does not name. */
  readonly found?: 'named' | 'guessed';
  /** It may be on any host, as an entry of a feed that the definition names. */
  readonly offsite?: boolean;
  /** For the preset. It is given with a page to read, and never stored. */
  readonly context?: PageContext;
}

export interface Link {
  /** Absolute, http or https, without a fragment. */
  readonly url: string;
  readonly visit: Visit;
  /** Known only of a feed's entries, and of the links that the preset takes. */
  readonly place?: LinkPlace | undefined;
  /** When the page last changed, by a sitemap's or feed's word, in milliseconds. */
  readonly changedAt?: number | undefined;
}

export interface PdfText {
  readonly text: string | null;
  /** Why there is none, where it was asked for. */
  readonly fault?: string;
}

export interface FetchedPage {
  /** After redirects. */
  readonly url: string;
  readonly contentType: string | undefined;
  readonly body: Buffer;
  /** Set for a PDF that is wanted. Its text is read beforehand, in a thread. */
  readonly pdf?: PdfText | undefined;
  /** The Link header. */
  readonly link?: string | undefined;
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

/** One element of a JSON list, which gives one item. */
export interface Entry {
  /** An address with a mark, which is the same on whatever page the entry stands. */
  readonly name: string;
  readonly fields: Fields;
}

export interface FieldRequest {
  readonly url: string;
  readonly form?: string | undefined;
  /** The definition spells out its host. */
  readonly isWritten: boolean;
}

/** An `ajax_nested_list` that waits for its answers. `request` and `take` throw where it cannot be had. */
export interface PendingField {
  readonly name: string;
  request(): FieldRequest;
  /** Returns whether there is a further page to request. */
  take(answer: FetchedPage): boolean;
  value(isWhole: boolean): Json;
}

export interface PageReading extends Examination {
  /** What the preset takes the page for. */
  readonly judgement?: Judgement | undefined;
  /** Those that a listing names, under the preset. */
  readonly feeds?: readonly string[] | undefined;
  /** Under scrutiny: why a page that should give an item gave nothing of its own. */
  readonly blank?: string | undefined;
  /** Each URL once. Offsite ones are included: scope is the engine's business. */
  readonly links: readonly Link[];
  /** Without `url`, `spider_name` and `scraped_at`. */
  readonly items: readonly Fields[];
  /** A JSON list has these in place of items. */
  readonly entries?: readonly Entry[] | undefined;
  /** The fields of its item that further requests must fill. */
  readonly pending?: readonly PendingField[] | undefined;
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
  visitForRedirect(redirect: Redirect): Visit;
  read(page: FetchedPage, visit: Visit, scrutiny?: Scrutiny): PageReading;
}
