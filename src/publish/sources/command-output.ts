import { constants, copyFileSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beginCrawl } from '../../dataset/crawls.js';
import { heldCrawlIn } from '../../dataset/held.js';
import type { Dataset } from '../../dataset/open-dataset.js';
import { NO_COUNTS } from '../../model/crawl-counts.js';
import type { CrawlFailure, CrawlResult } from '../../model/crawl-messages.js';
import { COMMAND_HASH, type CrawlProfile } from '../../model/crawl-profile.js';
import { checkAndMove } from '../check-and-move.js';
import { failureWithoutRecord, faultOfEmpty, profileOfLog } from '../commands/command-profile.js';
import { type Gathered, gatherOutput } from '../commands/gather-output.js';
import { appendMissingItems, BadItemsError } from '../files/item-lines.js';
import { asideName, clearOutput, retire, saveEarlierLog } from '../files/leftovers.js';
import { judgeCrawl } from '../judge-crawl.js';
import { pagesProfileFrom } from '../profile/pages-profile.js';
import type { OutputRequest } from '../request.js';

const NO_OUTPUT: CrawlFailure = { reason: 'empty', detail: 'it wrote no item to {output}' };

/** Takes the output of a command that succeeded through the checks. */
export async function publishOutput(dataset: Dataset, request: OutputRequest): Promise<CrawlResult> {
  const { file, trial, incremental, loggedCounts } = request;
  const gathered = await gatherOutput(request).catch((error) => {
    if (error instanceof BadItemsError) return error;
    throw error;
  });
  if (gathered instanceof BadItemsError) {
    const counts = { ...NO_COUNTS, ...loggedCounts, incremental };
    return { counts, output: null, failure: { reason: 'output', detail: gathered.message } };
  }
  // Requests still wait in the JOBDIR, so the next attempt gives only the rest.
  const { logged } = gathered;
  const isOpen = !incremental && logged?.hasJobdir && (logged.finishReason ?? 'finished') !== 'finished';
  if (!trial) saveEarlierLog(file, isOpen ? logged : null);
  if (isOpen && !trial) copyFileSync(file, asideName(file, 'part'));
  const result = await judgeOutput(dataset, request, gathered);
  if (!result.failure || result.output !== null) return result;
  if (incremental && !trial) clearOutput(file, true);
  else retire([file]);
  return result;
}

async function judgeOutput(dataset: Dataset, request: OutputRequest, gathered: Gathered): Promise<CrawlResult> {
  const { folder, file, run, trial, incremental } = request;
  const profile = profileOf(request, gathered);
  const { counts } = profile;
  const fault = faultOf(request, gathered, profile);
  const failure = fault || trial ? failureWithoutRecord(dataset, request, profile, fault) : null;
  if (failure) return { counts, output: null, failure };
  const held = trial ? null : heldCrawlIn(dataset, folder);
  if (counts.items === 0 && incremental && !held) {
    const { failure = null, warnings = [] } = trial ? {} : judgeCrawl(dataset, request, null, profile);
    if (!failure) rmSync(file);
    return { counts, output: null, failure, warnings };
  }
  if (trial) {
    // Out of the way, so that no later crawl takes these items for leftovers.
    const output = join(folder, 'trial', 'items.jsonl');
    mkdirSync(dirname(output), { recursive: true });
    const kept = request.keptAs ? join(folder, 'trials', request.keptAs) : output;
    mkdirSync(dirname(kept), { recursive: true });
    if (kept !== output) copyFileSync(file, kept, constants.COPYFILE_FICLONE);
    renameSync(file, output);
    return { counts, output: kept, failure: null };
  }
  const crawl = beginCrawl(dataset, run, COMMAND_HASH, Date.now()).id;
  const carried = held?.hold.incremental ? await appendMissingItems(join(folder, held.output), file) : 0;
  return checkAndMove(dataset, request, { crawl, file, profile, carried });
}

function profileOf({ incremental, loggedCounts }: OutputRequest, { items, logged, gap }: Gathered): CrawlProfile {
  if (logged) return { ...profileOfLog(logged, items.count, incremental), items, gap };
  const counts = { ...NO_COUNTS, ...loggedCounts, incremental, items: items.count };
  return { counts, definitionHash: COMMAND_HASH, items, pages: loggedCounts ? pagesProfileFrom(counts) : undefined };
}

function faultOf(
  { incremental, limits }: OutputRequest,
  gathered: Gathered,
  profile: CrawlProfile,
): CrawlFailure | null {
  const { logged, written } = gathered;
  // Leftovers say nothing of how tonight went, and without statistics nor do a few dead links.
  if (incremental && !logged?.counts) return null;
  const counts = incremental ? { ...profile.counts, items: written } : profile.counts;
  const fault = faultOfEmpty(counts, logged, limits.minItems === 0);
  const isUnexplained = fault?.reason === 'empty' && !logged?.counts && !logged?.hasJobdir;
  return isUnexplained ? NO_OUTPUT : fault;
}
