// The end of a crawl: its verdict, its checks and its publishing. The crawler does this, or the submitter for a worker.
import { join, relative } from 'node:path';
import {
  adoptCrawl,
  type Crawl,
  closeCrawl,
  crawlPublishedBy,
  dropOldPages,
  newestCrawlIn,
} from '../dataset/crawls.js';
import type { Dataset } from '../dataset/open-dataset.js';
import { type CrawlChanges, type CrawlCounts, diagnoseCounts } from '../model/crawl-counts.js';
import type { CrawlFailure, CrawlOrder } from '../model/crawl-messages.js';
import { spiderDataDir } from '../model/workspace.js';
import { diagnoseBlankItems } from '../publish/checks/blank-items.js';
import { holdDetail } from '../publish/checks/safety-checks.js';
import { explainFault } from '../publish/explain-fault.js';
import { completePublishing } from '../publish/files/move-draft.js';
import { writeItems } from '../publish/files/write-items.js';
import { deliverCrawl } from '../publish/publish-crawl.js';
import { definitionHash, isRecent } from './checkpoint-plan.js';
import { describeChanges, describeCounts } from './crawl-log.js';

export interface CrawlResult {
  readonly counts: CrawlCounts;
  readonly output: string | null;
  readonly failure: CrawlFailure | null;
  readonly changes?: CrawlChanges | null;
}

export interface CrawlPlace {
  readonly order: CrawlOrder;
  readonly folder: string;
  readonly dataset: Dataset;
  readonly link: { say(line: string): void };
}

export function crawlFolderOf({ workspace, project, definition, limit, workerFolder }: CrawlOrder): string {
  const spiderFolder = spiderDataDir(workspace, project, definition.name);
  return workerFolder ?? (limit === null ? spiderFolder : join(spiderFolder, 'trial'));
}

/** The result of a start that got as far as publishing, but may not have lived to report it. */
export function earlierResult({ order, link, folder, dataset }: CrawlPlace): CrawlResult | null {
  const cutOff = newestCrawlIn(dataset, 'publishing') ?? newestCrawlIn(dataset, 'holding');
  if (cutOff) {
    const isWanted = !order.fresh && cutOff.hold === null && cutOff.definitionHash === definitionHash(order.definition);
    if (isWanted && isRecent(cutOff, Date.now())) adoptCrawl(dataset, cutOff.id, order.run);
    link.say(`${cutOff.state} the crawl that was interrupted at its end`);
    completePublishing(folder);
  }
  const published = crawlPublishedBy(dataset, order.run);
  if (!published?.counts || published.output === null) return null;
  const output = join(folder, published.output);
  link.say(`already published: ${describeCounts(published.counts)} in ${relative(order.workspace.home, output)}`);
  return { counts: published.counts, output, failure: null, changes: published.changes };
}

export async function finishCrawl(job: CrawlPlace, crawl: Crawl, counts: CrawlCounts): Promise<CrawlResult> {
  const { order, link, folder, dataset } = job;
  const fault = diagnoseCounts(counts);
  dropOldPages(dataset);
  const failure = fault ? explainFault(dataset, crawl.id, fault) : diagnoseBlankItems(dataset, crawl.id, counts);
  if (failure) {
    closeCrawl(dataset, crawl.id, { state: 'failed', counts, failure: failure.detail });
    return { counts, output: null, failure };
  }
  if (order.limit === null) return publishOrHold(job, crawl, counts);
  const output = join(folder, 'items.jsonl');
  writeItems(dataset, crawl.id, output);
  closeCrawl(dataset, crawl.id, { state: 'trial', counts, failure: null });
  link.say(`finished: ${describeCounts(counts)} in ${relative(order.workspace.home, output)}`);
  return { counts, output, failure: null };
}

async function publishOrHold(
  { order, link, folder }: CrawlPlace,
  crawl: Crawl,
  found: CrawlCounts,
): Promise<CrawlResult> {
  const { name, safetyChecks: checks = {}, settings } = order.definition;
  const incremental = settings?.DELTAFETCH_ENABLED === true;
  const { output, counts, changes, hold } = await deliverCrawl(folder, {
    crawl: crawl.id,
    counts: found,
    checks,
    incremental,
  });
  if (counts.items > found.items)
    link.say(`${counts.items - found.items} of the items come from the crawl that was held`);
  const where = relative(order.workspace.home, output);
  link.say(
    `${hold ? 'held' : 'finished'}: ${describeCounts(counts)} in ${where}${changes ? ` (${describeChanges(changes)})` : ''}`,
  );
  return {
    counts,
    output,
    changes,
    failure: hold && { reason: 'held', detail: holdDetail(hold, order.project, name) },
  };
}
