// Every spider at a glance, as the dashboard's first page shows it. Times are ISO 8601.
import type { ReportSection } from './fleet-report.js';
import type { FailureReason } from './jobs.js';
import type { Warning } from './warnings.js';

/** In the order of the list. The first five need attention. `new` has never been in a run. */
export const SPIDER_STATES = [
  'held',
  'broken',
  'invalid',
  'degraded',
  'overdue',
  'running',
  'paused',
  'waiting',
  'queued',
  'not-run',
  'new',
  'ok',
  'inactive',
] as const;
export type SpiderState = (typeof SPIDER_STATES)[number];

export interface FleetSpider {
  readonly project: string;
  readonly spider: string;
  /** That of its live job, if it has one. */
  readonly state: SpiderState;
  /** It is held, broken, invalid or overdue, or has warnings, even if it is being run again. */
  readonly attention: boolean;
  /** Where the morning report lists it. */
  readonly section: ReportSection | null;
  /** Why it last failed, while it is broken. */
  readonly reason: FailureReason | null;
  /** The cause, in one line. */
  readonly detail: string | null;
  readonly held: boolean;
  /** Those of its latest job that have not been accepted. */
  readonly warnings: readonly Warning[];
  readonly pausedSince: string | null;
  readonly failuresInRow: number;
  readonly lastOkAt: string | null;
  readonly lastEndedAt: string | null;
  /** The run that last judged it. */
  readonly lastRun: string | null;
  /** The items of its last seven runs, oldest first; null where a run counted none. */
  readonly itemTrend: readonly (number | null)[];
  readonly schedule: string | null;
  /** It may be past. */
  readonly nextDueAt: string | null;
  /** Run by a command, so it has no speed and no record of URLs. */
  readonly command: boolean;
  readonly tags: readonly string[];
  readonly live: { readonly run: string; readonly pages: number | null; readonly items: number | null } | null;
}

export type StateCounts = Record<SpiderState | 'attention' | 'all', number>;

export interface FleetQuery {
  readonly project?: string;
  readonly state?: SpiderState | 'attention';
  /** Text in the name, a tag or the cause. */
  readonly match?: string;
  /** 200 by default, and at most 5,000. */
  readonly limit?: number;
  readonly offset?: number;
}

export interface FleetOverview {
  /** Of the project or the workspace, before `state` and `match`. */
  readonly counts: StateCounts;
  /** How many pass the filters. */
  readonly total: number;
  /** Those that need attention first; then by state, project and name. */
  readonly spiders: readonly FleetSpider[];
  readonly warnings: readonly string[];
}

export interface ProjectOverview {
  readonly project: string;
  readonly counts: StateCounts;
  /** Why it cannot be read. */
  readonly fault: string | null;
}
