import { changesIn } from '../dataset/changes.js';
import { closeCrawl } from '../dataset/crawls.js';
import { hasPages } from '../dataset/held.js';
import type { Dataset } from '../dataset/open-dataset.js';
import type { CrawlResult } from '../model/crawl-messages.js';
import type { CrawlProfile } from '../model/crawl-profile.js';
import { holdDetail } from './checks/wording.js';
import { moveDraft } from './files/move-draft.js';
import { judgeCrawl } from './judge-crawl.js';
import type { FinishedCrawl } from './request.js';

export interface WrittenCrawl {
  readonly crawl: number;
  /** Clean JSON lines inside the spider's folder. */
  readonly file: string;
  readonly profile: CrawlProfile;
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
  const { crawl, file, profile, carried } = written;
  const { warnings, hold: found, failure } = judgeCrawl(dataset, request, crawl, profile);
  if (failure) {
    closeCrawl(dataset, crawl, { state: 'failed', counts: profile.counts, failure: failure.detail });
    return { counts: profile.counts, output: null, failure, warnings };
  }
  // Items that were taken over must outlive this hold too.
  const hold = found && { ...found, incremental: incremental || carried > 0 };
  const counts = { ...profile.counts, items: profile.counts.items + carried };
  const changes = hasPages(dataset, crawl) ? changesIn(dataset, crawl, incremental) : null;
  const output = await moveDraft(dataset, folder, { crawl, file, counts, changes, hold });
  return {
    counts,
    output,
    changes,
    warnings,
    failure: hold && { reason: 'held', detail: holdDetail(hold, project, spider) },
  };
}
