import { rmSync } from 'node:fs';
import { adoptCrawl, beginCrawl, type Crawl, dropOldPages, latestCrawl } from '../dataset/crawls.js';
import { recordLosses } from '../dataset/lost-pages.js';
import { type Dataset, openDataset } from '../dataset/open-dataset.js';
import { NO_COUNTS } from '../model/crawl-counts.js';
import type { CrawlOrder, CrawlResult } from '../model/crawl-messages.js';
import { publishInPlace } from '../publish/publish.js';
import { counted } from '../text/wording.js';
import { brokenCrawl } from './broken-crawl.js';
import { definitionHash, planStart } from './checkpoint-plan.js';
import { withPage } from './contact-tally.js';
import { describeCounts } from './crawl-log.js';
import { CrawlSession, type SessionEnd, type SessionInput } from './crawl-session.js';
import { type CrawlJob, crawlFolderOf, earlierResult, finishCrawl } from './finish-crawl.js';
import { assembleSpiderCrawl } from './spider-crawl.js';
import type { SupervisorLink } from './supervisor-link.js';

/** Takes a spider from wherever its last start left it to a result, or to null if it is stopped first. */
export async function runOrder(order: CrawlOrder, link: SupervisorLink): Promise<CrawlResult | null> {
  const folder = crawlFolderOf(order);
  let dataset: Dataset | undefined;
  let session: CrawlSession | undefined;
  try {
    if (order.limit !== null) rmSync(folder, { recursive: true, force: true });
    dataset = openDataset(folder);
    // A replay takes over nothing from an earlier start.
    const job = {
      order: order.replay ? { ...order, fresh: true } : order,
      publish: publishInPlace,
      say: (line: string): void => link.say(line),
    };
    const earlier = await earlierResult(job);
    if (earlier) return earlier;

    const { replay, archiving } = await archiveParts(job, folder);
    const archivedSince = replay ? (replay.archive.index.oldestCaptureAt() ?? 0) : null;
    const { crawl, resumed, rereadStartUrls } = chooseCrawl(job, dataset, archivedSince);
    const input = { order: replay?.order ?? order, link, dataset, crawl, rereadStartUrls, resumed };
    session = new CrawlSession({ ...input, replay, archiving });
    if (resumed) link.say(`resuming after ${describeCounts(session.counts)}`);
    return await conclude(job, await session.run(assembleSpiderCrawl), session);
  } catch (error) {
    return brokenCrawl(error, folder, session?.counts ?? NO_COUNTS);
  } finally {
    dataset?.close();
  }
}

/** Their code is loaded only by the crawls that use it. */
async function archiveParts(
  { order, say }: CrawlJob,
  folder: string,
): Promise<Pick<SessionInput, 'replay' | 'archiving'>> {
  const { definition, limit, workerFolder } = order;
  if (order.replay) {
    const replay = new (await import('./archive/replay.js')).Replay(order, say);
    if (definition.settings?.DELTAFETCH_ENABLED) await replay.published.load(folder);
    return { replay };
  }
  if (!definition.settings?.ARCHIVE || limit !== null || workerFolder) return {};
  const { startArchiving } = await import('./archive/archiving-fetcher.js');
  return { archiving: await startArchiving(definition, folder, say) };
}

function chooseCrawl(
  { order, say }: CrawlJob,
  dataset: Dataset,
  archivedSince: number | null,
): {
  crawl: Crawl;
  resumed: boolean;
  rereadStartUrls: boolean;
} {
  const hash = definitionHash(order.definition);
  const latest = latestCrawl(dataset);
  const plan = planStart(latest, hash, order.fresh, Date.now());
  if (plan.action === 'resume') {
    adoptCrawl(dataset, plan.crawl.id, order.run);
    return { crawl: plan.crawl, resumed: true, rereadStartUrls: plan.rereadStartUrls };
  }
  if (latest && plan.discarded !== null) {
    recordLosses(dataset, latest.id, order.definition.settings?.DELTAFETCH_ENABLED === true, Date.now());
  }
  const crawl = beginCrawl(dataset, order.run, hash, Date.now(), archivedSince);
  // A spider that never finishes must not pile up checkpoints.
  if (plan.discarded !== null) dropOldPages(dataset);
  const { start_urls = [], settings } = order.definition;
  const first = start_urls[0] ?? settings?.GENERATED_URLS?.[0]?.template ?? settings?.PAGINATED_LISTINGS?.[0]?.url;
  const verb = order.replay ? 'replaying the archive from' : 'starting at';
  say(`${verb} ${first}${plan.discarded === null ? '' : `, without the checkpoint: ${plan.discarded}`}`);
  return { crawl, resumed: false, rereadStartUrls: false };
}

async function conclude(
  job: CrawlJob,
  end: SessionEnd,
  { counts, contact }: CrawlSession,
): Promise<CrawlResult | null> {
  switch (end.type) {
    case 'broken':
      throw end.error;
    case 'stopped':
      job.say(
        `stopped after ${describeCounts(counts)}${job.order.limit === null && !job.order.replay ? '; the next start continues' : ''}`,
      );
      return null;
    case 'postponed': {
      const { result, reason } = end.outage;
      const detail = `${end.host} stopped serving pages: ${reason}; the next start continues from here, unless it is --fresh`;
      const failure = { reason: result === 'refused' ? 'blocked' : 'unreachable', detail } as const;
      return { counts, output: null, failure, contact: withPage(contact, end.outage.origin, end.outage) };
    }
    case 'finished': {
      const { workerFolder, watchesOutages } = job.order;
      const isUnchecked = contact.unanswered > 0 && Boolean(workerFolder || watchesOutages);
      if (isUnchecked) job.say(`${counted(contact.unanswered, 'page')} got no answer: ${contact.cause}`);
      if (isUnchecked || workerFolder) return { counts, output: null, failure: null, contact, isUnchecked };
      return { ...(await finishCrawl(job, counts)), contact };
    }
  }
}
