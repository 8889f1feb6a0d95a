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

export const REPORT_SECTIONS = [
  'newlyBroken',
  'stillBroken',
  'timingOut',
  'degraded',
  'recovered',
  'overdue',
  'notRun',
  'paused',
  'muted',
] as const;
export type ReportSection = (typeof REPORT_SECTIONS)[number];

/** The report's lists, gathered by what the operator does about them. Each spider is in exactly one. */
export const CATEGORIES = ['broken', 'held', 'degraded', 'not-run', 'paused', 'muted', 'healthy', 'inactive'] as const;
export type Category = (typeof CATEGORIES)[number];

const CATEGORY_OF_SECTION: Readonly<Record<ReportSection, Category>> = {
  newlyBroken: 'broken',
  stillBroken: 'broken',
  timingOut: 'broken',
  degraded: 'degraded',
  recovered: 'healthy',
  overdue: 'not-run',
  notRun: 'not-run',
  paused: 'paused',
  muted: 'muted',
};

export function categoryOf(state: SpiderState, section: ReportSection | null, isHeld: boolean): Category {
  if (section === null) return state === 'inactive' ? 'inactive' : 'healthy';
  const category = CATEGORY_OF_SECTION[section];
  return category === 'broken' && isHeld ? 'held' : category;
}
