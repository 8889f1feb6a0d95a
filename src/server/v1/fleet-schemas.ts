// Replies about projects and spiders, for the OpenAPI document.

import * as z from 'zod';
import type { SpiderDetail } from '../../model/api.js';
import { crawlChanges } from '../../model/crawl-views.js';
import type { Definition } from '../../model/definition.js';
import { FAILURE_SECTIONS, type ProjectReport, REPORT_SECTIONS } from '../../model/fleet-report.js';
import { type FleetOverview, type ProjectOverview, SPIDER_STATES } from '../../model/fleet-views.js';
import type { HeldCrawl } from '../../model/held-crawl.js';
import { FAILURE_REASONS } from '../../model/reasons.js';
import { jobView, warningList } from '../../model/run-views.js';
import { flag, number, text, time } from '../../model/view-parts.js';

const failureReason = z.enum(FAILURE_REASONS);
const counts = z.record(z.enum([...SPIDER_STATES, 'attention', 'all']), number);
const section = z.enum(REPORT_SECTIONS);
const health = {
  spider: text,
  reason: failureReason.nullable(),
  detail: text.nullable(),
  lastOkAt: time.nullable(),
  warnings: warningList,
};

const spider = z.object({
  project: text,
  ...health,
  state: z.enum(SPIDER_STATES),
  attention: flag,
  section: section.nullable(),
  held: flag,
  pausedSince: time.nullable(),
  failuresInRow: number,
  lastEndedAt: time.nullable(),
  lastRun: text.nullable(),
  itemTrend: z.array(number.nullable()).describe('Items of the last seven runs, oldest first'),
  schedule: text.nullable(),
  nextDueAt: time.nullable(),
  command: flag,
  tags: z.array(text),
  live: z.object({ run: text, pages: number.nullable(), items: number.nullable() }).nullable(),
});

export const projectOverview: z.ZodType<ProjectOverview> = z.object({ project: text, counts, fault: text.nullable() });

export const fleetReply: z.ZodType<FleetOverview> = z.object({
  counts,
  total: number,
  spiders: z.array(spider),
  warnings: z.array(text),
});

const entries = z.array(
  z.object({
    ...health,
    runs: number,
    brokenSince: time.nullable(),
    run: text.nullable(),
    dueAt: time.optional(),
    degradedSince: time.nullable(),
    isNew: flag.describe('Of a degraded spider: it has a warning that the run before had not').optional(),
    pausedSince: time.nullable().optional(),
  }),
);

export const projectReport: z.ZodType<ProjectReport> = z.object({
  project: text,
  newlyBroken: entries,
  stillBroken: entries,
  timingOut: entries,
  degraded: entries,
  recovered: entries,
  overdue: entries,
  notRun: entries,
  paused: entries,
  muted: entries,
  causes: z
    .array(
      z.object({
        section: z.enum(FAILURE_SECTIONS),
        cause: text,
        count: number,
        since: time.nullable(),
        spiders: z.array(text),
      }),
    )
    .describe('Failures that share a cause, the largest group first'),
  healthy: number,
});

const lost = { baseline: number, lostItems: number, lostPercentage: number, learned: flag.optional() };
const breach = z.union([
  z.object({ check: z.literal('maxLostRecordsPercentage'), limit: number, ...lost }),
  z.object({ check: z.literal('maxFailedUrls'), limit: number, failedUrls: number }),
]);

export const heldCrawl: z.ZodType<HeldCrawl> = z.object({
  project: text,
  spider: text,
  run: text,
  heldAt: time,
  items: number,
  changes: crawlChanges.nullable(),
  breaches: z.array(breach),
  warnings: warningList.optional(),
  cause: text.nullable(),
  incremental: flag,
  detail: text,
  file: text,
});

export const spiderReply: z.ZodType<SpiderDetail> = z.object({
  spider,
  definition: z.custom<Definition | null>().describe('As the JSON Schema in schemas/ has it, or null'),
  file: text.nullable(),
  warnings: z.array(text),
  held: heldCrawl.nullable(),
  jobs: z.array(jobView.extend({ run: text })),
});
