import { join } from 'node:path';
import { adoptCrawl, closeCrawl, dropOldPages, latestCrawl } from '../../dataset/crawls.js';
import { carryItems, hasPages, heldCrawlIn } from '../../dataset/held.js';
import { sweepJunk } from '../../dataset/junk.js';
import { recordLosses } from '../../dataset/lost-pages.js';
import type { Dataset } from '../../dataset/open-dataset.js';
import { missedPages } from '../../dataset/queries/published-crawls.js';
import { sortVersions } from '../../dataset/record/sort-versions.js';
import { UserError } from '../../errors/user-error.js';
import type { CrawlResult } from '../../model/crawl-messages.js';
import type { ItemsProfile } from '../../model/crawl-profile.js';
import { checkAndMove } from '../check-and-move.js';
import { draftFile } from '../files/move-draft.js';
import { pagesProfileIn, repeatsIn, startsIn, unarchivedIn } from '../profile/pages-profile.js';
import type { CheckpointRequest } from '../request.js';
import { diagnoseCrawl } from './diagnose-crawl.js';
import { writeItems } from './write-items.js';

export async function publishCheckpoint(dataset: Dataset, request: CheckpointRequest): Promise<CrawlResult> {
  const { folder, run, incremental } = request;
  const latest = latestCrawl(dataset);
  if (latest?.state !== 'crawling') {
    throw new UserError(
      `${dataset.name} was deleted or replaced during the crawl, so nothing was published; run it again`,
    );
  }
  const crawl = latest.id;
  adoptCrawl(dataset, crawl, run);
  dropOldPages(dataset);
  const swept = { ...request.counts, items: request.counts.items - sweepJunk(dataset, crawl, incremental) };
  const counts = sortVersions(dataset, crawl, swept, request);
  recordLosses(dataset, crawl, incremental, Date.now());
  const failure = diagnoseCrawl(dataset, crawl, counts, request.limits.minItems === 0);
  if (failure) {
    closeCrawl(dataset, crawl, { state: 'failed', counts, failure: failure.detail });
    return { counts, output: null, failure };
  }
  if (request.trial) {
    const output = join(folder, 'items.jsonl');
    writeItems(dataset, crawl, output);
    closeCrawl(dataset, crawl, { state: 'trial', counts, failure: null });
    return { counts, output, failure: null };
  }
  const pages = pagesProfileIn(dataset, crawl, incremental ? 'published' : 'none');
  const repeats = repeatsIn(dataset, crawl);
  const { items, carried } = await writeDraft(dataset, folder, crawl);
  const profile = {
    counts,
    definitionHash: latest.definitionHash,
    items,
    pages,
    repeats,
    starts: startsIn(dataset, crawl),
    replay: latest.archivedSince === null ? undefined : { unarchived: unarchivedIn(dataset, crawl) },
    isPartial: (!incremental && missedPages(dataset, crawl)) || undefined,
  };
  return checkAndMove(dataset, request, { crawl, file: draftFile(folder), profile, carried });
}

/** Adds what only a held incremental crawl has, and counts the additions. */
async function writeDraft(
  dataset: Dataset,
  folder: string,
  crawl: number,
): Promise<{ items: ItemsProfile; carried: number }> {
  const held = heldCrawlIn(dataset, folder);
  const source = held?.hold.incremental ? held : null;
  const byPage = source !== null && hasPages(dataset, source.id);
  const carried = byPage ? carryItems(dataset, source.id, crawl) : 0;
  const items = writeItems(dataset, crawl, draftFile(folder));
  if (!source || byPage) return { items, carried };
  const { appendMissingItems } = await import('../files/item-lines.js');
  return { items, carried: await appendMissingItems(join(folder, source.output), draftFile(folder)) };
}
