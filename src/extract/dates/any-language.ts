import { de, en, es, fr, it, ja, nl, type ParsedResult, pt, ru, sv, uk, zh } from 'chrono-node';
import type { PageNode } from '../../markup/page-tree.js';
import { isoDate, parseIsoDate } from '../../text/iso-date.js';
import { dateStyleOf, styleOfLanguages } from './date-style.js';
import { type DateStyle, findDates } from './find-dates.js';
import { referenceTime } from './reference-time.js';

const MAX_LENGTH = 200;
// English is first, so that an ambiguous date is read month first.
const PARSERS = [en, de, fr, es, pt, it, nl, sv, ru, uk, ja, zh].map((language) => language.casual);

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

/** By whichever parser reads most of the text, or the earliest such parser. */
function longestReading(text: string): ParsedResult | undefined {
  let best: ParsedResult | undefined;
  for (const parser of PARSERS) {
    // "2 days ago" is counted in UTC, whatever the machine's zone.
    const result = parser.parse(text, { instant: referenceTime(), timezone: 0 }).find(isDate);
    if (result && result.text.length > (best?.text.length ?? 0)) best = result;
    if (best?.text === text) break;
  }
  return best;
}

function styleFor(languages: readonly string[], node: PageNode | undefined): DateStyle {
  return languages.length === 0 && node ? dateStyleOf(node) : styleOfLanguages(languages);
}

/** The date in a text as people write it: in `languages`, or else in that of the page that holds `node`. */
export function parseDateInAnyLanguage(written: string, languages: readonly string[], node?: PageNode): string | null {
  if (written.length > MAX_LENGTH) return null;
  const text = written.replace(/\s+/g, ' ').trim();
  const iso = parseIsoDate(text);
  if (iso !== undefined) return iso;
  const style = styleFor(languages, node);
  const [whole] = findDates(text, style);
  if (whole?.isNumeric && style.dayFirst === 'always') return whole.iso;
  // chrono-node knows more ways to write a time and fewer languages, and reads a part of a date in one that it lacks.
  const reading = longestReading(text);
  const isWhole = reading?.start.isCertain('day') && reading.start.isCertain('year');
  if (whole && !isWhole) return whole.iso;
  return reading ? isoOf(reading) : null;
}
