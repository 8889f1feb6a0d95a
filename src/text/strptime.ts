// Python's strptime in the C locale. JavaScript's date libraries lose the text's own offset and accept 31 February.
import { type DateParts, isoDate, microseconds, offsetMinutes, utcDay } from './iso-date.js';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

const shortened = (names: string[]): string[] => names.map((name) => name.slice(0, 3));

const SHORTHANDS: Record<string, string> = { c: '%a %b %d %H:%M:%S %Y', x: '%m/%d/%y', X: '%H:%M:%S' };
const WEEK = String.raw`5[0-3]|[0-4]?\d`;
const PATTERNS: Record<string, string> = {
  Y: String.raw`\d{4}`,
  G: String.raw`\d{4}`,
  y: String.raw`\d\d`,
  m: '1[0-2]|0?[1-9]',
  B: MONTHS.join('|'),
  b: shortened(MONTHS).join('|'),
  d: String.raw`3[01]|[12]\d|[0 ]?[1-9]`,
  j: String.raw`36[0-6]|3[0-5]\d|[12]\d\d|0?[1-9]\d|0{0,2}[1-9]`,
  A: WEEKDAYS.join('|'),
  a: shortened(WEEKDAYS).join('|'),
  w: '[0-6]',
  u: '[1-7]',
  U: WEEK,
  W: WEEK,
  V: WEEK,
  H: String.raw`2[0-3]|[01]?\d`,
  I: '1[0-2]|0?[1-9]',
  p: 'am|pm',
  M: String.raw`[0-5]?\d`,
  S: String.raw`6[01]|[0-5]?\d`,
  f: String.raw`\d{1,6}`,
  z: String.raw`[-+]\d\d:?[0-5]\d|z`,
  Z: 'utc|gmt',
};

type Found = Partial<Record<string, string>>;

const placeIn = (names: string[], text: string): number => shortened(names).indexOf(text.slice(0, 3).toLowerCase());

/** From Monday as 0. */
function weekdayOf({ A, a = A, w, u }: Found): number | undefined {
  if (a) return placeIn(WEEKDAYS, a);
  return (w ?? u) === undefined ? undefined : (Number(w ?? u) + 6) % 7;
}

/** Where the format counts days or weeks instead of naming the month. */
function dayOfYear(found: Found, year: number): number | undefined {
  if (found.j) return Number(found.j);
  const weekday = weekdayOf(found);
  const week = found.V ?? found.W ?? found.U;
  if (weekday === undefined || week === undefined) return undefined;
  const shift = found.U ? 1 : 0;
  const newYear = (utcDay(year, 1, 1).getUTCDay() + 6 + shift) % 7;
  const firstWeekStarts = newYear <= (found.V ? 3 : 0) ? 1 - newYear : 8 - newYear;
  return firstWeekStarts + (Number(week) - 1) * 7 + ((weekday + shift) % 7);
}

function calendarDay(found: Found): Pick<DateParts, 'year' | 'month' | 'day'> {
  const { G, Y = G, y, B, b = B, m = 1, d = 1 } = found;
  const year = y ? Number(y) + (Number(y) < 69 ? 2000 : 1900) : Number(Y ?? 1900);
  const counted = dayOfYear(found, year);
  if (counted === undefined) return { year, month: b ? placeIn(MONTHS, b) + 1 : Number(m), day: Number(d) };
  const date = utcDay(year, 1, counted);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** Like ScrapAI, gives null for every text when the format has an unknown directive. */
export function compileStrptime(format: string): (text: string) => string | null {
  const directives: string[] = [];
  const source = format
    .replace(/%(.)/g, (whole, letter: string) => SHORTHANDS[letter] ?? whole)
    .replace(/%(.?)|\s+|\W/g, (whole, letter: string | undefined) => {
      if (letter === undefined) return whole.trim() ? `\\${whole}` : String.raw`\s+`;
      if (letter === '%') return '%';
      directives.push(letter);
      return `(${PATTERNS[letter] ?? '(?!)'})`;
    });
  const pattern = new RegExp(`^${source}`, 'i');
  return (text) => {
    const match = pattern.exec(text);
    if (match?.[0] !== text) return null;
    const found: Found = Object.fromEntries(directives.map((letter, at) => [letter, match[at + 1]]));
    const { H = 0, I, p, M = 0, S = 0, f = '', z } = found;
    return isoDate({
      ...calendarDay(found),
      hour: I ? (Number(I) % 12) + (p?.toLowerCase() === 'pm' ? 12 : 0) : Number(H),
      minute: Number(M),
      second: Number(S),
      microsecond: microseconds(f),
      offset: z ? offsetMinutes(z) : null,
    });
  };
}
