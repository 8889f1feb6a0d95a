import { createRequire } from 'node:module';
import type { Cron, CronOptions } from 'croner';
import { HOUR_MS } from '../model/units.js';

export interface CronSchedule {
  readonly cron: string;
  readonly timezone?: string;
}

/** A server lives for months, so the memory of slots starts again when it holds this many. */
const MOST_REMEMBERED = 20_000;
/** No clock change repeats or skips more than this. */
const CLOCK_CHANGE_MS = 3 * HOUR_MS;

/** For each schedule and each slot that was found: the earliest time known to have no other slot before that one. */
const spansBySchedule = new Map<string, Map<number, number>>();
let remembered = 0;
const formatters = new Map<string, Intl.DateTimeFormat>();
let croner: { Cron: typeof Cron } | undefined;

/** The first slot later than `after`, or null if none comes. Remembered, since a fleet shares few schedules. */
export function nextSlot(schedule: CronSchedule, after: number): number | null {
  const key = `${schedule.cron}\n${schedule.timezone}`;
  const spans = spansBySchedule.get(key) ?? new Map<number, number>();
  for (const [slot, from] of spans) if (from <= after && after < slot) return slot;
  const slot = findSlot(schedule, after);
  if (slot === null) return null;
  remembered = (remembered + 1) % MOST_REMEMBERED;
  if (remembered === 0) spansBySchedule.clear();
  else spansBySchedule.set(key, spans.set(slot, after));
  return slot;
}

/** Given a time zone, croner builds costly formatters at each call. Away from clock changes, a fixed offset does. */
function findSlot({ cron, timezone }: CronSchedule, after: number): number | null {
  if (timezone === undefined) return askCroner(cron, {}, after);
  const offset = offsetMinutes(timezone, after);
  const slot = askCroner(cron, { utcOffset: offset }, after);
  const around = [after - CLOCK_CHANGE_MS, (slot ?? after) - CLOCK_CHANGE_MS, (slot ?? after) + CLOCK_CHANGE_MS];
  const isSteady = around.every((time) => offsetMinutes(timezone, time) === offset);
  return isSteady ? slot : askCroner(cron, { timezone }, after);
}

function askCroner(cron: string, options: CronOptions, after: number): number | null {
  // Required here, so that a project without a cron schedule never loads it and callers stay synchronous.
  croner ??= createRequire(`${import.meta.dirname}/`)('croner') as { Cron: typeof Cron };
  return new croner.Cron(cron, options).nextRun(new Date(after))?.getTime() ?? null;
}

function offsetMinutes(timeZone: string, time: number): number {
  const formatter = formatters.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  formatters.set(timeZone, formatter);
  const [, sign, hours = 0, minutes = 0] = /GMT(\D)(\d\d):(\d\d)/.exec(formatter.format(time)) ?? [];
  return (sign === '+' || sign === undefined ? 1 : -1) * (Number(hours) * 60 + Number(minutes));
}
