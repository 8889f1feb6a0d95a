import { join } from 'node:path';
import { adoptCrawl, type Crawl, crawlPublishedBy, newestCrawlIn } from '../../dataset/crawls.js';
import type { Dataset } from '../../dataset/open-dataset.js';
import { refuseDamaged } from '../../machine/sqlite-file.js';
import type { CrawlResult } from '../../model/crawl-messages.js';
import { completeMoves } from '../files/move-draft.js';
import type { InterruptedRequest } from '../request.js';

/** The result of an attempt that got as far as publishing, but may not have lived to report it. */
export async function publishInterrupted(dataset: Dataset, request: InterruptedRequest): Promise<CrawlResult | null> {
  const { folder, run, adopts } = request;
  refuseDamaged(dataset);
  const cutOff = newestCrawlIn(dataset, 'publishing');
  if (
    cutOff?.hold === null &&
    cutOff.definitionHash === adopts?.definitionHash &&
    cutOff.savedAt >= adopts.savedSince
  ) {
    adoptCrawl(dataset, cutOff.id, run);
  }
  await completeMoves(dataset, folder);
  return resultOfPublished(folder, crawlPublishedBy(dataset, run));
}

export function resultOfPublished(folder: string, crawl: Crawl | null): CrawlResult | null {
  if (!crawl?.counts || crawl.output === null) return null;
  return { counts: crawl.counts, output: join(folder, crawl.output), failure: null, changes: crawl.changes };
}
