// What `stats`, `inspect`, `paths` and the dashboard show of a crawl. Times are ISO 8601.
import type { CrawlChanges, CrawlCounts } from './crawl-counts.js';
import type { Json } from './definition.js';
import type { UrlVerdict } from './url-test.js';

/** `latest` is the newest of any state, trials included. A number is a crawl's id. */
export type CrawlChoice = 'latest' | 'published' | 'trial' | number;

export interface CrawlQuery {
  readonly project: string;
  readonly spider: string;
  readonly crawl?: CrawlChoice;
}

export interface CrawlSummary {
  /** Null for a trial, and for a command's output that was not published. */
  readonly id: number | null;
  /** `unfinished` is running or interrupted. `unpublished` is what a running or failed command has in {output}. */
  readonly state: 'unfinished' | 'unpublished' | 'published' | 'held' | 'superseded' | 'failed' | 'discarded' | 'trial';
  readonly trial: boolean;
  readonly run: string | null;
  readonly startedAt: string;
  readonly updatedAt: string;
  /** Null until it ends. */
  readonly counts: CrawlCounts | null;
  readonly changes: CrawlChanges | null;
  /** Why it failed or is held. */
  readonly failure: string | null;
  /** The file of its items, relative to the workspace. */
  readonly file: string | null;
}

export interface CrawlView {
  readonly project: string;
  readonly spider: string;
  readonly crawl: CrawlSummary;
}

export const URL_RESULTS = ['queued', 'done', 'redirected', 'skipped', 'refused', 'failed', 'ignored'] as const;
/** `ignored` is a link that never entered the queue. */
export type UrlResult = (typeof URL_RESULTS)[number];

export interface UrlRecord {
  readonly url: string;
  readonly result: UrlResult;
  readonly status: number | null;
  readonly reason: string | null;
  readonly fetchedAt: string | null;
  readonly milliseconds: number | null;
  readonly bytes: number | null;
  readonly attempts: number;
  readonly items: number;
  readonly depth: number | null;
  readonly referrer: string | null;
}

export interface UrlCount {
  readonly result: UrlResult;
  readonly status: number | null;
  readonly reason: string | null;
  readonly count: number;
}

export interface UrlTotals {
  readonly results: Record<UrlResult, number>;
  /** The commonest first, at most 200. */
  readonly reasons: readonly UrlCount[];
  readonly items: number;
  readonly bytes: number;
  readonly meanMilliseconds: number | null;
}

export interface UrlOverview extends CrawlView {
  readonly totals: UrlTotals;
}

export interface UrlFilter {
  /** Results, `errors` (failed and refused), status codes and classes such as `4xx`; any one may match. */
  readonly status?: readonly string[];
  /** Text in the URL or the reason. */
  readonly match?: string;
  readonly limit?: number;
  readonly offset?: number;
}

export interface UrlList extends CrawlView {
  readonly total: number;
  readonly urls: readonly UrlRecord[];
}

export interface UrlInspection extends CrawlView {
  readonly url: string;
  /** Null when the crawl has no record of it. */
  readonly record: UrlRecord | null;
  readonly callback: string | null;
  /** The pages that led to it, from a start URL on; at most the last 20. */
  readonly trail: readonly string[];
  /** Where its redirects led. `items` are then those of the last. */
  readonly redirects: readonly UrlRecord[];
  readonly items: readonly Json[];
  /** Why there is no record. */
  readonly explanation: string | null;
  /** What today's definition makes of a URL without a record. */
  readonly verdict: UrlVerdict | null;
  /** Recorded URLs that differ from it only in scheme, `www.`, a last slash or the query. */
  readonly similar: readonly string[];
}

export interface PathNode {
  /** An origin, or a folder's whole URL. */
  readonly prefix: string;
  readonly urls: number;
  readonly bytes: number;
  readonly items: number;
  readonly errors: number;
  /** The largest first. */
  readonly children: readonly PathNode[];
  /** Folders that `children` leaves out. */
  readonly more: number;
}

export interface PathTree extends CrawlView {
  readonly root: PathNode;
}

export type StatusClass = '2xx' | '3xx' | '4xx' | '5xx' | 'unanswered';

export interface ActivityPoint {
  readonly at: string;
  readonly pagesPerMinute: Record<StatusClass, number>;
  readonly meanMilliseconds: number | null;
  readonly bytesPerSecond: number;
}

export interface CrawlActivity extends CrawlView {
  readonly totals: UrlTotals;
  /** `done` includes redirects, `ignored` skipped pages, and `failed` refused ones. */
  readonly progress: Record<'queued' | 'done' | 'ignored' | 'failed', number>;
  readonly stepSeconds: number;
  /** Evenly spaced, with idle steps as zeros. */
  readonly timeline: readonly ActivityPoint[];
  /** Newest first. */
  readonly latestUrls: readonly UrlRecord[];
  readonly latestErrors: readonly UrlRecord[];
}

export interface SpiderOverview extends CrawlView {
  readonly pages: number | null;
  readonly items: number | null;
  readonly errors: number | null;
  readonly lastPublished: CrawlSummary | null;
  readonly diskBytes: number;
}

export interface SpiderStats extends SpiderOverview {
  /** Null for a command, and for a crawl whose pages are no longer kept. */
  readonly totals: UrlTotals | null;
  /** Newest first. */
  readonly history: readonly CrawlSummary[];
}
