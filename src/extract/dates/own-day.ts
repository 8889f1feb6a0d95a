import { isoDate } from '../../text/iso-date.js';

const MINUTE = 60_000;
const HALF_HOUR = 30;
const OFFSETS = { least: -10 * 60, most: 13 * 60 };

function inZone(instant: number, offset: number): string | null {
  const local = new Date(instant + offset * MINUTE);
  return isoDate({
    year: local.getUTCFullYear(),
    month: local.getUTCMonth() + 1,
    day: local.getUTCDate(),
    hour: local.getUTCHours(),
    minute: local.getUTCMinutes(),
    second: local.getUTCSeconds(),
    microsecond: local.getUTCMilliseconds() * 1000,
    offset,
  });
}

/**
 * A time in UTC may fall on another day than the one that the page gives its readers. If one of the page's other
 * dates shows its zone, this is the same moment in that zone; if it shows only the day, this is that day.
 */
export function onOwnDay(iso: string, others: () => readonly string[]): string {
  if (!iso.endsWith('+00:00')) return iso;
  const instant = Date.parse(iso);
  const dayOf = (date: string | null): string | undefined => date?.slice(0, 10);
  const possibleDays = [OFFSETS.least, OFFSETS.most].map((offset) => dayOf(inZone(instant, offset)));
  if (possibleDays.every((day) => day === dayOf(iso))) return iso;
  const local = others().filter((other) => !other.endsWith('+00:00'));
  const elsewhere = local.filter((other) => dayOf(other) !== dayOf(iso) && possibleDays.includes(dayOf(other)));
  for (const other of elsewhere.filter((one) => !one.endsWith('T00:00:00'))) {
    const offset = Math.round((Date.parse(`${other.slice(0, 16)}Z`) - Date.parse(`${iso.slice(0, 16)}Z`)) / MINUTE);
    if (offset % HALF_HOUR === 0 && offset >= OFFSETS.least && offset <= OFFSETS.most)
      return inZone(instant, offset) ?? iso;
  }
  const [day] = elsewhere;
  return day?.endsWith('T00:00:00') && !local.some((other) => dayOf(other) === dayOf(iso)) ? day : iso;
}
