import { causeOfFailures, causeOfLoss, changesIn } from '../dataset/changes.js';
import { publishedItemCounts } from '../dataset/crawls.js';
import { hasPages } from '../dataset/held.js';
import type { Dataset } from '../dataset/open-dataset.js';
import type { CrawlCounts } from '../model/crawl-counts.js';
import type { CrawlResult } from '../model/crawl-messages.js';
import type { Hold } from '../model/held-crawl.js';
import { BASELINE_CRAWLS, baselineOf, breachesOf, holdDetail } from './checks/safety-checks.js';
import { moveDraft } from './files/move-draft.js';
import type { FinishedCrawl } from './request.js';

export interface WrittenCrawl {
  readonly crawl: number;
  /** Clean JSON lines inside the spider's folder. */
  readonly file: string;
  readonly counts: CrawlCounts;
  /** How many more items the file has, taken over from a held incremental crawl. */
  readonly carried: number;
}

/** Takes a crawl through the checks, to published or held. Either way it supersedes a held one. */
export async function checkAndMove(
  dataset: Dataset,
  request: FinishedCrawl,
  written: WrittenCrawl,
): Promise<CrawlResult> {
  const { project, spider, folder, incremental } = request;
  const { crawl, file, carried } = written;
  const found = holdFor(dataset, request, written);
  // Items that were taken over must outlive this hold too.
  const hold = found && { ...found, incremental: incremental || carried > 0 };
  const counts = { ...written.counts, items: written.counts.items + carried };
  const changes = hasPages(dataset, crawl) ? changesIn(dataset, crawl, incremental) : null;
  const output = await moveDraft(dataset, folder, { crawl, file, counts, changes, hold });
  return { counts, output, changes, failure: hold && { reason: 'held', detail: holdDetail(hold, project, spider) } };
}

function holdFor(
  dataset: Dataset,
  { limits, incremental }: FinishedCrawl,
  { crawl, counts }: WrittenCrawl,
): Hold | null {
  const baseline = incremental ? null : baselineOf(publishedItemCounts(dataset, BASELINE_CRAWLS));
  const breaches = breachesOf(counts, baseline, limits);
  if (breaches.length === 0) return null;
  const isLoss = breaches.some(({ check }) => check === 'maxLostRecordsPercentage') && hasPages(dataset, crawl);
  const cause = (isLoss ? causeOfLoss(dataset, crawl) : null) ?? causeOfFailures(dataset, crawl);
  return { breaches, cause, incremental };
}
