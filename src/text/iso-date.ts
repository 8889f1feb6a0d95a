export interface DateParts {
  year: number;
  month: number;
  day: number;
  hour: number;
  minute: number;
  second: number;
  microsecond: number;
  /** Minutes east of UTC, where the text says. */
  offset: number | null;
}

const ISO =
  /^(\d{4})([-/.]?)(\d\d)\2(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?)?$/i;

const padded = (number: number, width = 2): string => String(number).padStart(width, '0');

/** A day or month past its end rolls over. */
export function utcDay(year: number, month: number, day: number): Date {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date;
}

export function offsetMinutes(zone: string): number {
  const [, sign = '+', hours = '0', minutes = '0'] = /^([-+])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

export function microseconds(fraction: string): number {
  return Number(fraction.padEnd(6, '0').slice(0, 6));
}

/** The time as the page gave it, never moved to another zone. Null for a day or time that does not exist. */
export function isoDate({ year, month, day, hour, minute, second, microsecond, offset }: DateParts): string | null {
  const exists = year >= 1 && year <= 9999 && day <= 31 && utcDay(year, month, day).getUTCMonth() === month - 1;
  const distance = Math.abs(offset ?? 0);
  if (!exists || hour > 23 || minute > 59 || second > 59 || distance >= 24 * 60) return null;
  const fraction = microsecond ? `.${padded(microsecond, 6)}` : '';
  const zone =
    offset === null ? '' : `${offset < 0 ? '-' : '+'}${padded(Math.floor(distance / 60))}:${padded(distance % 60)}`;
  return `${padded(year, 4)}-${padded(month)}-${padded(day)}T${padded(hour)}:${padded(minute)}:${padded(second)}${fraction}${zone}`;
}

/** Undefined where the text is spelled some other way. */
export function parseIsoDate(text: string): string | null | undefined {
  const match = ISO.exec(text);
  if (!match) return undefined;
  const [, year, , month, day, hour = 0, minute = 0, second = 0, fraction = '', zone] = match;
  return isoDate({
    year: Number(year),
    month: Number(month),
    day: Number(day),
    hour: Number(hour),
    minute: Number(minute),
    second: Number(second),
    microsecond: microseconds(fraction),
    offset: zone ? offsetMinutes(zone) : null,
  });
}
