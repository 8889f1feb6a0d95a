import type { RecordTimes, Sightings, UnreadRecord } from '../../dataset/record/records.js';
import { DAY_MS, HOUR_MS } from '../../model/units.js';
import { nextSlot } from '../../spiders/cron-slots.js';
import type { Schedule } from '../../spiders/schedule.js';

const MOST_FAILED_READS = 3;
/** A page that is missing or gone is asked for this long, in case it comes back. */
const HOPE_MS = 30 * DAY_MS;
/** Some sites date every entry of their sitemap today. After this many reads in vain, a page waits ever longer. */
const MOST_IDLE_READS = 3;
const LONGEST_WAIT_DAYS = 30;
/** A spider does not start at the same minute every night, and a daily section must not miss a night for that. */
const EARLY_SHARE = 0.1;
const MOST_EARLY_MS = 6 * HOUR_MS;
const MOST_UNLINKED = 20;
const UNLINKED_TURN_MS = 30 * DAY_MS;

function hasNewerDate({ listedAt, checkedAt, idleReads, listedNow }: RecordTimes & Sightings, now: number): boolean {
  if (listedNow === null) return false;
  const isNewer = (listedAt !== null && listedNow > listedAt) || (listedNow > checkedAt && listedNow <= now);
  if (!isNewer || idleReads < MOST_IDLE_READS) return isNewer;
  return now - checkedAt >= Math.min(2 ** (idleReads - MOST_IDLE_READS + 1), LONGEST_WAIT_DAYS) * DAY_MS;
}

/** Whether a published page is to be read again, a section's schedule aside. */
export function isDue(page: RecordTimes & Sightings, revisitMs: number, now: number): boolean {
  const { bornAt, failedReads, missingSince, goneAt } = page;
  return (
    now - bornAt < revisitMs ||
    hasNewerDate(page, now) ||
    page.isInHeldCrawl === 1 ||
    (failedReads > 0 && failedReads <= MOST_FAILED_READS) ||
    (missingSince !== null && now - missingSince < HOPE_MS) ||
    (goneAt !== null && page.isLinked === 1 && now - goneAt < HOPE_MS)
  );
}

export function isDueBy(schedule: Schedule, { checkedAt, goneAt }: RecordTimes, now: number): boolean {
  if (goneAt !== null && now - goneAt >= HOPE_MS) return false;
  if ('cron' in schedule) return (nextSlot(schedule, checkedAt) ?? Number.POSITIVE_INFINITY) <= now;
  const everyMs = schedule.everySeconds * 1000;
  return now - checkedAt >= everyMs - Math.min(everyMs * EARLY_SHARE, MOST_EARLY_MS);
}

/**
 * Of the pages that a crawl found no link to, the ids of the few to ask for, in case they have been withdrawn.
 * `turn` is a number that grows by one with each crawl.
 */
export function unlinkedDue(unlinked: readonly UnreadRecord[], turn: number, now: number): number[] {
  const dropped = unlinked.filter(({ isDropped }) => isDropped === 1);
  // When many lose their links at once, it is likelier that the crawl has passed over a listing or a sitemap.
  const chosen = new Set(dropped.length <= MOST_UNLINKED ? dropped : []);
  const overdue = unlinked.filter((page) => !chosen.has(page) && now - page.checkedAt >= UNLINKED_TURN_MS);
  // A page that cannot be read stays overdue, so the longest unread would keep all the turns.
  const start = (turn * MOST_UNLINKED) % Math.max(1, overdue.length);
  return [...chosen, ...overdue.slice(start), ...overdue.slice(0, start)].slice(0, MOST_UNLINKED).map(({ id }) => id);
}
