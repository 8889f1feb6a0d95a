// What `stats`, `inspect`, `paths` and the dashboard show of a crawl.

import * as z from 'zod';
import type { CrawlChanges, CrawlCounts } from './crawl-counts.js';
import { URL_RESULTS } from './url-results.js';
import { items, urlVerdict } from './url-test.js';
import { flag, listOf, maybeNumber, maybeText, number, numbers, text, time, type View } from './view-parts.js';

/** `latest` is the newest of any state, trials included. A number is a crawl's id. */
export type CrawlChoice = 'latest' | 'published' | 'trial' | number;

export interface CrawlQuery {
  readonly project: string;
  readonly spider: string;
  readonly crawl?: CrawlChoice;
}

export interface UrlFilter {
  /** Results, `errors` (failed, refused, junk and blank), `retried`, status codes and classes such as `4xx`; any one may match. */
  readonly status?: readonly string[];
  /** Words in the URL or the reason, in any order. */
  readonly match?: string;
  readonly limit?: number;
  readonly offset?: number;
}

export interface ItemFilter {
  /** Words in its values, in any order. */
  readonly match?: string;
  readonly limit?: number;
  /** Cursors, of which a request has one at most. */
  readonly after?: string;
  readonly before?: string;
}

export const crawlChanges: z.ZodType<CrawlChanges> = z.object({
  new: number,
  changed: number,
  unchanged: number,
  gone: number,
  notRead: number.optional(),
});
const crawlCounts: z.ZodType<CrawlCounts> = z.object({
  ...{ pages: number, items: number, succeeded: number, refused: number, failed: number },
  incremental: flag,
});

export type CrawlSummary = View<typeof crawlSummary>;
export const crawlSummary = z.object({
  id: maybeNumber.describe("Null for a trial, and for a command's output that was not published"),
  state: z
    .enum(['unfinished', 'unpublished', 'published', 'held', 'superseded', 'failed', 'discarded', 'trial'])
    .describe('`unfinished` is running or interrupted; `unpublished` is what a running or failed command has written'),
  trial: flag,
  run: maybeText,
  startedAt: time,
  updatedAt: time,
  counts: crawlCounts.nullable().describe('Null until it ends'),
  changes: crawlChanges.nullable(),
  failure: maybeText.describe('Why it failed or is held'),
  file: maybeText.describe('The file of its items, relative to the workspace'),
});

export type CrawlView = View<typeof crawlView>;
export const crawlView = z.object({ project: text, spider: text, crawl: crawlSummary });

const readAt = time.describe('When the crawl was read. An answer about a large one is reused for a while');

const urlOutcome = z.object({ result: z.enum(URL_RESULTS), status: maybeNumber, reason: maybeText });

export type UrlRecord = View<typeof urlRecord>;
const urlRecord = urlOutcome.extend({
  url: text,
  fetchedAt: time.nullable(),
  milliseconds: maybeNumber,
  bytes: maybeNumber,
  attempts: number,
  items: number,
  depth: maybeNumber,
  referrer: maybeText,
  retries: listOf(text).describe('What went wrong at each try that was repeated'),
  redirectedFrom: maybeText.describe('The URL that was asked for, if a redirect led here'),
  landing: urlOutcome.extend({ url: text }).nullable().describe('For a redirect, what became of its last target'),
});

export type UrlCount = UrlTotals['reasons'][number];
export type UrlTotals = View<typeof urlTotals>;
export type UrlOverview = CrawlView & { readonly totals: UrlTotals };
const urlTotals = z.object({
  results: numbers(...URL_RESULTS),
  reasons: listOf(urlOutcome.extend({ count: number })).describe('The commonest first, at most 200'),
  items: number,
  bytes: number,
  meanMilliseconds: maybeNumber,
});

export type UrlList = View<typeof urlList>;
export const urlList = crawlView.extend({
  readAt,
  total: number,
  counts: numbers('all', 'errors', 'retried', ...URL_RESULTS).describe(
    'Of the URLs that `match`, whatever `status` is',
  ),
  urls: listOf(urlRecord),
});

