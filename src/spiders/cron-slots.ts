import { createRequire } from 'node:module';
import type { Cron } from 'croner';

export interface CronSchedule {
  readonly cron: string;
  readonly timezone?: string;
}

interface Calendar {
  readonly cron: Cron;
  /** For each slot that was found: the earliest time known to have no other slot before that one. */
  readonly spans: Map<number, number>;
}

/** A server lives for months, so the memory of slots starts again when it holds this many. */
const MOST_REMEMBERED = 10_000;
const calendars = new Map<string, Calendar>();

function calendarOf({ cron, timezone }: CronSchedule): Calendar {
  const key = `${cron}\n${timezone}`;
  const known = calendars.get(key);
  if (known && known.spans.size < MOST_REMEMBERED) return known;
  if (calendars.size >= MOST_REMEMBERED) calendars.clear();
  // Required here, so that a project without a cron schedule never loads it and callers stay synchronous.
  const croner: { Cron: typeof Cron } = createRequire(`${import.meta.dirname}/`)('croner');
  const calendar = { cron: new croner.Cron(cron, { timezone }), spans: new Map<number, number>() };
  calendars.set(key, calendar);
  return calendar;
}

/** The first slot later than `after`, or null if none comes. Remembered, since a fleet shares few schedules. */
export function nextSlot(schedule: CronSchedule, after: number): number | null {
  const { cron, spans } = calendarOf(schedule);
  for (const [slot, from] of spans) if (from <= after && after < slot) return slot;
  const slot = cron.nextRun(new Date(after))?.getTime() ?? null;
  if (slot !== null) spans.set(slot, after);
  return slot;
}
