// Where a spider can stand: in the dashboard's list, and in the morning report.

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
