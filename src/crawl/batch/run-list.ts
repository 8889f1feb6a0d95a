import { join } from 'node:path';
import { adoptCrawl, beginCrawl, type Crawl, dropOldPages, latestCrawl } from '../../dataset/crawls.js';
import { type Dataset, openDataset } from '../../dataset/open-dataset.js';
import { listSize } from '../../dataset/pages/list-file.js';
import { listTally } from '../../dataset/pages/list-results.js';
import { openPageStore, type PageStore } from '../../dataset/pages/page-store.js';
import { PageWriter } from '../../dataset/pages/page-writer.js';
import type { CrawlFailure, CrawlOrder, CrawlResult } from '../../model/crawl-messages.js';
import { emptyTally, type ListOrder, listCheckpointsDir, pageStoreFile, settledIn } from '../../model/page-lists.js';
import { counted } from '../../text/wording.js';
import { brokenCrawl } from '../broken-crawl.js';
import { planStart } from '../checkpoint-plan.js';
import { CrawlSession } from '../crawl-session.js';
import type { SupervisorLink } from '../supervisor-link.js';
import { assembleListCrawl } from './list-crawl.js';
import { ListProgress } from './list-progress.js';
import { RecrawlRecord } from './recrawl-record.js';

/**
 * Works through a list, or returns null if it is stopped first. The checkpoint is left for the supervisor to read
 * and remove, so a kill at the very end loses no report.
 */
export async function runList(order: CrawlOrder, list: ListOrder, link: SupervisorLink): Promise<CrawlResult | null> {
  const { workspace, project, definition } = order;
  const folder = join(listCheckpointsDir(workspace, project), definition.name);
  let progress = new ListProgress(emptyTally(), link.say);
  let dataset: Dataset | undefined;
  let pages: PageStore | undefined;
  let record: RecrawlRecord | undefined;
  try {
    if (list.spider !== null && list.definitionHash)
      record = new RecrawlRecord(order, list.spider, list.definitionHash);
    pages = list.api === null ? openPageStore(pageStoreFile(workspace, project)) : undefined;
    dataset = openDataset(folder);
    const crawl = chooseCrawl(dataset, order, list, link);
    const tally = listTally(dataset, crawl.id);
    progress = new ListProgress({ ...tally, total: Math.max(tally.total, listSize(list.file, list.name)) }, link.say);
    if (settledIn(tally) > 0) link.say(`resuming after ${counted(settledIn(tally), 'URL')}`);

    const writer = pages ? new PageWriter(pages, list.spider) : null;
    const report: SupervisorLink['report'] = (message) => link.report({ ...message, counts: progress.counts });
    const session = new CrawlSession({ order, link: { ...link, report }, dataset, crawl, rereadStartUrls: false });
    const end = await session.run(() => assembleListCrawl(session, list, writer, progress, record));
    if (end.type === 'broken') throw end.error;
    if (end.type !== 'finished') return null;
    record?.log.finish();
    return { counts: progress.counts, output: pages?.name ?? null, failure: failureOf(progress) };
  } catch (error) {
    return brokenCrawl(error, folder, progress.counts);
  } finally {
    dataset?.close();
    pages?.close();
    record?.close();
  }
}

function chooseCrawl(dataset: Dataset, order: CrawlOrder, { key }: ListOrder, link: SupervisorLink): Crawl {
  const plan = planStart(latestCrawl(dataset), key, order.fresh, Date.now());
  if (plan.action === 'resume') {
    adoptCrawl(dataset, plan.crawl.id, order.run);
    return plan.crawl;
  }
  const crawl = beginCrawl(dataset, order.run, key, Date.now());
  dropOldPages(dataset);
  if (plan.discarded !== null) {
    link.say(`not resuming: ${plan.discarded.replace('the definition', 'the list or its options')}`);
  }
  return crawl;
}

function failureOf({ tally }: ListProgress): CrawlFailure | null {
  if (tally.failed === 0 || tally.failed < settledIn(tally)) return null;
  return { reason: 'unreachable', detail: tally.failed === 1 ? 'its one URL failed' : 'every URL failed' };
}
