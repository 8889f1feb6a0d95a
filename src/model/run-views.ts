// Runs and jobs as commands and routes show them.

import * as z from 'zod';
import { HOOK_NAMES, HOOK_STATES } from './hooks.js';
import { ALL_REASONS, OUTCOMES } from './reasons.js';
import { flag, listOf, maybeNumber, maybeText, number, text, time, type View } from './view-parts.js';
import { CHECK_NAMES } from './warnings.js';

const outcome = z.enum(OUTCOMES);
const jobState = z.enum(['queued', 'running', 'paused', 'waiting', 'done']);

export const warningList = listOf(z.object({ check: z.enum(CHECK_NAMES), message: text }));

export type RunView = View<typeof runView>;
export const runView = z.object({
  run: text,
  project: text,
  status: z.enum(['running', 'finished', 'halted', 'interrupted']),
  inQueue: flag.describe('It waits for room in the budget. Its status is running, since it has not ended'),
  paused: flag,
  outage: z
    .object({ since: time, givesUpAt: time, cause: text })
    .nullable()
    .describe('While it waits for its own network to come back'),
  trial: flag,
  lists: flag.describe('A batch or a recrawl'),
  crashed: flag.describe('Its supervisor died without ending it'),
  pid: maybeNumber.describe("The supervisor's, while it runs"),
  slots: number,
  startedAt: time,
  endedAt: time.nullable(),
  seconds: number.describe('Less the idle time between an end and a resume'),
  until: time.nullable().describe('Its deadline'),
  exitStatus: maybeNumber,
  total: number,
  tally: z.record(outcome, number),
  degraded: number.describe('How many of the jobs that are ok have warnings'),
  failedHooks: number.describe('Its afterSpider and afterRun hooks that failed'),
  owedHooks: number.describe('Those that were cut off, which a resume runs'),
});

export type AttemptView = View<typeof attemptView>;
const attemptView = z.object({
  outcome: outcome.nullable(),
  reason: z.enum(ALL_REASONS).nullable(),
  detail: maybeText,
  exitCode: maybeNumber,
  signal: maybeText,
  startedAt: time.nullable(),
  seconds: maybeNumber,
  pages: maybeNumber,
  items: maybeNumber,
  peakMemoryMb: maybeNumber,
});

export type PastAttempt = View<typeof pastAttempt>;
const pastAttempt = attemptView.extend({
  hasOwnLog: flag.describe("Its part of the job's log is known, and can be asked for"),
});

export type JobView = View<typeof jobView>;
export const jobView = attemptView.extend({
  spider: text,
  seq: number,
  state: jobState,
  attempts: number,
  memoryMb: maybeNumber.describe('Now, while it runs'),
  output: maybeText,
  log: maybeText,
  warnings: warningList.describe('What the checks found wrong. A job that is ok and has any is degraded'),
  judgedBy: z
    .enum(['crawl', 'log', 'exit'])
    .nullable()
    .describe("By its items or pages, by Scrapy's statistics, or by its exit code alone"),
  stats: z
    .record(text, z.union([number, text, flag, z.null()]))
    .nullable()
    .describe("Scrapy's final statistics"),
});

export const hookState = z.enum(HOOK_STATES);

export type HookView = View<typeof hookView>;
const hookView = z.object({
  hook: z.enum(HOOK_NAMES),
  spider: maybeText,
  state: hookState.describe('One that is interrupted is still owed, and a resume runs it'),
  startedAt: time.nullable(),
  seconds: maybeNumber,
  exitCode: maybeNumber,
  detail: maybeText,
  log: maybeText,
});

export type RunDetail = View<typeof runDetail>;
export const runDetail = runView.extend({
  jobs: listOf(
    jobView.extend({
      history: listOf(pastAttempt).describe(
        'The attempts that have ended, oldest first, those before a resume included',
      ),
    }),
  ),
  hooks: listOf(hookView),
  idle: listOf(z.object({ since: time, until: time.nullable() })).describe('From each end until its resume began'),
  outages: listOf(z.object({ since: time, until: time.nullable(), cause: text, spiders: number })).describe(
    'Of its own network, oldest first. One has no end while it lasts, or if the run ended first',
  ),
});

export type Wait = View<typeof wait>;
const wait = z.object({
  spider: text,
  run: text,
  after: listOf(z.object({ spider: text, run: text, hook: flag.describe('Only its afterSpider hook is left') })),
});

export type OwedDelivery = View<typeof owedDelivery>;
const owedDelivery = z.object({
  destination: text.describe('Its name'),
  spiders: listOf(text),
  cause: text.describe('Why the last try failed'),
});

const resumeEntries = listOf(z.object({ spider: text, detail: text }));

export type ResumePreview = View<typeof resumePreview>;
export const resumePreview = z.object({
  project: text,
  run: text,
  spiders: resumeEntries.describe('Those that would run, each with how it ended before'),
  settled: resumeEntries.describe('Those that would get an outcome without running, and why'),
  leftOut: resumeEntries.describe('Those that would stay as they are, and why'),
  hooks: number.describe('How many of its earlier hooks would run again'),
});

const memorySample = z.object({
  at: time,
  usedMb: number.describe("Of all the run's jobs together"),
  budgetMb: number.describe('What they might have used: their own, and what the machine had free beyond its reserve'),
  jobs: number,
});

export type RunTelemetry = View<typeof runTelemetry>;
export const runTelemetry = z.object({
  etaSeconds: maybeNumber.describe('Null once it has ended, and while there is nothing to go by'),
  projectedEndAt: time.nullable().describe('When all its jobs would have ended, whatever the deadline'),
  wontFit: listOf(text).describe('While it runs: the spiders that are not expected to end by the deadline'),
  waits: listOf(wait).describe(
    "Its jobs that wait for another spider, and other runs' jobs that wait for one of its own",
  ),
  owedDeliveries: listOf(owedDelivery).describe("The whole project's, as the last try found them"),
  memory: listOf(memorySample).describe('Oldest first; further apart as the run goes on'),
});

export type CrawlSpeed = View<typeof crawlSpeed>;
export const crawlSpeed = z.object({
  configured: maybeNumber.describe("The definition's own pages a second for each host; null is no limit"),
  override: maybeNumber.describe('What the operator has set for this run, or null if nothing'),
  slowed: z
    .object({ reason: text, pagesPerSecond: number })
    .nullable()
    .describe('Why the crawler keeps below that rate of its own accord, and the rate that it keeps'),
  run: maybeText.describe('The live run that has the spider'),
  state: jobState.nullable().describe('Its state there'),
});

export type WorkspaceStatus = View<typeof workspaceStatus>;
export const workspaceStatus = z.object({
  live: listOf(runView.extend({ queued: number, jobs: listOf(jobView) })).describe(
    'With the jobs that are running, paused or waiting for a retry',
  ),
  queueStalled: flag.describe('Runs are in the queue, and no process takes them until a server is started'),
  latest: listOf(runView).describe("Each project's latest run that has ended"),
  unfinished: listOf(runView).describe(
    'Earlier runs of the last two days that left spiders which nothing has run since, such as a killed batch',
  ),
});
