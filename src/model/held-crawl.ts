import * as z from 'zod';
import { crawlChanges } from './crawl-views.js';
import { shownItem } from './finding-views.js';
import { warningList } from './run-views.js';
import { flag, listOf, maybeText, number, text, time, type View } from './view-parts.js';

/** The figures of a crawl that passed one of these two limits. */
export type Breach = View<typeof breach>;
const breach = z.union([
  z.object({
    check: z.literal('maxLostRecordsPercentage'),
    limit: number,
    learned: flag.optional().describe("The limit comes from how much the spider's count usually swings"),
    baseline: number,
    lostItems: number,
    lostPercentage: number,
  }),
  z.object({ check: z.literal('maxFailedUrls'), limit: number, failedUrls: number }),
]);

/** Why a crawl was not published. It is stored with the crawl. */
export type Hold = View<typeof hold>;
const hold = z.object({
  breaches: listOf(breach),
  warnings: warningList.optional().describe('What the other checks found; the first release stored none'),
  cause: maybeText.describe('What most of the missing or failed pages have in common, where that is known'),
  incremental: flag.describe('No later crawl can be relied on to find its items again'),
});

/** A finished crawl that waits for `crawlctl accept`. */
export type HeldCrawl = View<typeof heldCrawl>;
export const heldCrawl = hold.extend({
  project: text,
  spider: text,
  crawl: number,
  run: text,
  version: text.describe('Changes when another crawl is held or the file is edited. See `shown` of accept'),
  heldAt: time,
  items: number,
  changes: crawlChanges.nullable(),
  detail: text.describe('The numbers and the cause, in one line'),
  file: text.describe('Relative to the workspace, where it lies inside'),
});

/** What accepting would publish. */
export type HeldPreview = View<typeof heldPreview>;
export const heldPreview = heldCrawl.extend({
  edited: flag.describe('Its file has changed since it was held. `items` is the count as it is now'),
  findings: listOf(text).describe('What the checks found, a line each'),
  sample: listOf(shownItem).describe('Its first items'),
});

export type LostPage = View<typeof lostPage>;
const lostPage = z.object({ url: text, why: text });

export type LostPages = View<typeof lostPages>;
export const lostPages = z.object({
  total: number.describe('The pages that have items in the published crawl, and none in the held one'),
  pages: listOf(lostPage),
  recorded: flag.describe(
    'Both crawls have a record of URLs, which `inspect` shows. Otherwise their items were compared',
  ),
});
