// Every spider at a glance, as the dashboard's first page shows it.

import * as z from 'zod';
import { reportEntry, sharedCause } from './fleet-report.js';
import { warningList } from './run-views.js';
import { CATEGORIES, type Category, REPORT_SECTIONS, SPIDER_STATES, type SpiderState } from './spider-states.js';
import { flag, listOf, maybeNumber, maybeText, number, text, time, type View } from './view-parts.js';

export interface FleetQuery {
  readonly project?: string;
  readonly state?: SpiderState | 'attention';
  readonly category?: Category;
  /** Words in the name, a tag or the cause, in any order. */
  readonly match?: string;
  /** `PROJECT/SPIDER`: only those that share its cause. */
  readonly like?: string;
  /** 200 by default, and at most 5,000. */
  readonly limit?: number;
  readonly offset?: number;
}

export type FleetSpider = View<typeof fleetSpider>;
export const fleetSpider = reportEntry
  .pick({ spider: true, detail: true, lastOkAt: true, warnings: true, run: true, mute: true })
  .extend({
    project: text,
    state: z.enum(SPIDER_STATES).describe('That of its live job, if it has one'),
    attention: flag.describe('It is held, broken, invalid or overdue, or has warnings, and is not muted'),
    category: z.enum(CATEGORIES).describe('As the morning report has it, even if it is being run again'),
    section: z.enum(REPORT_SECTIONS).nullable().describe('Where the morning report lists it'),
    reason: reportEntry.shape.reason.describe('Why it last failed, while it is broken'),
    held: flag,
    heldVersion: maybeText.describe('Names its held crawl, for `shown` in a request to accept it'),
    pausedSince: time.nullable(),
    failuresInRow: number,
    lastEndedAt: time.nullable(),
    lastRun: maybeText.describe('The run that last judged it'),
    itemTrend: listOf(maybeNumber).describe(
      'Items of the last seven runs, oldest first; null where a run counted none',
    ),
    schedule: maybeText,
    nextDueAt: time.nullable().describe('It may be past'),
    restsUntil: time.nullable().describe('The scheduler leaves it alone until then, since it was stopped'),
    command: flag.describe('Run by a command, so it has no speed and no record of URLs'),
    tags: listOf(text),
    live: z.object({ run: text, pages: maybeNumber, items: maybeNumber }).nullable(),
  });

export type StateCounts = z.infer<typeof counts>;
const counts = z.record(z.enum([...SPIDER_STATES, 'attention', 'all']), number);

export type CategoryCounts = z.infer<typeof categories>;
const categories = z.record(z.enum(CATEGORIES), number);

export type FleetCause = View<typeof fleetCause>;
const fleetCause = sharedCause.extend({ project: text, category: z.enum(CATEGORIES) });

export type FleetOverview = View<typeof fleetOverview>;
export const fleetOverview = z.object({
  at: time.describe('When the fleet was read'),
  counts: counts.describe('Of the project or the workspace, before the other filters'),
  categories,
  matching: z.object({ counts, categories }).describe('The same, of those that pass `match` and `like`'),
  causes: listOf(fleetCause).describe('The 50 gravest, each with the names of its first five spiders'),
  total: number.describe('How many pass the filters'),
  spiders: listOf(fleetSpider).describe('Those that need attention first; then by state, project and name'),
  warnings: listOf(text),
  faults: listOf(z.object({ project: text, fault: text })).describe('Projects that cannot be read; also in `warnings`'),
  hookWarnings: listOf(z.object({ project: text, warnings: warningList })),
});

export type ProjectOverview = View<typeof projectOverview>;
export const projectOverview = z.object({
  project: text,
  counts,
  categories,
  fault: maybeText.describe('Why it cannot be read'),
});
