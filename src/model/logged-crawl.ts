import type { CrawlCounts } from './crawl-counts.js';
import type { ErrorsProfile, ItemsProfile, PagesProfile } from './crawl-profile.js';

/** What Scrapy's log says of one attempt. It is plain data, since a worker sends it and an unfinished crawl saves it. */
export interface LoggedCrawl {
  /** Null when it logged no statistics. `pages` then has only the failures that it logged one by one. */
  readonly counts: CrawlCounts | null;
  readonly pages: PagesProfile;
  readonly errors: ErrorsProfile;
  readonly finishReason: string | null;
  /** It logged at INFO or below, so what the log does not mention did not happen. */
  readonly isVerbose: boolean;
  readonly hasJobdir: boolean;
  /** That folder as Scrapy was given it, where that is known. */
  readonly jobdir?: string | undefined;
  /** It took up the requests that were waiting in its JOBDIR. */
  readonly resumed: boolean;
  /** Requests that it left out because it had seen them before. */
  readonly filtered: number;
  /** The largest feed of JSON lines that it stored. */
  readonly feed?: { readonly uri: string; readonly items: number } | undefined;
  /** Of the items in that feed, where they could be read. */
  readonly items?: ItemsProfile | undefined;
}

/** For advice, with the folder where that is known. */
export function itsJobdir({ jobdir }: Pick<LoggedCrawl, 'jobdir'>): string {
  return jobdir ? `its JOBDIR (${jobdir})` : 'its JOBDIR';
}
