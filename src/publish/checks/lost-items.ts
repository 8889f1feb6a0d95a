import type { CrawlProfile, Finding, PagesProfile } from '../../model/crawl-profile.js';
import { counted, grouped } from '../../text/wording.js';
import { isUsual } from './baseline.js';
import type { CheckInput } from './check.js';
import { MOST_UNTOLD_JUNK } from './failed-pages.js';
import { median, sum } from './shares.js';
import { describeBreach, example, seePages } from './wording.js';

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
    return [{ check: 'lost-items', message, remedy: seePages(crawl), holds: true, isLimit: true }];
  }
  if (limits.maxLostRecordsPercentage === 100 || (minItems === 0 && items === 0)) return [];
  return input.incremental ? lostNewItems(input) : lostOfWhole(input);
}

function lostOfWhole(input: CheckInput): Finding[] {
  const { crawl, limits, baseline } = input;
  const { items } = crawl.counts;
  // What a spider gave while it was incremental says nothing of its whole size.
  const usual = baseline('lost-items').usual.filter(({ counts }) => !counts.incremental);
  // The first release counted copies and junk as items.
  const junk = usual.some(({ pages }) => pages) ? 0 : (crawl.pages?.junk.count ?? 0);
  const dropped = (crawl.repeats?.copies ?? 0) + (junk < (items + junk) * MOST_UNTOLD_JUNK ? junk : 0);
  const counts = usual.map((past) => (past.repeats ? past.counts.items : Math.max(0, past.counts.items - dropped)));
  const recent = baselineOf(counts);
  if (recent === null) return [];
  const given = limits.maxLostRecordsPercentage;
  const limitFrom = (count: number): number => given ?? Math.round(100 * ordinaryLoss(input, counts, count));
  const isSteady = counts.length > 1 && counts.every((count) => count === recent);
  const fewest = isSteady ? Math.min(FEWEST_LOST_ITEMS, Math.max(2, recent * MOST_OF_A_SMALL_SITE)) : FEWEST_LOST_ITEMS;
  const isSudden = recent - items >= fewest && (recent - items) * 100 > limitFrom(recent) * recent;
  const from = isSudden ? recent : median(counts);
  const limit = limitFrom(from);
  const isSlow =
    given === undefined && from - items >= Math.max(FEWEST_LOST_SLOWLY, from * Math.max(limit / 100, SLOW_LOSS));
  if (!isSudden && !isSlow) return [];
  // Rounded up, so that it never reads as equal to the limit.
  const lostPercentage = Math.ceil(((from - items) * 1000) / from) / 10;
  const breach = {
    check: 'maxLostRecordsPercentage',
    limit,
    baseline: from,
    lostItems: from - items,
    lostPercentage,
    ...(given === undefined && limit > DEFAULT_MAX_LOSS * 100 && { learned: true }),
  } as const;
  return [{ check: 'lost-items', message: describeBreach(breach), remedy: seePages(crawl), holds: true, breach }];
}

/** 10%, or more for a spider whose count swings from night to night, or dips and comes back as it does at weekends. */
function ordinaryLoss({ history }: CheckInput, usual: readonly number[], recent: number): number {
  const steps = usual.slice(1).map((earlier, at) => Math.log(((usual[at] as number) || 1) / (earlier || 1)));
  // Growth is no swing, and neither is the one fall that follows a busy day.
  const falls = steps
    .filter((step) => step < 0)
    .sort((a, b) => a - b)
    .slice(1);
  const swing = Math.sqrt((2 * sum(falls.map((step) => step * step))) / Math.max(1, steps.length - 2));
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

/** The pages with items, new or known, that the site led to. */
export function listed({ withItems, again = 0, known, refused, failed, junk, blank }: PagesProfile): number {
  return withItems + again + (known ?? 0) + refused.count + failed.count + junk.count + blank.count;
}

export function barren({ read, withItems, again = 0 }: PagesProfile): number {
  return read - withItems - again;
}

function lostNewItems({ crawl, baseline }: CheckInput): Finding[] {
  // A first crawl reads the whole archive, and is no measure for the later ones. Nor is a replay.
  const usual = baseline('lost-items').usual.flatMap(
    ({ counts, pages, replay }: CrawlProfile) => (counts.incremental && !replay && pages) || [],
  );
  const { pages } = crawl;
  if (!pages || crawl.replay || usual.length < 2) return [];
  const start = example(Object.keys(crawl.starts ?? {})[0]);
  const found = (of: 'listed-pages' | 'barren-pages', figures: string): Finding[] => [
    { check: 'lost-items', message: figures + start, figure: { of }, remedy: seePages(crawl) },
  ];

  const fewest = Math.min(...usual.map(listed));
  if (
    usual.every(({ known, again }) => known || again) &&
    listed(pages) > 0 &&
    listed(pages) * 4 <= fewest &&
    fewest >= 10
  ) {
    return found(
      'listed-pages',
      `the site led to ${counted(listed(pages), 'page')} with items, new or known; usually ${grouped(median(usual.map(listed)))}`,
    );
  }
  const excess = barren(pages) - Math.max(...usual.map(barren));
  const usualItems = median(usual.map(({ withItems }) => withItems));
  if (excess < Math.max(FEWEST_LOST_ITEMS, 3 * pages.withItems, usualItems / 2) || pages.withItems * 2 >= usualItems)
    return [];
  return found(
    'barren-pages',
    `${counted(barren(pages), 'page')} gave no item and ${grouped(pages.withItems)} gave one; usually ${grouped(median(usual.map(barren)))} and ${grouped(usualItems)}`,
  );
}
