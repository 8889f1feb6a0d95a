import { join } from 'node:path';
import { adoptCrawl, type Crawl, crawlPublishedBy, newestCrawlIn } from '../../dataset/crawls.js';
import type { Dataset } from '../../dataset/open-dataset.js';
import { latestProfile } from '../../dataset/profiles.js';
import { updateRecords } from '../../dataset/record/update-records.js';
import { refuseDamaged } from '../../machine/sqlite-file.js';
import type { CrawlResult } from '../../model/crawl-messages.js';
import { warningOf } from '../checks/wording.js';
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
  if (request.record) await updateRecords(dataset, folder, request.record);
  const result = resultOfPublished(folder, crawlPublishedBy(dataset, run));
  const judged = result && latestProfile(dataset);
  const findings = judged?.run === run && !judged.accepted ? judged.findings : [];
  return result && { ...result, warnings: findings.map((finding) => warningOf(finding, request)) };
}

export function resultOfPublished(folder: string, crawl: Crawl | null): CrawlResult | null {
  if (!crawl?.counts || crawl.output === null) return null;
  return { counts: crawl.counts, output: join(folder, crawl.output), failure: null, changes: crawl.changes };
}
