import type { Chrono, ParsedResult } from 'chrono-node';
import { isoDate, parseIsoDate } from './iso-date.js';

const MAX_LENGTH = 200;

function isDate({ start }: ParsedResult): boolean {
  return start.isCertain('month') && (start.isCertain('day') || start.isCertain('year'));
}

function isoOf({ start }: ParsedResult): string | null {
  const hasTime = start.isCertain('hour');
  const time = (unit: 'hour' | 'minute' | 'second'): number => (hasTime ? (start.get(unit) ?? 0) : 0);
  return isoDate({
    year: start.get('year') ?? 0,
    month: start.get('month') ?? 0,
    day: start.isCertain('day') ? (start.get('day') ?? 1) : 1,
    hour: time('hour'),
    minute: time('minute'),
    second: time('second'),
    microsecond: 0,
    offset: start.isCertain('timezoneOffset') ? start.get('timezoneOffset') : null,
  });
}

/** The date in a text as people write it, by whichever parser reads most of it, or the earliest such parser. */
export function parseWrittenDate(written: string, parsers: readonly Chrono[]): string | null {
  if (written.length > MAX_LENGTH) return null;
  const text = written.replace(/\s+/g, ' ').trim();
  const iso = parseIsoDate(text);
  if (iso !== undefined) return iso;
  let best: ParsedResult | undefined;
  for (const parser of parsers) {
    // "2 days ago" is counted in UTC, whatever the machine's zone.
    const result = parser.parse(text, { instant: new Date(), timezone: 0 }).find(isDate);
    if (result && result.text.length > (best?.text.length ?? 0)) best = result;
    if (best?.text === text) break;
  }
  return best ? isoOf(best) : null;
}
