// The file that an external command writes its items to: made ready before the job, and delivered after it.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beginCrawl, crawlPublishedBy } from '../../../dataset/crawls.js';
import { heldCrawlIn } from '../../../dataset/held.js';
import { withDataset } from '../../../dataset/open-dataset.js';
import { UserError } from '../../../errors/user-error.js';
import type { AttemptResult } from '../../../fleet/launcher.js';
import type { CrawlReport } from '../../../model/crawl-messages.js';
import type { SafetyChecks } from '../../../model/definition.js';
import type { JobResult } from '../../../model/jobs.js';
import { holdDetail } from '../../../publish/checks/safety-checks.js';
import { appendMissingItems, copyItems } from '../../../publish/files/item-lines.js';
import { completePublishing, draftFile } from '../../../publish/files/move-draft.js';
import { deliverCrawl } from '../../../publish/publish-crawl.js';

const PREVIOUS_OUTPUT = 'previous-output.jsonl';
const LEFTOVER = /^leftover-\d+\.jsonl$/;

export interface OutputPlace {
  readonly project: string;
  /** The spider's data folder. */
  readonly folder: string;
  readonly file: string;
  readonly run: string;
  readonly trial: boolean;
  readonly incremental: boolean;
}

/** Returns the result instead if this run has published the spider already, and only failed to record it. */
export function prepareOutput({ folder, file, run, incremental }: OutputPlace): CrawlReport | null {
  completePublishing(folder);
  const done = withDataset(folder, (dataset) => crawlPublishedBy(dataset, run));
  if (done?.counts && done.output) {
    return { type: 'result', counts: done.counts, output: join(folder, done.output), failure: null };
  }
  mkdirSync(dirname(file), { recursive: true });
  // `scrapy crawl -o` appends, so what an interrupted attempt left would be doubled. An incremental command
  // may never give those items again, so they wait for its next delivery.
  const aside = incremental ? `leftover-${Date.now()}.jsonl` : PREVIOUS_OUTPUT;
  if (existsSync(file)) renameSync(file, join(dirname(file), aside));
  return null;
}

/** Takes the output of a command that succeeded through the safety checks. Throws a UserError if it is not JSON lines. */
export async function deliverOutput(place: OutputPlace, end: AttemptResult, checks: SafetyChecks): Promise<JobResult> {
  const { project, folder, file, run, trial } = place;
  const { result, loggedCounts } = end;
  const incremental = place.incremental || loggedCounts?.incremental === true;
  const items = await tidyOutput(place);
  if (items === 0 && (trial || !incremental || !withDataset(folder, (dataset) => heldCrawlIn(dataset, folder)))) {
    rmSync(file);
    if (incremental) return { ...result, items };
    return { ...result, items, outcome: 'failed', reason: 'empty', detail: 'it wrote no item to {output}' };
  }
  if (trial) {
    // Out of the way, so that no later crawl takes these items for leftovers.
    const output = join(folder, 'trial', 'items.jsonl');
    mkdirSync(dirname(output), { recursive: true });
    renameSync(file, output);
    return { ...result, items, output };
  }

  const pages = result.pages ?? 0;
  const found = { pages, succeeded: pages, refused: 0, failed: 0, ...loggedCounts, items, incremental };
  const crawl = withDataset(folder, (dataset) => beginCrawl(dataset, run, 'command', Date.now())).id;
  const { output, counts, hold } = await deliverCrawl(folder, {
    crawl,
    counts: found,
    checks,
    incremental,
    draft: file,
  });
  const delivered = { ...result, items: counts.items, output };
  return hold
    ? { ...delivered, outcome: 'failed', reason: 'held', detail: holdDetail(hold, project, result.spider) }
    : delivered;
}

/** Replaces the file with a clean copy that has the leftovers too, and counts its items. A faulty file stays as it is. */
async function tidyOutput({ folder, file, trial }: OutputPlace): Promise<number> {
  const found = statSync(file, { throwIfNoEntry: false });
  if (found && !found.isFile()) throw new UserError(`${file} is not a file; write JSON lines to {output}`);
  mkdirSync(dirname(file), { recursive: true });
  if (!found) writeFileSync(file, '');
  const names = trial ? [] : readdirSync(dirname(file)).filter((name) => LEFTOVER.test(name));
  const leftovers = names.sort().map((name) => join(dirname(file), name));
  const copy = draftFile(folder);
  try {
    let items = await copyItems(file, copy);
    for (const leftover of leftovers) items += await appendMissingItems(leftover, copy);
    renameSync(copy, file);
    for (const leftover of leftovers) renameSync(leftover, join(dirname(file), PREVIOUS_OUTPUT));
    return items;
  } finally {
    rmSync(copy, { force: true });
  }
}
