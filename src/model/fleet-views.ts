// Every spider at a glance, as the dashboard's first page shows it.

import * as z from 'zod';
import { reportEntry } from './fleet-report.js';
import { REPORT_SECTIONS, SPIDER_STATES, type SpiderState } from './spider-states.js';
import { flag, listOf, maybeNumber, maybeText, number, text, time, type View } from './view-parts.js';

export interface FleetQuery {
  readonly project?: string;
  readonly state?: SpiderState | 'attention';
  /** Text in the name, a tag or the cause. */
  readonly match?: string;
  /** 200 by default, and at most 5,000. */
  readonly limit?: number;
  readonly offset?: number;
}

export type FleetSpider = View<typeof fleetSpider>;
export const fleetSpider = reportEntry.pick({ spider: true, detail: true, lastOkAt: true, warnings: true }).extend({
  project: text,
  state: z.enum(SPIDER_STATES).describe('That of its live job, if it has one'),
  attention: flag.describe('It is held, broken, invalid or overdue, or has warnings, even if it is being run again'),
  section: z.enum(REPORT_SECTIONS).nullable().describe('Where the morning report lists it'),
  reason: reportEntry.shape.reason.describe('Why it last failed, while it is broken'),
  held: flag,
  pausedSince: time.nullable(),
  failuresInRow: number,
  lastEndedAt: time.nullable(),
  lastRun: maybeText.describe('The run that last judged it'),
  itemTrend: listOf(maybeNumber).describe('Items of the last seven runs, oldest first; null where a run counted none'),
  schedule: maybeText,
  nextDueAt: time.nullable().describe('It may be past'),
  command: flag.describe('Run by a command, so it has no speed and no record of URLs'),
  tags: listOf(text),
  live: z.object({ run: text, pages: maybeNumber, items: maybeNumber }).nullable(),
});

export type StateCounts = z.infer<typeof counts>;
const counts = z.record(z.enum([...SPIDER_STATES, 'attention', 'all']), number);

export type FleetOverview = View<typeof fleetOverview>;
export const fleetOverview = z.object({
  counts: counts.describe('Of the project or the workspace, before `state` and `match`'),
  total: number.describe('How many pass the filters'),
  spiders: listOf(fleetSpider).describe('Those that need attention first; then by state, project and name'),
  warnings: listOf(text),
});

export type ProjectOverview = View<typeof projectOverview>;
export const projectOverview = z.object({ project: text, counts, fault: maybeText.describe('Why it cannot be read') });
