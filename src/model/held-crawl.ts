import type { CrawlChanges } from './crawl-counts.js';
import type { Warning } from './warnings.js';

/** The figures of a crawl that passed one of these two limits. */
export type Breach =
  | {
      readonly check: 'maxLostRecordsPercentage';
      readonly limit: number;
      /** The limit comes from how much the spider's count usually swings. */
      readonly learned?: boolean | undefined;
      readonly baseline: number;
      readonly lostItems: number;
      readonly lostPercentage: number;
    }
  | { readonly check: 'maxFailedUrls'; readonly limit: number; readonly failedUrls: number };

/** Why a crawl was not published. It is stored with the crawl. */
export interface Hold {
  readonly breaches: readonly Breach[];
  /** What the other checks found. The first release stored none. */
  readonly warnings?: readonly Warning[] | undefined;
  /** What most of the missing or failed pages have in common, where that is known. */
  readonly cause: string | null;
  /** No later crawl can be relied on to find its items again. */
  readonly incremental: boolean;
}

/** A finished crawl that waits for `crawlctl accept`. */
export interface HeldCrawl extends Hold {
  readonly project: string;
  readonly spider: string;
  readonly run: string;
  /** ISO 8601. */
  readonly heldAt: string;
  readonly items: number;
  readonly changes: CrawlChanges | null;
  /** The numbers and the cause, in one line. */
  readonly detail: string;
  /** Relative to the workspace, where it lies inside. */
  readonly file: string;
}