export type ItemList = View<typeof itemList>;
export const itemList = crawlView.extend({
  items,
  next: maybeText.describe('Give it as `after` for more, even if this page is short or empty. Null at the end'),
  previous: maybeText.describe('Likewise as `before`, for the items before these. Null at the beginning'),
  position: number.describe("Roughly how far into the crawl's items this request stopped, from 0 to 1"),
});

export type UrlInspection = View<typeof urlInspection>;
export const urlInspection = crawlView.extend({
  readAt,
  url: text,
  record: urlRecord.nullable().describe('Null when the crawl has no record of it'),
  callback: maybeText,
  trail: listOf(text).describe('The pages that led to it, from a start URL on; at most the last 20'),
  redirects: listOf(urlRecord).describe('Where its redirects led; `items` are then those of the last'),
  items,
  explanation: maybeText.describe('Why there is no record'),
  verdict: urlVerdict.nullable().describe("What today's definition makes of a URL without a record"),
  similar: listOf(text).describe('Recorded URLs that differ from it only in scheme, www., a last slash or the query'),
});

export type PathNode = View<typeof folder> & { readonly children: readonly PathNode[] };
const folder = z.object({
  prefix: text.describe("An origin, a folder's whole URL, or a path and `?` for all its queries"),
  parameters: listOf(text).describe('The first few names in those queries'),
  urls: number,
  requests: number.describe('Retries count. A URL that is queued, skipped or forbidden has had none'),
  forbidden: number.describe('URLs that robots.txt forbade'),
  bytes: number,
  items: number,
  errors: number,
  more: number.describe('Folders that `children` leaves out'),
});

export type PathTree = View<typeof pathTree>;
export const pathTree = crawlView.extend({
  readAt,
  root: folder.extend({
    children: listOf(z.custom<PathNode>()).describe('Each like this one, those with the most requests first'),
  }),
});

export type StatusClass = keyof ActivityPoint['pagesPerMinute'];
export type ActivityPoint = View<typeof activityPoint>;
const activityPoint = z.object({
  at: time,
  pagesPerMinute: numbers('2xx', '3xx', '4xx', '5xx', 'unanswered'),
  retriesPerMinute: number.describe('Tries that were repeated. `pagesPerMinute` has only the last of each page'),
  setSpeed: maybeNumber.describe('Pages a second for each host, as the step ended. Null for no limit, or no record'),
  meanMilliseconds: maybeNumber,
  bytesPerSecond: number,
});

const progress = numbers('queued', 'done', 'ignored', 'failed').describe(
  '`done` includes redirects, `ignored` skipped pages, and `failed` refused ones',
);

export type CrawlProgress = View<typeof crawlProgress>;
export const crawlProgress = crawlView.extend({
  readAt,
  progress,
  retries: number,
  ...urlTotals.pick({ items: true, bytes: true, meanMilliseconds: true }).shape,
});

export type CrawlActivity = View<typeof crawlActivity>;
export const crawlActivity = crawlView.extend({
  readAt,
  totals: urlTotals,
  progress,
  stepSeconds: number,
  timeline: listOf(activityPoint).describe('Evenly spaced, with idle steps as zeros'),
  latestUrls: listOf(urlRecord).describe('Newest first'),
  latestErrors: listOf(urlRecord),
  latestRetried: listOf(urlRecord),
});

export type SpiderOverview = Omit<SpiderStats, 'totals' | 'history'>;
export type SpiderStats = View<typeof spiderStats>;
export const spiderStats = crawlView.extend({
  pages: maybeNumber,
  items: maybeNumber,
  errors: maybeNumber,
  lastPublished: crawlSummary.nullable(),
  diskBytes: number,
  totals: urlTotals.nullable().describe('Null for a command, and for a crawl whose pages are no longer kept'),
  history: listOf(crawlSummary).describe('Newest first'),
});
