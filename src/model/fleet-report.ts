import type { FailureReason } from './jobs.js';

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
}

/** The morning page of one project. A spider stands in one list at most. */
export interface ProjectReport {
  readonly project: string;
  readonly newlyBroken: ReportEntry[];
  readonly stillBroken: ReportEntry[];
  readonly timingOut: ReportEntry[];
  readonly recovered: ReportEntry[];
  /** Scheduled spiders that should have run by now. */
  readonly overdue: ReportEntry[];
  readonly notRun: ReportEntry[];
  /** Spiders that need no attention. */
  healthy: number;
}

export type ReportSection = Exclude<keyof ProjectReport, 'project' | 'healthy'>;
