// Finds whole dates in running text. chrono-node, which also reads "2 days ago", is too slow to run over every page.

import { isoDate } from '../../text/iso-date.js';
import { asciiDigit } from '../../text/letters.js';
import { monthNumber } from './month-names.js';
import { timeBeside } from './time-of-day.js';

/** How a page writes its dates. */
export interface DateStyle {
  readonly languages: readonly string[];
  /** Whether 01/11/2019 and 01.11.2019 are in November: both, only the second, or neither. */
  readonly dayFirst: 'always' | 'dotted' | 'never';
}

export interface FoundDate {
  readonly iso: string;
  readonly start: number;
  readonly end: number;
  readonly hasTime: boolean;
  /** Written like 01.11.2019, where the order of day and month depends on the language. */
  readonly isNumeric: boolean;
  /** Written like 3.11.12, which may as well be a version. */
  readonly hasShortYear: boolean;
}

type Groups = Partial<Record<string, string>>;

const NAME = String.raw`\p{L}[\p{L}\p{M}]{2,14}`;
const ORDINAL = String.raw`(?: ?(?:st|nd|rd|th|er)(?!\p{L})|[.º°])?`;
const FORMS = [
  String.raw`(?<y1>\d{4})(?:(?<s1>[-/.]) ?(?<m1>\d\d?)\k<s1> ?| ?[年년] ?(?<m1e>\d\d?) ?[月월] ?)(?<d1>\d\d?)(?: ?[日일])?`,
  String.raw`(?<first>\d\d?) ?(?<s2>[-/.]) ?(?<second>\d\d?) ?\k<s2>(?: ?(?<y2>\d{4})|(?<short>\d\d))(?!\.\d)`,
  String.raw`(?<d3>\d\d?)${ORDINAL}[-/ ]{0,2}(?:de |of )?(?:(?<n3>${NAME})|tháng (?<m3>\d\d?))[-/., ]{0,3}(?:del? |năm )?(?<y3>\d{4})`,
  String.raw`(?<y4>\d{4})(?:\.| m\.)? (?<n4>${NAME})\.? (?<d4>\d\d?)(?=\.| d\.)`,
  String.raw`(?<d5>\d\d?)${ORDINAL}(?<=(?<!\p{L})(?<n5>${NAME})(?<gap>[-/., ]{1,2})\k<d5>${ORDINAL})(?<clock> \d\d:\d\d:\d\d(?: [-+\w]{3,5})?)?[-/., ]{1,3}(?<y5>\d{4})`,
];
const DATE = new RegExp(String.raw`(?<!\d|\d[./])(?=\d)(?:${FORMS.join('|')})(?!\d)`, 'gu');
const HAS_YEAR = /\d{4}|\d[-/.]\d\d?[-/.]\d\d/;
// Arabic, Persian, Devanagari, Bengali, Thai and full-width digits.
const OTHER_DIGITS = /[٠-٩۰-۹०-९০-৯๐-๙０-９]/g;
const THAI_ERA = 543;
const REACH = 40;

function yearOf({ y1, y2, y3, y4, y5, short }: Groups): number {
  if (short) return Number(short) + (Number(short) < 69 ? 2000 : 1900);
  const year = Number(y1 ?? y2 ?? y3 ?? y4 ?? y5);
  return year > 2500 && year < 2700 ? year - THAI_ERA : year;
}

const isDayFirst = ({ dayFirst }: DateStyle, separator?: string): boolean =>
  dayFirst === 'always' || (dayFirst === 'dotted' && separator === '.');

function dayAndMonth(groups: Groups, style: DateStyle): [day: number, month: number] {
  if (groups.first) {
    const [first, second] = [Number(groups.first), Number(groups.second)];
    if (first > 12 || second > 12) return first > 12 ? [first, second] : [second, first];
    return isDayFirst(style, groups.s2) ? [first, second] : [second, first];
  }
  const name = groups.n3 ?? groups.n4 ?? groups.n5;
  const month = name ? monthNumber(name, style.languages) : (groups.m1 ?? groups.m1e ?? groups.m3);
  return [Number(groups.d1 ?? groups.d3 ?? groups.d4 ?? groups.d5), Number(month ?? 0)];
}

/** Each date that has a day, a month and a year, in order. White space in `written` must be single spaces. */
export function findDates(written: string, style: DateStyle): FoundDate[] {
  const text = written.replace(OTHER_DIGITS, asciiDigit);
  if (!HAS_YEAR.test(text)) return [];
  const found: FoundDate[] = [];
  DATE.lastIndex = 0;
  for (let match = DATE.exec(text); match; match = DATE.exec(text)) {
    const groups: Groups = match.groups ?? {};
    const start = match.index - (groups.n5?.length ?? 0) - (groups.gap?.length ?? 0);
    const end = match.index + match[0].length;
    const [day, month] = dayAndMonth(groups, style);
    const time = timeBeside(
      text.slice(Math.max(0, start - REACH), start),
      groups.clock ?? text.slice(end, end + REACH),
    );
    const parts = { year: yearOf(groups), month, day, hour: 0, minute: 0, second: 0, microsecond: 0, offset: null };
    const iso = day > 0 && month > 0 && month <= 12 ? isoDate({ ...parts, ...time }) : null;
    if (iso) found.push({ iso, start, end, hasTime: !!time, isNumeric: !!groups.first, hasShortYear: !!groups.short });
    else DATE.lastIndex = match.index + 1;
  }
  return found;
}
