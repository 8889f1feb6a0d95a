import type { CrawlProfile, Finding, PagesProfile } from '../../model/crawl-profile.js';
import { counted, grouped } from '../../text/wording.js';
import { isUsual } from './baseline.js';
import type { CheckInput } from './check.js';
import { median, sum } from './shares.js';
import { describeBreach } from './wording.js';

const RECENT_CRAWLS = 7;
const DEFAULT_MAX_LOSS = 0.1;
/** However much a spider's count swings, this much is never its ordinary life. */
const MOST_LEARNED_LOSS = 0.75;
/** On a small site, one or two items are a large share and no news. */
const FEWEST_LOST_ITEMS = 5;
/** Except where they are most of it. */
const MOST_OF_A_SMALL_SITE = 0.6;
/** Against the median of four weeks, which catches a loss that is too slow for any one night to show. */
const SLOW_LOSS = 0.35;
const FEWEST_LOST_SLOWLY = 15;
/** A dip may fall to this share of an earlier one. */
const DEEPER_DIP = 0.8;
const REMEDY = 'see with crawlctl inspect, or in its log, what became of the pages';

/** `counts` are newest first. The lower of the last count and the median, so that one busy day does not raise it. */
export function baselineOf(counts: readonly number[]): number | null {
  const [last] = counts;
  return last === undefined ? null : Math.min(last, median(counts.slice(0, RECENT_CRAWLS)));
}

/** Fewer items than usual. For an incremental spider, whose news comes unevenly, far fewer pages to take them from. */
export function lostItems(input: CheckInput): Finding[] {
  const { crawl, limits } = input;
  const { items } = crawl.counts;
  const { minItems } = limits;
  if (minItems !== undefined && items < minItems) {
    const message = `it found ${counted(items, 'item')} (minItems is ${grouped(minItems)})`;
    return [{ check: 'lost-items', message, remedy: REMEDY, holds: true, isLimit: true }];
  }
  if (limits.maxLostRecordsPercentage === 100 || (minItems === 0 && items === 0)) return [];
  return input.incremental ? lostNewItems(input) : lostOfWhole(input);
}

function lostOfWhole(input: CheckInput): Finding[] {
  const { crawl, limits, baseline } = input;
  const { items } = crawl.counts;
  // What a spider gave while it was incremental says nothing of its whole size.
  const usual = baseline('lost-items').usual.filter(({ counts }) => !counts.incremental);
  const counts = usual.map((past) => past.counts.items);
  const recent = baselineOf(counts);
  if (recent === null) return [];
  const given = limits.maxLostRecordsPercentage;
  const limit = given ?? Math.round(100 * ordinaryLoss(input, counts, recent));
  const isSteady = counts.length > 1 && counts.every((count) => count === recent);
  const isLoss = (from: number, percentage: number): boolean =>
    (from - items) * 100 > percentage * from &&
    (from - items >= FEWEST_LOST_ITEMS || (isSteady && from - items >= Math.max(2, from * MOST_OF_A_SMALL_SITE)));
  const isSlowLoss =
    given === undefined &&
    median(counts) - items >= FEWEST_LOST_SLOWLY &&
    isLoss(median(counts), Math.max(limit, SLOW_LOSS * 100));
  if (!isLoss(recent, limit) && !isSlowLoss) return [];
  const from = isLoss(recent, limit) ? recent : median(counts);
  // Rounded up, so that it never reads as equal to the limit.
  const lostPercentage = Math.ceil(((from - items) * 1000) / from) / 10;
  const breach = {
    check: 'maxLostRecordsPercentage',
    limit,
    baseline: from,
    lostItems: from - items,
    lostPercentage,
  } as const;
  return [{ check: 'lost-items', message: describeBreach(breach), remedy: REMEDY, holds: true, breach }];
}

/** 10%, or more for a spider whose count swings from night to night, or dips and comes back as it does at weekends. */
function ordinaryLoss({ history }: CheckInput, usual: readonly number[], recent: number): number {
  const steps = usual.slice(1).map((earlier, at) => Math.abs(Math.log(((usual[at] as number) || 1) / (earlier || 1))));
  // Without the two largest steps, which one busy day makes.
  const calm = steps.toSorted((a, b) => a - b).slice(0, -2);
  const swing = calm.length === 0 ? 0 : Math.sqrt(sum(calm.map((step) => step * step)) / calm.length);
  // Dips are also learned from before the last accepted one, or every weekend would have to be accepted.
  const counts = history
    .filter((past) => isUsual(past) && !past.profile.counts.incremental)
    .slice(0, 4 * RECENT_CRAWLS)
    .map(({ profile }) => Math.max(1, profile.counts.items));
  const floors = counts.flatMap((count, at) => {
    const rim = Math.min(baselineOf(counts.slice(at + 1)) ?? 0, Math.max(0, ...counts.slice(Math.max(0, at - 3), at)));
    return count < rim * (1 - DEFAULT_MAX_LOSS) ? count * DEEPER_DIP : [];
  });
  const learned = Math.max(1 - Math.exp(-4 * swing), 1 - Math.min(recent, ...floors) / recent);
  return Math.max(DEFAULT_MAX_LOSS, Math.min(learned || 0, MOST_LEARNED_LOSS));
}

function lostNewItems({ crawl, baseline }: CheckInput): Finding[] {
  // A first crawl reads the whole archive, and is no measure for the later ones.
  const usual = baseline('lost-items').usual.flatMap(
    ({ counts, pages }: CrawlProfile) => (counts.incremental && pages) || [],
  );
  const { pages } = crawl;
  if (!pages || usual.length < 2) return [];
  const found = (message: string): Finding[] => [{ check: 'lost-items', message, remedy: REMEDY }];

  const listed = ({ withItems, known, refused, failed, junk, blank }: PagesProfile): number =>
    withItems + (known ?? 0) + refused.count + failed.count + junk.count + blank.count;
  const fewest = Math.min(...usual.map(listed));
  if (usual.every(({ known }) => known) && listed(pages) > 0 && listed(pages) * 4 <= fewest && fewest >= 10) {
    return found(
      `the site led to ${counted(listed(pages), 'page')} with items, new or known; usually ${grouped(median(usual.map(listed)))}`,
    );
  }
  const barren = ({ read, withItems }: PagesProfile): number => read - withItems;
  const excess = barren(pages) - Math.max(...usual.map(barren));
  const usualItems = median(usual.map(({ withItems }) => withItems));
  if (excess < Math.max(FEWEST_LOST_ITEMS, 3 * pages.withItems, usualItems / 2) || pages.withItems * 2 >= usualItems)
    return [];
  return found(
    `${counted(barren(pages), 'page')} gave no item and ${grouped(pages.withItems)} gave one; usually ${grouped(median(usual.map(barren)))} and ${grouped(usualItems)}`,
  );
}
