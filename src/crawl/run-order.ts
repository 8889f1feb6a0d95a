import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  adoptCrawl,
  beginCrawl,
  type Crawl,
  closeCrawl,
  crawlPublishedBy,
  dropOldPages,
  latestCrawl,
  newestCrawlIn,
} from '../dataset/crawls.js';
import { deliverCrawl } from '../dataset/deliver.js';
import { type Dataset, datasetFile, openDataset } from '../dataset/open-dataset.js';
import { completePublishing } from '../dataset/publish.js';
import { holdDetail } from '../dataset/safety-checks.js';
import { writeItems } from '../dataset/write-items.js';
import { type CrawlChanges, type CrawlCounts, diagnoseCounts } from '../model/crawl-counts.js';
import type { CrawlFailure, CrawlOrder } from '../model/crawl-messages.js';
import { explainStorageFault } from '../model/storage-fault.js';
import { errorMessage, UserError } from '../model/user-error.js';
import { spiderDataDir } from '../model/workspace.js';
import { definitionHash, isRecent, planStart } from './checkpoint-plan.js';
import { CrawlSession, type Ending } from './crawl-session.js';
import { explainFault } from './explain-fault.js';
import { describeChanges, describeCounts } from './narrator.js';
import type { SupervisorLink } from './supervisor-link.js';

const NO_COUNTS: CrawlCounts = { pages: 0, items: 0, succeeded: 0, refused: 0, failed: 0, incremental: false };

export interface CrawlResult {
  readonly counts: CrawlCounts;
  readonly output: string | null;
  readonly failure: CrawlFailure | null;
  readonly changes?: CrawlChanges | null;
}

interface Job {
  readonly order: CrawlOrder;
  readonly link: SupervisorLink;
  readonly folder: string;
  readonly dataset: Dataset;
}

/** Takes a spider from wherever its last start left it to a result, or to null if it is stopped first. */
export async function runOrder(order: CrawlOrder, link: SupervisorLink): Promise<CrawlResult | null> {
  const spiderFolder = spiderDataDir(order.workspace, order.project, order.definition.name);
  const folder = order.limit === null ? spiderFolder : join(spiderFolder, 'trial');
  let dataset: Dataset | undefined;
  let session: CrawlSession | undefined;
  try {
    if (order.limit !== null) rmSync(folder, { recursive: true, force: true });
    dataset = openDataset(folder);
    const job = { order, link, folder, dataset };
    const earlier = earlierResult(job);
    if (earlier) return earlier;

    const { crawl, resumed, rereadStartUrls } = chooseCrawl(job);
    session = new CrawlSession({ order, link, dataset, crawl, rereadStartUrls });
    if (resumed) link.say(`resuming after ${describeCounts(session.counts)}`);
    return await conclude(job, crawl, await session.run(), session.counts);
  } catch (error) {
    const fault = explainStorageFault(error, datasetFile(folder));
    if (!(fault instanceof UserError)) console.error(fault);
    return {
      counts: session?.counts ?? NO_COUNTS,
      output: null,
      failure: { reason: 'exit', detail: errorMessage(fault) },
    };
  } finally {
    dataset?.close();
  }
}

/** The result of a start that got as far as publishing, but may not have lived to report it. */
function earlierResult({ order, link, folder, dataset }: Job): CrawlResult | null {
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

function chooseCrawl({ order, link, dataset }: Job): { crawl: Crawl; resumed: boolean; rereadStartUrls: boolean } {
  const hash = definitionHash(order.definition);
  const plan = planStart(latestCrawl(dataset), hash, order.fresh, Date.now());
  if (plan.action === 'resume') {
    adoptCrawl(dataset, plan.crawl.id, order.run);
    return { crawl: plan.crawl, resumed: true, rereadStartUrls: plan.rereadStartUrls };
  }
  const crawl = beginCrawl(dataset, order.run, hash, Date.now());
  // A spider that never finishes must not pile up checkpoints.
  if (plan.discarded !== null) dropOldPages(dataset);
  const { start_urls = [], settings } = order.definition;
  const first = start_urls[0] ?? settings?.GENERATED_URLS?.[0]?.template;
  link.say(`starting at ${first}${plan.discarded === null ? '' : `, without the checkpoint: ${plan.discarded}`}`);
  return { crawl, resumed: false, rereadStartUrls: false };
}

async function conclude(job: Job, crawl: Crawl, ending: Ending, counts: CrawlCounts): Promise<CrawlResult | null> {
  switch (ending.type) {
    case 'broken':
      throw ending.error;
    case 'stopped':
      job.link.say(
        `stopped after ${describeCounts(counts)}${job.order.limit === null ? '; the next start continues' : ''}`,
      );
      return null;
    case 'postponed': {
      const { result, reason } = ending.outage;
      const detail = `${ending.host} stopped serving pages: ${reason}; the next start continues from here, unless it is --fresh`;
      return { counts, output: null, failure: { reason: result === 'refused' ? 'blocked' : 'unreachable', detail } };
    }
    case 'finished':
      return deliver(job, crawl, counts);
  }
}

async function deliver(job: Job, crawl: Crawl, counts: CrawlCounts): Promise<CrawlResult> {
  const { order, link, folder, dataset } = job;
  const fault = diagnoseCounts(counts);
  dropOldPages(dataset);
  if (fault) {
    const failure = explainFault(dataset, crawl.id, fault);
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

async function publishOrHold({ order, link, folder }: Job, crawl: Crawl, found: CrawlCounts): Promise<CrawlResult> {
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
