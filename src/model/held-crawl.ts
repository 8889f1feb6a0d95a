import * as z from 'zod';
import { crawlChanges } from './crawl-views.js';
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
  run: text,
  heldAt: time,
  items: number,
  changes: crawlChanges.nullable(),
  detail: text.describe('The numbers and the cause, in one line'),
  file: text.describe('Relative to the workspace, where it lies inside'),
});
