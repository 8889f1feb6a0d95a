import type { CrawlCounts } from '../../model/crawl-counts.js';
import type { SafetyChecks } from '../../model/definition.js';
import type { Breach, Hold } from '../../model/held-crawl.js';
import { counted, grouped } from '../../text/wording.js';

export const BASELINE_CRAWLS = 7;
const DEFAULT_MAX_LOST_PERCENTAGE = 10;
/** On a small site, one or two items are a large share and no news. */
const FEWEST_LOST_ITEMS = 5;

/** `published` are item counts, newest first. Of two middle ones the lower is the median, so a busy day never is. */
export function baselineOf(published: readonly number[]): number | null {
  const recent = published.slice(0, BASELINE_CRAWLS);
  const median = recent.toSorted((a, b) => a - b)[Math.floor((recent.length - 1) / 2)];
  return median === undefined ? null : Math.min(median, ...recent.slice(0, 1));
}

/** Without a baseline, the loss is not checked. */
export function breachesOf(counts: CrawlCounts, baseline: number | null, checks: SafetyChecks): Breach[] {
  const { maxLostRecordsPercentage: limit = DEFAULT_MAX_LOST_PERCENTAGE, maxFailedUrls } = checks;
  const breaches: Breach[] = [];
  const lostItems = (baseline ?? 0) - counts.items;
  if (baseline !== null && lostItems >= FEWEST_LOST_ITEMS && lostItems * 100 > limit * baseline) {
    // Rounded up, so that it never reads as equal to the limit.
    const lostPercentage = Math.ceil((lostItems * 1000) / baseline) / 10;
    breaches.push({ check: 'maxLostRecordsPercentage', limit, baseline, lostItems, lostPercentage });
  }
  const failedUrls = counts.failed + counts.refused;
  if (maxFailedUrls !== undefined && failedUrls > maxFailedUrls) {
    breaches.push({ check: 'maxFailedUrls', limit: maxFailedUrls, failedUrls });
  }
  return breaches;
}

function describeBreach(breach: Breach): string {
  const limit = `${breach.check} is ${breach.limit}`;
  if (breach.check === 'maxFailedUrls') return `${counted(breach.failedUrls, 'URL')} failed (${limit})`;
  const { baseline, lostItems, lostPercentage } = breach;
  return `items fell ${lostPercentage}%, from ${grouped(baseline)} to ${grouped(baseline - lostItems)} (${limit})`;
}

export function describeHold({ breaches, cause }: Hold): string {
  return [...breaches.map(describeBreach), ...(cause === null ? [] : [cause])].join('; ');
}

/** With the remedy, as a job's `detail`. */
export function holdDetail(hold: Hold, project: string, spider: string): string {
  return `${describeHold(hold)}; to publish it: crawlctl accept ${project} ${spider}`;
}
