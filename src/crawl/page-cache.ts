import { createHash } from 'node:crypto';
import type { Dataset } from '../dataset/open-dataset.js';
import type { QueuedPage } from '../dataset/page.js';
import { type ReadingKey, StoredReadings, type Validators } from '../dataset/stored-readings.js';
import type { Link } from '../extract/page-reader.js';
import type { CrawlOrder } from '../model/crawl-messages.js';
import type { StartLinks } from '../model/crawl-profile.js';
import type { PageSigns } from '../model/page-signs.js';
import type { Judgement } from '../model/page-types.js';
import { VERSION } from '../model/version.js';
import { definitionHash } from './checkpoint-plan.js';
import type { FetchResponse } from './fetch/fetcher.js';

/** Servers refuse a request with far longer headers. */
const LONGEST_VALIDATOR = 1024;
/** Earlier readings lack what is noted of junk, canonical URLs and dates. */
const READING_FORMAT = 3;

/** All that a page or a sitemap gave. */
export interface CachedPage {
  readonly links: readonly Link[];
  readonly sitemaps?: readonly string[];
  /** Lines of JSON. */
  readonly items: readonly string[];
  /** When each of the sitemaps changed, where an index says so. */
  readonly sitemapDates?: Readonly<Record<string, number>>;
  readonly feeds?: readonly string[] | undefined;
  readonly judgement?: Judgement | undefined;
  readonly warning?: string | undefined;
  readonly signs?: PageSigns | undefined;
  readonly listing?: string | undefined;
  readonly canonical?: string | undefined;
  /** For a sitemap, whose links leave out the entries that are too old. */
  readonly taken?: StartLinks | undefined;
}

/** Lets a crawl ask whether a page has changed, and gives back what the page held when it has not. */
export class PageCache {
  readonly #stored: StoredReadings<CachedPage>;
  readonly #recipe: string;
  readonly #sitemapSince: number | null;
  readonly #keeps: boolean;
  readonly #asks: boolean;
  readonly #incremental: boolean;

  constructor(dataset: Dataset, { definition, limit, fresh }: CrawlOrder, sitemapSince: number | null) {
    const { CLOUDFLARE_ENABLED, BROWSER_ENABLED, DELTAFETCH_ENABLED } = definition.settings ?? {};
    this.#stored = new StoredReadings(dataset);
    // A new release may extract better.
    this.#recipe = createHash('sha256')
      .update(`${VERSION} ${READING_FORMAT} ${definitionHash(definition)}`)
      .digest('base64url')
      .slice(0, 12);
    this.#sitemapSince = sitemapSince;
    // What a browser shows can change while the document that it loaded does not.
    this.#keeps = limit === null && !CLOUDFLARE_ENABLED && !BROWSER_ENABLED;
    this.#asks = this.#keeps && !fresh;
    this.#incremental = DELTAFETCH_ENABLED === true;
  }

  /** The headers that make a request for this page conditional. A page that is read again has its published version's. */
  conditionsFor(page: QueuedPage, published?: Validators): Record<string, string> {
    const known = this.#asks ? (published ?? this.#stored.validatorsOf(this.#keyOf(page))) : undefined;
    return {
      ...(known?.etag && { 'if-none-match': known.etag }),
      ...(known?.lastModified && { 'if-modified-since': known.lastModified }),
    };
  }

  recall(page: QueuedPage): CachedPage | undefined {
    return this.#asks ? this.#stored.get(this.#keyOf(page)) : undefined;
  }

  canKeep({ headers }: FetchResponse): boolean {
    return this.#keeps && (usable(headers.etag) ?? usable(headers['last-modified'])) !== null;
  }

  /** Replaces what is known of the page. Null only forgets it. */
  keep(page: QueuedPage, answer: FetchResponse, reading: CachedPage | null): void {
    // An incremental crawl has no use for the reading of a linked page that gave an item.
    const isLastVisit = this.#incremental && page.depth > 0 && Boolean(reading?.items.length);
    if (reading === null || isLastVisit || !this.canKeep(answer)) {
      this.#stored.remove(page.identity);
      return;
    }
    this.#stored.put(this.#keyOf(page), validatorsIn(answer), reading);
  }

  /** The visit holds the callback, and the fields that a listing row passed on, such as a price. */
  #keyOf({ identity, kind, visit }: QueuedPage): ReadingKey {
    return { identity, recipe: `${this.#recipe}${kind === 'sitemap' ? this.#sitemapSince : visit}` };
  }
}

export function validatorsIn({ headers }: FetchResponse): Validators {
  return { etag: usable(headers.etag), lastModified: usable(headers['last-modified']) };
}

function usable(validator: string | undefined): string | null {
  return validator && validator.length <= LONGEST_VALIDATOR ? validator : null;
}
