import { join } from 'node:path';
import { causeOfFailures, causeOfLoss, changesIn } from '../dataset/changes.js';
import { latestCrawl, publishedItemCounts } from '../dataset/crawls.js';
import { carryItems, hasPages, heldCrawlIn } from '../dataset/held.js';
import { type Dataset, datasetFile, openDataset } from '../dataset/open-dataset.js';
import { UserError } from '../errors/user-error.js';
import type { CrawlChanges, CrawlCounts } from '../model/crawl-counts.js';
import type { SafetyChecks } from '../model/definition.js';
import type { Hold } from '../model/held-crawl.js';
import { BASELINE_CRAWLS, baselineOf, breachesOf } from './checks/safety-checks.js';
import { draftFile, publish, setAside } from './files/move-draft.js';
import { writeItems } from './files/write-items.js';

export interface FinishedCrawl {
  readonly crawl: number;
  readonly counts: CrawlCounts;
  readonly checks: SafetyChecks;
  /** The spider is set to give only new items, even if this first crawl of it gave them all. */
  readonly incremental: boolean;
  /** Clean JSON lines inside the spider's folder, which are moved. Without it, the items are the dataset's. */
  readonly draft?: string;
}

export interface Delivery {
  /** The published file, or the held one. */
  readonly output: string;
  /** With the items taken over from a held crawl. */
  readonly counts: CrawlCounts;
  /** Null for a crawl without a record of its pages. */
  readonly changes: CrawlChanges | null;
  /** Null when it was published. */
  readonly hold: Hold | null;
}

/**
 * Takes a finished crawl through the safety checks, to published or held. Either way it supersedes a held one.
 * The caller must have the spider to itself, and must have called `completePublishing` before writing a draft.
 */
export async function deliverCrawl(folder: string, finished: FinishedCrawl): Promise<Delivery> {
  const { crawl, incremental } = finished;
  const dataset = openDataset(folder);
  try {
    refuseLostCrawl(dataset, folder, crawl);
    const hold = holdFor(dataset, finished);
    const draft = finished.draft ?? draftFile(folder);
    const carried = await completeDraft(dataset, folder, finished, draft);
    const counts = { ...finished.counts, items: finished.counts.items + carried };
    const changes = hasPages(dataset, crawl) ? changesIn(dataset, crawl, incremental) : null;
    const publication = { crawl, draft, counts, changes };
    // Items that were taken over must outlive this hold too.
    const kept = hold && { ...hold, incremental: incremental || carried > 0 };
    const output = kept ? setAside(folder, publication, kept) : publish(folder, publication);
    return { output, counts, changes, hold: kept };
  } finally {
    dataset.close();
  }
}

function refuseLostCrawl(dataset: Dataset, folder: string, crawl: number): void {
  if (latestCrawl(dataset)?.id === crawl) return;
  throw new UserError(`${datasetFile(folder)} was deleted during the crawl, so nothing was published; run it again`);
}

function holdFor(dataset: Dataset, { crawl, counts, checks, incremental }: FinishedCrawl): Hold | null {
  const baseline = incremental ? null : baselineOf(publishedItemCounts(dataset, BASELINE_CRAWLS));
  const breaches = breachesOf(counts, baseline, checks);
  if (breaches.length === 0) return null;
  const isLoss = breaches.some(({ check }) => check === 'maxLostRecordsPercentage') && hasPages(dataset, crawl);
  return {
    breaches,
    cause: (isLoss ? causeOfLoss(dataset, crawl) : null) ?? causeOfFailures(dataset, crawl),
    incremental,
  };
}

/** Writes the draft if there is none, adds what only a held incremental crawl has, and counts the additions. */
async function completeDraft(
  dataset: Dataset,
  folder: string,
  finished: FinishedCrawl,
  draft: string,
): Promise<number> {
  const held = heldCrawlIn(dataset, folder);
  const source = held?.hold.incremental ? held : null;
  if (finished.draft === undefined) {
    const byPage = source !== null && hasPages(dataset, source.id);
    const carried = byPage ? carryItems(dataset, source.id, finished.crawl) : 0;
    const lines = writeItems(dataset, finished.crawl, draft);
    if (lines < finished.counts.items + carried) {
      const figures = `${lines} of the ${finished.counts.items + carried} items that were counted`;
      throw new UserError(`${datasetFile(folder)} has only ${figures}, so nothing was published; run it with --fresh`);
    }
    if (byPage) return carried;
  }
  return source ? (await import('./files/item-lines.js')).appendMissingItems(join(folder, source.output), draft) : 0;
}
