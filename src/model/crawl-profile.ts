// The few kilobytes that are kept of each crawl, so that the next can be compared with it. They are stored as JSON.
import type { CrawlCounts } from './crawl-counts.js';
import type { Breach } from './held-crawl.js';
import type { FailureReason } from './jobs.js';
import type { CheckName } from './warnings.js';

/** How many of something there were, and where to see one. */
export interface Sighting {
  readonly count: number;
  readonly url?: string | undefined;
  /** What most of them were, such as `HTTP 503` or a repeated title. */
  readonly what?: string | undefined;
}

/** `numeral` is text such as `£12.50`, and `mixed` is short text with both digits and words, such as `3 reviews`. */
export type ValueKind =
  | 'number'
  | 'numeral'
  | 'mixed'
  | 'words'
  | 'markup'
  | 'date'
  | 'url'
  | 'path'
  | 'placeholder'
  | 'boolean'
  | 'list'
  | 'object';

export interface FieldProfile {
  /** The items, or the nested objects, that could have had it. */
  readonly of: number;
  readonly filled: number;
  readonly emptyAt?: string | undefined;
  readonly kinds: Partial<Record<ValueKind, Sighting>>;
  /** How many values fall in each step of `sizeStep`: a text's length, or a number's magnitude. */
  readonly sizes: Readonly<Record<number, number>>;
  readonly smallestAt?: string | undefined;
  readonly largestAt?: string | undefined;
  readonly commonest: Sighting;
  /** The share of different values among the first few hundred. */
  readonly variety: number;
}

export interface ItemsProfile {
  readonly count: number;
  /** Of the first item that has one. */
  readonly someUrl?: string | undefined;
  /** By name; a nested field's is like `offer.price` or `reviews[].text`. */
  readonly fields: Readonly<Record<string, FieldProfile>>;
  readonly garbled: Sighting;
  /** Items that have fields beside their address and time, and nothing in any of them. */
  readonly blank?: Sighting | undefined;
  /** The item that the most different pages gave. */
  readonly commonest: Sighting;
  /** Items that say the same as an earlier one, apart from their address and time. Estimated in a large crawl. */
  readonly copies: Sighting;
}

/** An incremental spider's losses leave out the pages that a published crawl had lost too, unless they are start pages. */
export interface PagesProfile {
  /** Answered well, and neither junk nor blank. */
  readonly read: number;
  readonly withItems: number;
  /** Of `read`: the published pages that an incremental crawl read again, and the copies. They are not in `withItems`. */
  readonly again?: number | undefined;
  /** Not read, because an earlier crawl has their items. Null where that is not known. */
  readonly known: number | null;
  readonly refused: Sighting;
  /** After retries, and not counting the missing. */
  readonly failed: Sighting;
  /** 404 and 410, of which every site has some. */
  readonly missing: Sighting;
  /** Walls, soft 404s and the like, which answered well and were no content. */
  readonly junk: Sighting;
  /** Pages of an incremental spider that should have given an item, and gave nothing. */
  readonly blank: Sighting;
  /** Pages that would have given an item, and that robots.txt forbids. Known only of our own crawler. */
  readonly forbidden?: Sighting | undefined;
  /** Pages at which a JSON list or a clicked listing broke off, so that what came after was not read. */
  readonly cut?: Sighting | undefined;
}

/** What went wrong in a command's own code, as Scrapy logged it. */
export interface ErrorsProfile {
  readonly callbacks: Sighting;
  readonly pipelines: Sighting;
  /** Items that were scraped, and did not reach the feed. */
  readonly unwritten: Sighting;
  /** Exceptions in `start()`, feeds that failed as a whole, and pipelines that failed as they closed. */
  readonly start: Sighting;
  readonly feed: Sighting;
  readonly closing: Sighting;
  /** By a pipeline, not counting duplicates. */
  readonly dropped: Sighting;
  /** Any other line at the level ERROR, but for those about requests. */
  readonly other: Sighting;
}

