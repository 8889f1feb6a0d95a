import parse from 'parse-duration';
import { UserError } from '../errors/user-error.js';

const NUMBER = String.raw`(?:\d+(?:\.\d*)?|\.\d+)`;
const UNIT = '(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)';
const BARE_SECONDS = new RegExp(`^${NUMBER}$`);
// parse-duration alone would read `90` as milliseconds, `1,5h` as 15 hours, and skip what it does not know.
const WITH_UNITS = new RegExp(`^(?:${NUMBER} ?${UNIT} ?){1,6}$`);

/** Seconds in `8h`, `1h30m`, `90` or `1.5`. `label` names the flag or field for the error. */
export function parseDuration(typed: string | number, label: string): number {
  const text = String(typed).trim().toLowerCase();
  if (BARE_SECONDS.test(text)) return Number(text);
  const seconds = WITH_UNITS.test(text) ? parse(text, 's') : null;
  if (seconds === null) {
    throw new UserError(
      `${label}: ${JSON.stringify(typed)} is not a duration; write it like 90, 1.5, 30s, 1h30m or 7d`,
    );
  }
  return seconds;
}

/** Like `parseDuration`, and `forever` too. */
export function parseRetention(typed: string, label: string): number {
  return typed.trim().toLowerCase() === 'forever' ? Number.POSITIVE_INFINITY : parseDuration(typed, label);
}

/** The two largest units, in a form that `parseDuration` reads back: `8h`, `1h30m`, `12s`, `0.4s`. */
export function formatDuration(seconds: number): string {
  if (seconds < 10) return `${Number(seconds.toFixed(seconds < 0.1 ? 3 : 1))}s`;
  const whole = Math.round(seconds);
  const parts = [
    [Math.floor(whole / 86_400), 'd'],
    [Math.floor(whole / 3600) % 24, 'h'],
    [Math.floor(whole / 60) % 60, 'm'],
    [whole % 60, 's'],
  ] as const;
  const largest = parts.findIndex(([count]) => count > 0);
  return parts
    .slice(largest, largest + 2)
    .filter(([count]) => count > 0)
    .map(([count, unit]) => `${count}${unit}`)
    .join('');
}
