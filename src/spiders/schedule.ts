import { errorMessage, UserError } from '../errors/user-error.js';
import type { Definition } from '../model/definition.js';
import { parseDuration } from '../text/duration.js';
import { type CronSchedule, nextSlot } from './cron-slots.js';
import { quoted } from './problem.js';
import { cronOfWords } from './worded-schedule.js';

export type Schedule = { readonly everySeconds: number } | CronSchedule;

const FORMS = 'write it like "every 1 day", "every 6h", "every weekday at 3:00 pm" or the cron expression "0 2 * * *"';

/** Throws a UserError that says what is wrong, without naming the field. */
export function parseSchedule(typed: NonNullable<Definition['schedule']>): Schedule {
  const schedule = readSchedule(typed);
  if ('cron' in schedule) checkCron(schedule);
  return schedule;
}

/** For a schedule that `parseSchedule` has passed. It evaluates no cron expression. */
export function readSchedule(typed: NonNullable<Definition['schedule']>): Schedule {
  if (typeof typed !== 'string') {
    const { cron, timezone } = typed;
    return timezone === undefined ? { cron: cron.trim() } : { cron: cron.trim(), timezone };
  }
  const worded = cronOfWords(typed);
  if (worded !== null) return { cron: worded, timezone: 'UTC' };
  const interval = /^every\s+(.+)$/i.exec(typed.trim())?.[1];
  return interval === undefined ? { cron: typed.trim() } : { everySeconds: secondsIn(interval, typed) };
}

function secondsIn(interval: string, typed: string): number {
  let seconds: number;
  try {
    seconds = parseDuration(/^[a-z]/i.test(interval) ? `1 ${interval}` : interval, 'schedule');
  } catch {
    throw new UserError(`${quoted(typed)} is not a schedule; ${FORMS}`);
  }
  if (/\b(?:at|on)\b/i.test(interval)) throw new UserError(`${quoted(typed)} is not a schedule; ${FORMS}`);
  if (seconds === 0 || !/[a-z]/i.test(interval)) {
    throw new UserError(`${quoted(typed)} needs a unit and a length above 0; ${FORMS}`);
  }
  return seconds;
}

function checkCron({ cron, timezone }: CronSchedule): void {
  // Croner would take a text with a colon for a single date.
  if (cron.includes(':') || !/^@|\s/.test(cron)) throw new UserError(`${quoted(cron)} is not a schedule; ${FORMS}`);
  if (timezone !== undefined) checkTimezone(timezone);
  let next: number | null;
  try {
    next = nextSlot({ cron }, Date.now());
  } catch (error) {
    const cause = errorMessage(error).replace(/^CronPattern: |\.$/g, '');
    throw new UserError(`${quoted(cron)} is not a schedule (${cause.slice(0, 200)}); ${FORMS}`);
  }
  if (next === null) throw new UserError(`${quoted(cron)} never comes; correct its day or month`);
}

const knownTimezones = new Set<string>();

/** Remembered, because a formatter costs far more memory and time than a definition does. */
function checkTimezone(timeZone: string): void {
  if (knownTimezones.has(timeZone)) return;
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    knownTimezones.add(timeZone);
  } catch {
    throw new UserError(`${quoted(timeZone)} is not a time zone; write it like "Europe/Paris" or "UTC"`);
  }
}
