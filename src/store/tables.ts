// The rows of data/parallel-crawl.db. Times are milliseconds since 1970, and SQLite's booleans are 0 and 1.

import type { Generated } from 'kysely';
import type { HookName, HookState } from '../model/hooks.js';
import type { JobState, Outcome, Reason } from '../model/jobs.js';
import type { RunStatus } from '../model/runs.js';
import type { JudgedBy } from '../model/warnings.js';

export interface SpiderRow {
  project: string;
  name: string;
  /** The name of its file in the project's spiders folder, or null when it was imported. */
  file: string | null;
  /** Changes whenever the file does. */
  fileStamp: string | null;
  /** JSON. Null while its file has never been valid. */
  definition: string | null;
  /** JSON: what the supervisor needs, so that a run starts without reading definitions. */
  summary: string;
  createdAt: number;
  updatedAt: number;
}

export interface RunRow {
  id: string;
  project: string;
  /** A digest of the names that it was given, or null for a whole project. */
  selection: string | null;
  /** JSON of RunOptions. */
  options: string;
  /** 1 for a run that counts for no spider health or report: a trial, a batch or a recrawl. */
  trial: 0 | 1;
  status: RunStatus;
  /** Names the supervisor process that last ran it; a resumed run has had several. Empty while it is in the queue. */
  supervisor: string;
  pid: number;
  slots: number;
  paused: 0 | 1;
  /** JSON of the outage that it is waiting out. */
  outage: string | null;
  /** JSON of its NetworkOutages so far, those before a resume included. */
  outages: string;
  /** JSON of the IdleTimes between its ends and its resumes. */
  idle: string;
  /** The deadline of its latest start or resume. */
  until: number | null;
  startedAt: number;
  /** The last sign of life, which stands in for the end of a run that crashed. */
  seenAt: number;
  endedAt: number | null;
  exitStatus: number | null;
  /** JSON of Tally, once it has ended. */
  tally: string | null;
  /** Jobs and hooks that a resume would run. */
  unfinished: number;
  /** Jobs that are `ok` with warnings, once it has ended. */
  degraded: number;
  /** 1 if each job that ends is owed an `afterSpider` hook. */
  hooksSpiders: 0 | 1;
}

interface AttemptColumns {
  outcome: Outcome | null;
  reason: Reason;
  detail: string | null;
  exitCode: number | null;
  signal: string | null;
  startedAt: number | null;
  seconds: number | null;
  pages: number | null;
  items: number | null;
  peakMemoryMb: number | null;
}

/** A spider's part in a run, with the figures of its latest attempt. */
export interface JobRow extends AttemptColumns {
  run: string;
  spider: string;
  project: string;
  seq: number;
  state: JobState;
  attempts: Generated<number>;
  memoryMb: number | null;
  output: string | null;
  log: string | null;
  /** JSON of Warnings. */
  warnings: Generated<string>;
  judgedBy: JudgedBy | null;
  /** JSON of ScrapyStats. */
  stats: string | null;
  /** Since when it has been kept waiting by a pause of its own, or of its run. */
  pausedAt: number | null;
  /** JSON of the spiders that it comes after. Null if there is none. */
  after: string | null;
  /** The byte of the spider's log at which its latest attempt began. */
  logFrom: number | null;
}

export interface AttemptRow extends AttemptColumns {
  run: string;
  spider: string;
  /** Its part of the spider's log, in bytes. Version 2 kept neither, and a crash leaves the end unknown. */
  logFrom: number | null;
  logTo: number | null;
}

/** The right to run a spider. It outlives a dead supervisor until that one's processes are known to be gone. */
export interface ClaimRow {
  project: string;
  spider: string;
  run: string;
  supervisor: string;
  /** 0 while it waits for a retry, which holds no slot. */
  holdsSlot: 0 | 1;
}

