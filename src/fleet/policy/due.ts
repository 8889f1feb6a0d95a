import type { SpiderSummary } from '../../model/project.js';
import type { SpiderHealth } from '../../model/spider-health.js';
import { DAY_MS, HOUR_MS } from '../../model/units.js';
import { type CronSchedule, nextSlot } from '../../spiders/cron-slots.js';
import { readSchedule, type Schedule } from '../../spiders/schedule.js';
import { lacksVariable } from '../../text/variables.js';

/** Allowed for the time from a cron tick until the spider's first attempt starts. */
const START_UP_MS = 30_000;
const MOST_EARLY_SHARE = 0.01;
/** Shorter than a day, so that a failing nightly spider misses no night. */
const LONGEST_CRON_BACK_OFF_MS = 12 * HOUR_MS;
/** A spider is overdue at the latest once an hourly crontab line has missed it twice. */
const LONGEST_GRACE_MS = 2 * HOUR_MS;
/** An invalid definition's schedule cannot be read. It is taken as daily, so that its fault is still reported. */
const SCHEDULE_OF_INVALID: Schedule = { everySeconds: DAY_MS / 1000 };

export type DueSpider = Pick<SpiderSummary, 'schedule' | 'invalid' | 'unsupported'>;
export type DueHistory = Pick<SpiderHealth, 'recent' | 'lastEndedAt' | 'lastOkAt' | 'lastSeconds' | 'failuresInRow'> &
  Partial<Pick<SpiderHealth, 'detail'>>;

function scheduleOf({ schedule, invalid }: DueSpider): Schedule | null {
  if (schedule) return readSchedule(schedule);
  return invalid === null ? null : SCHEDULE_OF_INVALID;
}

/** The definition does not tell whether these faults are still there. */
function showsOnlyInRun(detail: string | null | undefined): boolean {
  return lacksVariable(detail) || (detail?.startsWith('scrapy list ') ?? false);
}

/** When a spider is next due, which may be past: 0 if it never ran, and null if it has no schedule or no further slot. */
export function nextDueAt(spider: DueSpider, history: DueHistory | undefined): number | null {
  const schedule = scheduleOf(spider);
  if (schedule === null) return null;
  if (!history || history.lastEndedAt === null) return 0;
  const { lastEndedAt, lastOkAt } = history;
  const reason = history.recent[0]?.reason;
  // A spider that failed only for its definition, which is now valid, need not wait out a back-off.
  const isMended =
    reason === 'invalid' && spider.invalid === null && spider.unsupported === null && !showsOnlyInRun(history.detail);
  if (isMended && lastOkAt === null) return 0;
  // A held crawl ran its course, and would most likely be held again.
  const failures = isMended || reason === 'held' ? 0 : history.failuresInRow;
  const finishedAt = reason === 'held' ? lastEndedAt : lastOkAt;
  if ('cron' in schedule) return cronDueAt(schedule, isMended ? (lastOkAt ?? 0) : lastEndedAt, failures);

  const everyMs = schedule.everySeconds * 1000;
  // A daily spider that started at 02:00 and finished at 02:10 must be due again by 02:00, or that tick misses it.
  // So it comes due early by its last duration plus its start-up, but by at most 1% of the interval.
  const early = Math.min(everyMs * MOST_EARLY_SHARE, (history.lastSeconds ?? 0) * 1000 + START_UP_MS);
  const regular = finishedAt === null ? 0 : Math.ceil(finishedAt + everyMs - early);
  return failures === 0 ? regular : Math.max(regular, lastEndedAt + Math.min(backOffMs(failures, everyMs), DAY_MS));
}

/** Counts from the last result, good or bad, so that each slot fires once and several missed slots fire as one. */
function cronDueAt(schedule: CronSchedule, endedAt: number, failures: number): number | null {
  const slot = nextSlot(schedule, endedAt);
  if (slot === null || failures === 0) return slot;
  const wait = Math.min(backOffMs(failures, gapAfter(schedule, slot)), LONGEST_CRON_BACK_OFF_MS);
  return nextSlot(schedule, endedAt + wait);
}

function gapAfter(schedule: CronSchedule, slot: number): number {
  return (nextSlot(schedule, slot) ?? Number.POSITIVE_INFINITY) - slot;
}

function backOffMs(failures: number, periodMs: number): number {
  return Math.min(2 * periodMs, HOUR_MS) * 2 ** (failures - 1);
}

/** Whether a spider that fell due at `dueAt` has had time enough to be started and to finish. */
export function isOverdue(spider: DueSpider, history: DueHistory, dueAt: number, now: number): boolean {
  const schedule = scheduleOf(spider);
  const lateMs = now - dueAt - (history.lastSeconds ?? 0) * 1000;
  if (schedule === null || lateMs <= 0) return false;
  if (lateMs > LONGEST_GRACE_MS) return true;
  return lateMs > ('cron' in schedule ? gapAfter(schedule, dueAt) : schedule.everySeconds * 1000);
}
