import type { CrawlProfile, Finding, PastCrawl } from '../../model/crawl-profile.js';
import { counted } from '../../text/wording.js';
import type { CheckInput } from './check.js';
import { sum } from './shares.js';
import { example } from './wording.js';

const FEWEST_CRAWLS = 3;
/** A blog that posts now and then is given this long, until its history says more. */
const LONGEST_BY_CHANCE = 45;
const RAREST_BY_CHANCE = 0.002;
/** One busy day says little of how often a site publishes. */
const MOST_ITEMS_COUNTED = 5;
const FEWEST_FOR_A_RHYTHM = 3;
const REMEDY = 'see whether the site has anything new';

/** A correction is no sign that new pages are still found. */
export const newItems = ({ counts, repeats }: CrawlProfile): number => counts.items - (repeats?.items ?? 0);

/** An incremental spider that has had no new item for far longer than ever before. */
export function quiet({ crawl, incremental, history: all }: CheckInput): Finding[] {
  // A replay does not ask the site.
  const history = all.filter(({ profile }) => !profile.replay || newItems(profile) > 0);
  if (!incremental || crawl.replay || newItems(crawl) > 0 || !history.some(({ profile }) => newItems(profile) > 0))
    return [];
  // The count starts anew after an upgrade, and when the operator accepts the silence.
  const isSilent = ({ profile, accepted }: PastCrawl): boolean =>
    newItems(profile) === 0 && !accepted && profile.definitionHash !== undefined;
  const earlier = history.findIndex((past) => !isSilent(past));
  const silentCrawls = earlier + 1;
  const gap = longestGap(history.slice(earlier));
  if (silentCrawls < Math.max(FEWEST_CRAWLS, 2 * gap)) return [];
  if (silentCrawls < LONGEST_BY_CHANCE && mayBeChance(history.slice(earlier), silentCrawls)) return [];
  const usually = gap === 1 ? 'every crawl has one' : `at least one crawl in ${gap} has one`;
  const message = `no new item in ${counted(silentCrawls, 'crawl')}; usually ${usually}${example(Object.keys(crawl.starts ?? {})[0])}`;
  return [{ check: 'quiet', message, remedy: REMEDY }];
}

/**
 * In crawls, from one new item to the next. A silence that was warned of counts once the operator has accepted it,
 * or once another as long has also ended by itself, as every night does for a spider that runs by the hour.
 */
function longestGap(history: readonly PastCrawl[]): number {
  const silences: PastCrawl[][] = [[]];
  for (const past of history) {
    if (newItems(past.profile) > 0) silences.push([]);
    else silences.at(-1)?.push(past);
  }
  const isOrdinary = (silence: readonly PastCrawl[]): boolean =>
    silence.some(({ accepted }) => accepted) || silence.every(({ findings }) => findings.length === 0);
  const onlyQuiet = (silence: readonly PastCrawl[]): boolean =>
    silence.every(({ findings }) => findings.every(({ check }) => check === 'quiet'));
  const warned = silences.filter((silence) => !isOrdinary(silence) && onlyQuiet(silence)).map(({ length }) => length);
  const secondLongest = warned.sort((a, b) => b - a)[1] ?? 0;
  return 1 + Math.max(secondLongest, ...silences.filter(isOrdinary).map(({ length }) => length));
}

/** Whether a site that publishes at this one's rate, on no fixed days, would now and then be silent for so long. */
function mayBeChance(history: readonly PastCrawl[], silentCrawls: number): boolean {
  const counts = history.map(({ profile }) => Math.min(newItems(profile), MOST_ITEMS_COUNTED));
  // The first crawl read the archive, and shows no rate.
  const since = counts.slice(0, counts.findLastIndex(Boolean));
  const productive = counts.flatMap((count, at) => (count > 0 ? at : []));
  const gaps = productive.slice(1).map((at, index) => at - (productive[index] as number));
  const items = sum(since);
  if (items >= FEWEST_FOR_A_RHYTHM && gaps.length > 1 && new Set(gaps).size === 1) return false;
  return items === 0 || (since.length / (since.length + silentCrawls)) ** (items + 0.5) > RAREST_BY_CHANCE;
}