/** How a spider has been doing, kept up as jobs end so that nothing has to search the history. */
export interface HealthRow {
  project: string;
  spider: string;
  /** JSON of the latest PastResults, newest first. */
  recent: string;
  lastEndedAt: number | null;
  lastOkAt: number | null;
  lastSeconds: number | null;
  peakMemoryMb: number | null;
  failuresInRow: number;
  brokenSince: number | null;
  detail: string | null;
  /** JSON of its latest job's Warnings, less those that have been accepted. */
  warnings: Generated<string>;
  degradedSince: number | null;
  /** The run that left it unfinished, until it next succeeds or fails. */
  leftByRun: string | null;
  /** Why that run did. Without such a run, why the one that was to run it could not start. */
  leftDetail: string | null;
  /** Runs in a row that had no time for it, or were cut off before it. */
  timesLeftOut: number;
}

/** One call of a hook, from the moment it is owed. */
export interface HookRow {
  id: string;
  /** The run that it is about, which another may finish it for. After `accept`, that run may have been pruned. */
  run: string;
  project: string;
  hook: HookName;
  spider: string | null;
  /** JSON of HookFacts, or of null. */
  facts: string;
  state: HookState;
  /** Who is to run it. */
  supervisor: string;
  /** Who has started it, until its processes are known to be gone. */
  startedBy: string | null;
  queuedAt: number;
  startedAt: number | null;
  seconds: number | null;
  exitCode: number | null;
  detail: string | null;
}

export interface SteeringRow {
  id: Generated<number>;
  run: string;
  /** JSON of Steering. */
  request: string;
}

/** A run that was asked for over the API, from then until it ends. */
export interface StartRow {
  id: Generated<number>;
  run: string;
  /** JSON of StoredStart. */
  request: string;
  askedAt: number;
  /** 1 if another run's crawl of the same spider cannot stand in for its own. */
  ownCrawl: 0 | 1;
  /** 0 if its jobs run on a cluster. */
  local: 0 | 1;
  until: number | null;
  /** JSON of each spider's `after`, by name. Null if none has one. */
  after: string | null;
  /** The queue's supervisor that has given it a slot. */
  takenBy: string | null;
}

/** Something that was asked of a spider over the API, and can be polled. */
export interface TaskRow {
  id: string;
  project: string;
  spider: string;
  kind: 'reindex' | 'crawl-urls' | 'pause' | 'run' | 'config';
  /** The run that carries it out, which may have been pruned. */
  run: string | null;
  /** JSON of the URLs to crawl, until that is done or cancelled. */
  urls: string | null;
  createdAt: number;
}

/** What has been said of a spider over the API or by `mute`, and lasts between runs. */
export interface MarkRow {
  project: string;
  spider: string;
  paused: Generated<0 | 1>;
  /** Null too for a pause whose start version 1 did not keep. */
  pausedAt: number | null;
  /** When the crawl was held whose blocking task has been cancelled, in ISO 8601. */
  dismissedHold: string | null;
  mutedAt: number | null;
  mutedUntil: number | null;
  muteNote: string | null;
}

/** A live run's latest word on itself. It means nothing once the run has ended. */
export interface PulseRow {
  run: string;
  etaSeconds: number | null;
  /** JSON of the JobSpeeds that are not at their definition's own rate. */
  speeds: string;
  /** JSON of the spiders that are not expected to end by the deadline. */
  wontFit: string;
}

export interface MemorySampleRow {
  run: string;
  takenAt: number;
  usedMb: number;
  budgetMb: number;
  jobs: number;
}

/** What `scrapy list` last gave. A project that has a row is a Scrapy project, unless project.json says otherwise. */
export interface ListingRow {
  project: string;
  /** A JSON list. */
  names: string;
  listedAt: number;
  fault: string | null;
}

export interface Tables {
  listings: ListingRow;
  pulses: PulseRow;
  memorySamples: MemorySampleRow;
  spiders: SpiderRow;
  runs: RunRow;
  jobs: JobRow;
  attempts: AttemptRow;
  claims: ClaimRow;
  standings: HealthRow;
  hooks: HookRow;
  steering: SteeringRow;
  starts: StartRow;
  tasks: TaskRow;
  marks: MarkRow;
}
