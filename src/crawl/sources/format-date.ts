import { DAY_MS } from '../../model/units.js';

const nameOf = (date: Date, part: Intl.DateTimeFormatOptions): string =>
  date.toLocaleDateString('en-US', { ...part, timeZone: 'UTC' });

const dayOfYear = (date: Date): number => (date.getTime() - Date.UTC(date.getUTCFullYear(), 0, 0)) / DAY_MS;

/** A number comes with the width that it is padded to. */
const DIRECTIVES: Record<string, (date: Date) => string | [number, number]> = {
  Y: (date) => [date.getUTCFullYear(), 4],
  y: (date) => [date.getUTCFullYear() % 100, 2],
  m: (date) => [date.getUTCMonth() + 1, 2],
  d: (date) => [date.getUTCDate(), 2],
  j: (date) => [dayOfYear(date), 3],
  w: (date) => [date.getUTCDay(), 1],
  u: (date) => [date.getUTCDay() || 7, 1],
  U: (date) => [Math.floor((dayOfYear(date) + 6 - date.getUTCDay()) / 7), 2],
  W: (date) => [Math.floor((dayOfYear(date) + 7 - (date.getUTCDay() || 7)) / 7), 2],
  H: () => [0, 2],
  M: () => [0, 2],
  S: () => [0, 2],
  s: (date) => [date.getTime() / 1000, 1],
  F: (date) => date.toISOString().slice(0, 10),
  b: (date) => nameOf(date, { month: 'short' }),
  B: (date) => nameOf(date, { month: 'long' }),
  a: (date) => nameOf(date, { weekday: 'short' }),
  A: (date) => nameOf(date, { weekday: 'long' }),
  '%': () => '%',
};

/** Python's strftime, for midnight UTC of a day. `%-d` drops the padding. */
export function formatDate(date: Date, format: string): string {
  return format.replace(/%(-?)(.)/g, (whole, unpadded: string, letter: string) => {
    const value = DIRECTIVES[letter]?.(date) ?? whole;
    return typeof value === 'string' ? value : String(value[0]).padStart(unpadded ? 0 : value[1], '0');
  });
}
