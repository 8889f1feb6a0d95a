import { join } from 'node:path';
import { newestCrawlIn } from '../../dataset/crawls.js';
import { heldCrawlIn } from '../../dataset/held.js';
import type { Dataset } from '../../dataset/open-dataset.js';
import { acceptProfile } from '../../dataset/profiles.js';
import type { CrawlResult } from '../../model/crawl-messages.js';
import { completeMoves, moveDraft } from '../files/move-draft.js';
import type { HeldRequest } from '../request.js';
import { resultOfPublished } from './interrupted.js';

/** Publishes the held crawl without any check, or completes an earlier try at that. */
export async function publishHeld(dataset: Dataset, { folder }: HeldRequest): Promise<CrawlResult | null> {
  const wasCutOff = Boolean(newestCrawlIn(dataset, 'publishing')?.hold);
  await completeMoves(dataset, folder);
  const held = heldCrawlIn(dataset, folder);
  if (held) {
    const file = join(folder, held.output);
    // The operator may have edited the file before accepting it.
    const items = await (await import('../files/item-lines.js')).tidyItems(folder, file);
    const counts = { ...held.counts, items };
    acceptProfile(dataset, held.id);
    await moveDraft(dataset, folder, { crawl: held.id, file, counts, changes: held.changes, hold: null });
  }
  return held || wasCutOff ? resultOfPublished(folder, newestCrawlIn(dataset, 'published')) : null;
}
