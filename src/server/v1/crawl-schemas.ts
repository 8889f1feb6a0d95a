// Replies about crawls, for the OpenAPI document.
import { z } from 'zod';
import type { LiveCrawlActivity } from '../../model/api.js';
import type { CrawlChanges } from '../../model/crawl-counts.js';
import {
  type PathNode,
  type PathTree,
  type SpiderStats,
  URL_RESULTS,
  type UrlInspection,
  type UrlList,
} from '../../model/crawl-views.js';
import type { Json } from '../../model/definition.js';
import type { ItemAnalysis } from '../../model/item-analysis.js';
import type { UrlTest } from '../../model/url-test.js';
import { jobState, isoTime as time } from './run-schemas.js';

const [text, number, flag] = [z.string(), z.number(), z.boolean()];
const [maybeText, maybeNumber] = [text.nullable(), number.nullable()];
const items = z.array(z.custom<Json>());
const result = z.enum(URL_RESULTS);
const numbers = <const Key extends string>(...keys: Key[]): z.ZodType<Record<Key, number>> =>
  z.object(Object.fromEntries(keys.map((key) => [key, number]))) as z.ZodType as z.ZodType<Record<Key, number>>;

export const crawlChanges: z.ZodType<CrawlChanges> = numbers('new', 'changed', 'unchanged', 'gone');

const summary = z.object({
  id: maybeNumber,
  state: z.enum(['unfinished', 'unpublished', 'published', 'held', 'superseded', 'failed', 'discarded', 'trial']),
  trial: flag,
  run: maybeText,
  startedAt: time,
  updatedAt: time,
  counts: z
    .object({ pages: number, items: number, succeeded: number, refused: number, failed: number, incremental: flag })
    .nullable(),
  changes: crawlChanges.nullable(),
  failure: maybeText,
  file: maybeText,
});
const view = z.object({ project: text, spider: text, crawl: summary });

const record = z.object({
  url: text,
  result,
  status: maybeNumber,
  reason: maybeText,
  fetchedAt: time.nullable(),
  milliseconds: maybeNumber,
  bytes: maybeNumber,
  attempts: number,
  items: number,
  depth: maybeNumber,
  referrer: maybeText,
});

const totals = z.object({
  results: numbers(...URL_RESULTS),
  reasons: z.array(z.object({ result, status: maybeNumber, reason: maybeText, count: number })),
  items: number,
  bytes: number,
  meanMilliseconds: maybeNumber,
});

const explained = { rule: maybeText, callback: maybeText, reason: maybeText };
const verdict = z.object({ wanted: flag, follow: flag, ...explained });

export const spiderStats: z.ZodType<SpiderStats> = view.extend({
  pages: maybeNumber,
  items: maybeNumber,
  errors: maybeNumber,
  lastPublished: summary.nullable(),
  diskBytes: number,
  totals: totals.nullable(),
  history: z.array(summary),
});

export const activity: z.ZodType<LiveCrawlActivity> = view.extend({
  totals,
  progress: numbers('queued', 'done', 'ignored', 'failed'),
  stepSeconds: number,
  timeline: z.array(
    z.object({
      at: time,
      pagesPerMinute: numbers('2xx', '3xx', '4xx', '5xx', 'unanswered'),
      meanMilliseconds: maybeNumber,
      bytesPerSecond: number,
    }),
  ),
  latestUrls: z.array(record),
  latestErrors: z.array(record),
  speed: z.object({
    configured: maybeNumber.describe('Pages a second for each host; null is no limit'),
    override: maybeNumber.describe('What the operator has set for this run'),
    slowed: z.object({ reason: text, pagesPerSecond: number }).nullable(),
    run: maybeText,
    state: jobState.nullable(),
  }),
});

export const urlList: z.ZodType<UrlList> = view.extend({ total: number, urls: z.array(record) });

export const inspection: z.ZodType<UrlInspection> = view.extend({
  url: text,
  record: record.nullable(),
  callback: maybeText,
  trail: z.array(text),
  redirects: z.array(record),
  items,
  explanation: maybeText,
  verdict: verdict.nullable(),
  similar: z.array(text),
});

export const pathTree: z.ZodType<PathTree> = view.extend({
  root: z.object({
    prefix: text,
    urls: number,
    bytes: number,
    items: number,
    errors: number,
    children: z.array(z.custom<PathNode>()).describe('Each like this one, the largest first'),
    more: number,
  }),
});

export const analysis: z.ZodType<ItemAnalysis> = view.extend({
  items: number,
  comparedWith: summary.nullable(),
  fields: z.array(
    z.object({
      field: text,
      of: number,
      filled: number,
      missing: number,
      emptyLists: number,
      fillRate: number,
      earlierFillRate: maybeNumber,
      types: z.partialRecord(z.enum(['text', 'number', 'boolean', 'list', 'object']), number),
      sample: maybeText,
    }),
  ),
  findings: z.array(
    z.object({
      kind: z.enum(['fell', 'mixed-types', 'missing', 'empty-lists']),
      field: text,
      message: text,
      url: maybeText,
    }),
  ),
  truncated: flag,
});

export const urlTest: z.ZodType<UrlTest> = z.object({
  url: text,
  startedAt: time,
  endedAt: time,
  verdict,
  robots: z.enum(['allowed', 'forbidden', 'unavailable', 'not-obeyed']),
  crawlDelaySeconds: number,
  redirects: z.array(z.object({ url: text, status: number, to: text })),
  response: z
    .object({ url: text, status: number, headers: z.record(text, text), bytes: number, milliseconds: number })
    .nullable(),
  links: z.array(z.object({ url: text, followed: flag, ...explained })),
  linkCounts: numbers('found', 'followed'),
  items,
  errors: z.array(text),
  logs: z.array(text),
});
