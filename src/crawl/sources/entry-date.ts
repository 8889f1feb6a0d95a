import { DAY_MS } from '../../model/units.js';

/** A year, a month or a day, which is all that a W3C date must have. */
const PERIOD = /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?|(\d\d)(\d\d))?(?:Z|[+-]\d\d:\d\d)?$/;
/** Others, such as 01/02/2025, mean different days in different countries. */
const UNAMBIGUOUS = /^\d{4}[-/]\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\d{2}/i;
const ZONE = /(?:Z|[+-]\d\d:?\d\d|\b(?:UTC?|GMT|[ECMP][SD]T))$/i;
const OTHER_ZONE = /(?<=:\d\d) (?![AP]M)[A-Z]{2,5}$/;
const LONGEST = 60;

function timeOf(text: string): number {
  const [, year, dashedMonth, dashedDay, month = dashedMonth, day = dashedDay] = PERIOD.exec(text) ?? [];
  if (day) return Date.UTC(Number(year), Number(month) - 1, Number(day)) + DAY_MS - 1;
  if (year) return Date.UTC(Number(year), Number(month ?? 12)) - 1;
  if (!UNAMBIGUOUS.test(text)) return Number.NaN;
  // Without a zone that it knows, Date.parse would take this machine's, or give up.
  if (ZONE.test(text)) return Date.parse(text);
  return Date.parse(/\dT\d/.test(text) ? `${text}Z` : `${text.replace(OTHER_ZONE, '')} UTC`);
}

/**
 * When an entry last changed, in milliseconds. A day without a time stands for its end, since the page may have changed
 * at any hour of it. Undefined for a date that cannot be read, and for the year 1 or 1970, which stand for none.
 */
export function entryTime(written: string): number | undefined {
  const text = written.trim();
  if (text.length > LONGEST || /\b(?:000[01]|1970)(?:[-/ ]|$)/.test(text.replace(/[+-]0000$/, ''))) return undefined;
  const time = timeOf(text);
  return time > 0 ? time : undefined;
}
