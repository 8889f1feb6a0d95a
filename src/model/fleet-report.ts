import * as z from 'zod';
import { FAILURE_REASONS } from './reasons.js';
import { warningList } from './run-views.js';
import { REPORT_SECTIONS } from './spider-states.js';
import { flag, listOf, maybeText, number, text, time, type View } from './view-parts.js';

export type ReportEntry = View<typeof reportEntry>;
export const reportEntry = z.object({
  spider: text,
  reason: z.enum(FAILURE_REASONS).nullable().describe('Why it fails; for one that recovered, why it had failed'),
  detail: maybeText.describe('The cause, in one line'),
  runs: number.describe('Runs in a row that it has failed; for one that times out, that it has timed out'),
  brokenSince: time.nullable(),
  lastOkAt: time.nullable(),
  run: maybeText.describe('The run that this entry is about'),
  dueAt: time.optional().describe('For one that is overdue: when it fell due'),
  warnings: warningList.describe('Those of its latest job that have not been accepted'),
  degradedSince: time.nullable(),
  isNew: flag.optional().describe('For one that is degraded: whether it has a warning that the run before had not'),
  pausedSince: time.nullish().describe('For one that is paused, in whichever list: since when, where that is known'),
  mute: z.object({ since: time, until: time.nullable(), note: maybeText }).optional().describe('For one that is muted'),
});

/** Spiders of one list that have the same cause. */
export type SharedCause = View<typeof sharedCause>;
export const sharedCause = z.object({
  section: z.enum(REPORT_SECTIONS),
  cause: text.describe('Such as `connection refused`'),
  count: number,
  since: time.nullable().describe('When the first of them broke, or became degraded'),
  spiders: listOf(text),
});

const entries = z.array(reportEntry);

/** The morning page of one project. A spider stands in one list at most. */
export type ProjectReport = z.infer<typeof projectReport>;
export const projectReport = z.object({
  project: text,
  newlyBroken: entries,
  stillBroken: entries,
  timingOut: entries,
  degraded: entries.describe('Their latest job is `ok`, with warnings'),
  recovered: entries,
  overdue: entries.describe('Scheduled spiders that should have run by now'),
  notRun: entries,
  paused: entries,
  muted: entries.describe('Whatever their state, which stays out of the other lists'),
  causes: listOf(sharedCause).describe(
    'Spiders that share a cause, the largest group first; they are in the lists too',
  ),
  warnings: warningList.describe('Those of no one spider: hooks of the latest run that failed, and hooks still owed'),
  healthy: number.describe('Spiders that need no attention'),
});
