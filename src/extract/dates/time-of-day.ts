import { type DateParts, offsetMinutes } from '../../text/iso-date.js';

export type TimeOfDay = Pick<DateParts, 'hour' | 'minute' | 'second' | 'offset'>;

/** Hours east of UTC. Names that several zones share, such as IST, and those that vary, such as ET, are left out. */
const ZONES: Record<string, number> = {
  ...{ Z: 0, UTC: 0, GMT: 0, WET: 0, WEST: 1, BST: 1, CET: 1, MEZ: 1, CEST: 2, MESZ: 2, EET: 2, EEST: 3, MSK: 3 },
  ...{ EST: -5, EDT: -4, CST: -6, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7 },
  ...{ HKT: 8, SGT: 8, JST: 9, KST: 9, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13 },
};

const CLOCK = String.raw`(\d\d?)(?:[:h](\d\d)(?::(\d\d)(?:\.\d+)?)?|\.(\d\d)(?= ?(?:Uhr|[AaPp]\.?[Mm]\b))|(?= ?[AaPp]\.?[Mm]\b))`;
const HALF = String.raw`(?: ?([AaPp])\.?[Mm]\b\.?)?`;
const ZONE = String.raw`(?: ?(?:GMT|UTC)?([-+](?:0\d|1[0-4])(?::?[0-5]\d)?)(?![\d:])| ?([A-Z]{1,4})\b)?`;
const AFTER_DATE = new RegExp(
  String.raw`^(?:T|[^\p{L}\d]{0,4}(?:\p{L}{1,5}[. ]{1,2}){0,2})${CLOCK}${HALF}${ZONE}`,
  'u',
);
const BEFORE_DATE = new RegExp(
  String.raw`(?<![\d:])${CLOCK}${HALF}${ZONE}[^\p{L}\d]{0,4}(?:\p{L}{2,9}[., ]{1,2})?$`,
  'u',
);

/** The time that is written next to a date, given the text on each side of that date. */
export function timeBeside(before: string, after: string): TimeOfDay | undefined {
  const match = AFTER_DATE.exec(after) ?? BEFORE_DATE.exec(before);
  if (!match) return undefined;
  const [, hours, minutes, seconds = 0, dottedMinutes = 0, half, offset, zone = ''] = match;
  const hour = half && Number(hours) <= 12 ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const [minute, second] = [Number(minutes ?? dottedMinutes), Number(seconds)];
  if (hour > 23 || minute > 59 || second > 59) return undefined;
  const named = ZONES[zone];
  // "10:00-12:00" is a span of time.
  const isOffset = offset !== undefined && !/^-1[1-4]:/.test(offset);
  return { hour, minute, second, offset: isOffset ? offsetMinutes(offset) : named === undefined ? null : named * 60 };
}
