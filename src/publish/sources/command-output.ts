import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beginCrawl } from '../../dataset/crawls.js';
import { heldCrawlIn } from '../../dataset/held.js';
import type { Dataset } from '../../dataset/open-dataset.js';
import { NO_COUNTS } from '../../model/crawl-counts.js';
import type { CrawlResult } from '../../model/crawl-messages.js';
import { COMMAND_HASH } from '../../model/crawl-profile.js';
import { checkAndMove } from '../check-and-move.js';
import { appendMissingItems, BadItemsError, tidyItems } from '../files/item-lines.js';
import { leftoversBeside, retireLeftover } from '../files/leftovers.js';
import { judgeCrawl } from '../judge-crawl.js';
import { ItemsProfiler } from '../profile/items-profiler.js';
import { pagesProfileFrom } from '../profile/pages-profile.js';
import type { OutputRequest } from '../request.js';

/** Takes the output of a command that succeeded through the checks. */
export async function publishOutput(dataset: Dataset, request: OutputRequest): Promise<CrawlResult> {
  const { folder, file, run, trial, incremental, loggedCounts } = request;
  const logged = { ...NO_COUNTS, ...loggedCounts, incremental };
  const profiler = new ItemsProfiler();
  const items = await tidyOutput(request, profiler).catch((error) => {
    if (error instanceof BadItemsError) return error;
    throw error;
  });
  if (items instanceof BadItemsError) {
    return { counts: logged, output: null, failure: { reason: 'output', detail: items.message } };
  }
  const counts = { ...logged, items };
  const pages = loggedCounts ? pagesProfileFrom(counts) : undefined;
  const profile = { counts, definitionHash: COMMAND_HASH, items: profiler.profile, pages };
  const held = trial ? null : heldCrawlIn(dataset, folder);
  if (items === 0 && (incremental ? !held : request.limits.minItems !== 0)) {
    rmSync(file);
    if (!incremental)
      return { counts, output: null, failure: { reason: 'empty', detail: 'it wrote no item to {output}' } };
    const { failure = null, warnings = [] } = trial ? {} : judgeCrawl(dataset, request, null, profile);
    return { counts, output: null, failure, warnings };
  }
  if (trial) {
    // Out of the way, so that no later crawl takes these items for leftovers.
    const output = join(folder, 'trial', 'items.jsonl');
    mkdirSync(dirname(output), { recursive: true });
    renameSync(file, output);
    return { counts, output, failure: null };
  }
  const crawl = beginCrawl(dataset, run, COMMAND_HASH, Date.now()).id;
  const carried = held?.hold.incremental ? await appendMissingItems(join(folder, held.output), file) : 0;
  return checkAndMove(dataset, request, { crawl, file, profile, carried });
}

/** Replaces the file with a clean copy that has the leftovers too, and counts its items. */
async function tidyOutput({ folder, file, trial }: OutputRequest, profiler: ItemsProfiler): Promise<number> {
  const found = statSync(file, { throwIfNoEntry: false });
  if (found && !found.isFile()) throw new BadItemsError(`${file} is not a file; write JSON lines to {output}`);
  mkdirSync(dirname(file), { recursive: true });
  if (!found) writeFileSync(file, '');
  const leftovers = trial ? [] : leftoversBeside(file);
  const items = await tidyItems(folder, file, leftovers, (item) => profiler.add(item));
  for (const leftover of leftovers) retireLeftover(leftover);
  return items;
}
