import type { StartLinks } from '../model/crawl-profile.js';
import type { PageSigns } from '../model/page-signs.js';
import type { Judgement } from '../model/page-types.js';

/**
 * `redirected` led to another row. `skipped` was left alone on purpose. `refused` and `failed` are as in CrawlCounts.
 * `junk` is a wall or an error page that answered well. `blank` should have given an incremental spider an item.
 */
export type PageResult = 'queued' | 'done' | 'redirected' | 'skipped' | 'refused' | 'failed' | 'junk' | 'blank';

export interface NewPage {
  /** The canonical URL. */
  readonly identity: string;
  readonly url: string;
  /** Name and port. */
  readonly host: string;
  readonly kind: 'page' | 'sitemap';
  /** The target of a redirect inherits this, with the kind, visit, depth and referrer. An `entry` is part of a JSON answer. */
  readonly source: 'start' | 'template' | 'sitemap' | 'link' | 'owed' | 'revisit' | 'entry';
  /** JSON that says what to do with the page. */
  readonly visit: string;
  readonly depth: number;
  readonly referrer: number | null;
  /** The first page of the chain of redirects that led here, and that chain's length. */
  readonly redirectedFrom: number | null;
  readonly redirects: number;
}

export interface QueuedPage extends NewPage {
  readonly id: number;
  readonly referrerUrl: string | null;
  /** Before any redirect. */
  readonly askedUrl: string;
  /** What an earlier fetch in this crawl gave, as when a start URL is read again. */
  readonly status: number | null;
  readonly items: number;
}

export interface PageOutcome {
  readonly result: Exclude<PageResult, 'queued'>;
  readonly reason?: string;
  readonly status?: number;
  readonly attempts?: number;
  readonly milliseconds?: number;
  readonly bytes?: number;
  /** Its items are kept although the page has been harvested. */
  readonly hasChanged?: boolean | undefined;
  /** Its reason stands where the outcome has none. */
  readonly judgement?: Judgement | undefined;
  /** For a start page or sitemap. */
  readonly taken?: StartLinks | undefined;
  /** `identity` is the page's, or for a redirect that of the chain's first page. */
  readonly signs?: (PageSigns & { readonly identity: string; readonly target?: string }) | undefined;
}

/** Reasons for skipping that a later start looks for, so their words are part of the stored format. */
export const HARVESTED_REASON = 'gave an item in an earlier crawl';
export const UNARCHIVED_REASON = 'it is not in the archive';
export const FORBIDDEN_REASON = 'robots.txt forbids it';
export const TRAP_REASON = 'too many links past the last item, as in an endless calendar; set DEPTH_LIMIT to go deeper';
