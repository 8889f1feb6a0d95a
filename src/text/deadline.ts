import { UserError } from '../errors/user-error.js';
import { parseDuration } from './duration.js';

const TIME_OF_DAY = /^(\d\d?)(?::([0-5]\d)(?::([0-5]\d))?)? ?(?:([ap])\.?m\.?)?$/i;
const ISO_MOMENT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/i;

/** Milliseconds since 1970 for `06:00` (the next one, in local time), an ISO moment, or a duration from `now`. */
export function parseDeadline(typed: string, label: string, now: number = Date.now()): number {
  const text = typed.trim();
  const at = TIME_OF_DAY.test(text)
    ? nextTimeOfDay(text, now)
    : ISO_MOMENT.test(text)
      ? moment(text)
      : now + durationMs(text);
  if (at < now + 100 * 366 * 86_400_000) return at;
  throw new UserError(
    `${label}: ${JSON.stringify(typed)} is not a time; write it like 06:00, 2026-03-04T06:00 or 5h30m`,
  );
}

/** Milliseconds since 1970 for a date (its start, in local time), an ISO moment, or a duration before `now`. */
export function parseSince(typed: string, label: string, now: number = Date.now()): number {
  const text = typed.trim().replace(/^\d{4}-\d\d-\d\d$/, '$&T00:00');
  const at = ISO_MOMENT.test(text) ? moment(text) : now - durationMs(text);
  if (!Number.isNaN(at)) return at;
  throw new UserError(
    `${label}: ${JSON.stringify(typed)} is not a time; write it like 2026-03-04, 2026-03-04T06:00 or 7d`,
  );
}

function nextTimeOfDay(text: string, now: number): number {
  const [, hours = '', minutes, seconds = 0, half] = TIME_OF_DAY.exec(text) ?? [];
  if (half ? Number(hours) < 1 || Number(hours) > 12 : minutes === undefined || Number(hours) > 23) return Number.NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const today = new Date(now);
  const on = (day: number): number =>
    new Date(today.getFullYear(), today.getMonth(), day, hour, Number(minutes ?? 0), Number(seconds)).getTime();
  return on(today.getDate()) > now ? on(today.getDate()) : on(today.getDate() + 1);
}

function moment(text: string): number {
  const [, day = '', time, zone = ''] = ISO_MOMENT.exec(text.toUpperCase()) ?? [];
  // Date.parse would take 30 February for a day in March.
  return new Date(day).toJSON()?.startsWith(day) ? Date.parse(`${day}T${time}${zone}`) : Number.NaN;
}

/** A bare number, such as 6 or 0600, could as well be an hour of the day. */
function durationMs(text: string): number {
  try {
    return /[a-z]/i.test(text) ? Math.round(parseDuration(text.replace(/^\+/, ''), '') * 1000) : Number.NaN;
  } catch {
    return Number.NaN;
  }
}
