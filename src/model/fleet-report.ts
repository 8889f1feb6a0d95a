import type { FailureReason } from './jobs.js';
import type { Warning } from './warnings.js';

export interface ReportEntry {
  readonly spider: string;
  /** Why it fails; for one that recovered, why it had failed. */
  readonly reason: FailureReason | null;
  readonly detail: string | null;
  /** Runs in a row that it has failed; for one that times out, that it has timed out. */
  readonly runs: number;
  /** Times are ISO 8601. */
  readonly brokenSince: string | null;
  readonly lastOkAt: string | null;
  /** The run that this entry is about. */
  readonly run: string | null;
  /** For one that is overdue: when it fell due. */
  readonly dueAt?: string;
  /** Those of its latest job that have not been accepted. */
  readonly warnings: readonly Warning[];
  readonly degradedSince: string | null;
  /** For one that is degraded: whether it has a warning that the run before had not. */
  readonly isNew?: boolean;
  /** For one that is paused, in whichever list: since when, where that is known. */
  readonly pausedSince?: string | null;
}

/** Failures of one list that have the same cause. */
export interface SharedCause {
  readonly section: FailureSection;
  /** Such as `connection refused`. */
  readonly cause: string;
  readonly count: number;
  /** When the first of them broke. */
  readonly since: string | null;
  readonly spiders: readonly string[];
}

export const FAILURE_SECTIONS = ['newlyBroken', 'stillBroken', 'timingOut'] as const;
export type FailureSection = (typeof FAILURE_SECTIONS)[number];

export const REPORT_SECTIONS = [
  ...FAILURE_SECTIONS,
  'degraded',
  'recovered',
  'overdue',
  'notRun',
  'paused',
  'muted',
] as const;
export type ReportSection = (typeof REPORT_SECTIONS)[number];

/** The morning page of one project. A spider stands in one list at most. */
export interface ProjectReport {
  readonly project: string;
  readonly newlyBroken: ReportEntry[];
  readonly stillBroken: ReportEntry[];
  readonly timingOut: ReportEntry[];
  /** Their latest job is `ok`, with warnings. */
  readonly degraded: ReportEntry[];
  readonly recovered: ReportEntry[];
  /** Scheduled spiders that should have run by now. */
  readonly overdue: ReportEntry[];
  readonly notRun: ReportEntry[];
  readonly paused: ReportEntry[];
  readonly muted: ReportEntry[];
  /** The largest first. Their spiders stand in the lists too. */
  readonly causes: readonly SharedCause[];
  /** Spiders that need no attention. */
  healthy: number;
}