/** The links of a start page, sitemap or feed that the rules took, whether or not they were new. */
export interface StartLinks {
  readonly all: number;
  readonly toItems: number;
  /** The articles preset read the page, and counted the links of its content in place of those with a callback. */
  readonly byPreset?: true;
}

export interface Repeats {
  /** The items of pages that had been published before, and those of them that an incremental crawl went back for. */
  readonly items: number;
  readonly revisited: number;
  /** Pages that were left out for having another's item. */
  readonly copies: number;
}

/** A command's `definitionHash`, since we cannot tell when its code has changed. */
export const COMMAND_HASH = 'command';

/** A part is missing where there was no way to know it. A crawl of the first release has only `counts`. */
export interface CrawlProfile {
  readonly counts: CrawlCounts;
  readonly definitionHash?: string | undefined;
  readonly items?: ItemsProfile | undefined;
  readonly pages?: PagesProfile | undefined;
  readonly repeats?: Repeats | undefined;
  /** By URL. */
  readonly starts?: Readonly<Record<string, StartLinks>> | undefined;
  /** Only for a replay: how many pages should have given an item, and were not in the archive. */
  readonly replay?: { readonly unarchived: number } | undefined;
  /** It never came to some pages, so an item that it lacks may still be there. */
  readonly isPartial?: true | undefined;
  /** The rest is known only of Scrapy. */
  readonly errors?: ErrorsProfile | undefined;
  /** How many items it says that it scraped. */
  readonly scraped?: number | undefined;
  readonly finishReason?: string | undefined;
  /** It logged no statistics and we saw no items, so `counts` says nothing. */
  readonly isUncounted?: boolean | undefined;
  /** What is missing of a crawl that was continued from a JOBDIR. */
  readonly gap?: 'queue' | 'items' | undefined;
  readonly jobdir?: string | undefined;
}

export type PageLoss = 'refused' | 'failed' | 'missing' | 'junk' | 'blank';

/** The figure that a finding is about, so that it can be read from the profiles of other crawls too. */
export type Figure =
  | { readonly of: 'items' | 'new-items' | 'listed-pages' | 'barren-pages' | 'forbidden-pages' | 'cut-lists' }
  | { readonly of: 'garbled' | 'same-items' | 'copies' | 'blank-items' }
  | { readonly of: 'losses'; readonly losses: readonly PageLoss[] }
  /** Without a kind, all errors. */
  | { readonly of: 'errors'; readonly kind?: keyof ErrorsProfile }
  | { readonly of: 'links'; readonly url: string; readonly kind: 'all' | 'toItems' }
  // The rest are about the finding's field.
  | { readonly of: 'filled' | 'constant' | 'variety' }
  | { readonly of: 'kind'; readonly odd: readonly ValueKind[]; readonly usually: string }
  /** `edge` is the last odd step of `sizeStep`, and `bound` says that in words. */
  | { readonly of: 'size'; readonly edge: number; readonly isSmaller: boolean; readonly bound: string };

/** What a check says of a crawl. */
export interface Finding {
  readonly check: CheckName;
  /** For a finding about one field, which is accepted and ignored by itself. */
  readonly field?: string | undefined;
  /** The figure, the usual figure and an example. */
  readonly message: string;
  readonly figure?: Figure | undefined;
  /** The next step, in which `{spider}` stands for the project's and the spider's names. */
  readonly remedy: string;
  /** Whether the crawl is worse than what it would replace. Otherwise it is published with a warning. */
  readonly holds?: boolean | undefined;
  /** For a crawl that is mostly lost. */
  readonly fails?: FailureReason | undefined;
  /** A limit that the operator set, which accepting a crawl does not move. */
  readonly isLimit?: boolean | undefined;
  readonly breach?: Breach | undefined;
  /** An incremental spider stays warned until this many new items have shown no sign of it. */
  readonly clearsAfter?: number | undefined;
}

export interface PastCrawl {
  readonly profile: CrawlProfile;
  readonly findings: readonly Finding[];
  /** The operator has said that its findings are the new normal. */
  readonly accepted: boolean;
}
