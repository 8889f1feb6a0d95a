import { parseIsoDate } from '../../text/iso-date.js';
import { type DateStyle, findDates } from './find-dates.js';

const MAX_LENGTH = 200;
/** Seconds or milliseconds since 1970, from 2001 to 2033. */
const TIMESTAMP = /^1\d{9}(?:\d{3})?$/;

/** The date in a value that a page gives for programs to read. One without its year would change with the crawl's day. */
export function parseStatedDate(value: string, style: DateStyle): string | null {
  if (value === '' || value.length > MAX_LENGTH || !/\p{Nd}/u.test(value)) return null;
  const written = value.replace(/\s+/g, ' ').trim();
  const text = TIMESTAMP.test(written) ? new Date(Number(written.padEnd(13, '0'))).toISOString() : written;
  const iso = parseIsoDate(text) ?? findDates(text, style)[0]?.iso;
  // Templates write the first day of their calendar where they have no date.
  return iso && iso > '1000' && !/^(?:1970-01-01|1969-12-31)/.test(iso) ? iso : null;
}
