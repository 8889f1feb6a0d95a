// A spider's data on its way to a worker and back. It is checked and published here, never on the worker.
import { renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Assignment, Completion } from '../../../cluster/messages.js';
import type { JobFiles } from '../../../cluster/submitter/job-files.js';
import { crawlFolderOf, earlierResult, finishCrawl } from '../../../crawl/finish-crawl.js';
import { latestCrawl } from '../../../dataset/crawls.js';
import { withDataset } from '../../../dataset/open-dataset.js';
import { historyDigest, removeSnapshot, restoreSnapshot, saveSnapshot } from '../../../dataset/snapshot.js';
import type { AttemptResult } from '../../../fleet/launcher.js';
import type { CrawlOrder, CrawlReport } from '../../../model/crawl-messages.js';
import { publish } from '../../../publish/publish.js';
import { type OutputPlace, withCrawlResult } from './job-data.js';

const TRIAL_HISTORY = 'trial';

export function crawlJobFiles(assignment: Assignment, order: CrawlOrder, say: (line: string) => void): JobFiles {
  const folder = crawlFolderOf(order);
  const file = join(folder, 'unfinished', 'parcel.db');
  const trial = order.limit !== null;
  const job = { order, publish, say };

  async function prepare(): Promise<CrawlReport | null> {
    if (trial) rmSync(folder, { recursive: true, force: true });
    const earlier = await earlierResult(job);
    return earlier && { type: 'result', ...earlier };
  }

  async function pack(): Promise<boolean> {
    if (withDataset(folder, latestCrawl) === null) return false;
    await saveSnapshot(folder, file);
    return true;
  }

  async function finish({ end, counts: found }: Completion): Promise<AttemptResult> {
    if (!found || end.unchecked) return end;
    const result = withCrawlResult(end.result, await finishCrawl(job, found));
    return { ...end, result: result.outcome === 'failed' ? { ...result, exitCode: 1 } : result };
  }

  return {
    ...{ assignment, trial, file, prepare, pack, finish },
    history: () => (trial ? TRIAL_HISTORY : `crawl ${withDataset(folder, historyDigest)}`),
    unpack: () => restoreSnapshot(file, folder),
    tidy: () => removeSnapshot(file),
  };
}

/** What comes back takes the place of `{output}` here, and is published as a local command's would be. */
export function commandJobFiles(
  assignment: Assignment,
  place: OutputPlace,
  writesOutput: boolean,
  prepare: JobFiles['prepare'],
): JobFiles {
  const { folder, trial } = place;
  const file = join(dirname(place.file), 'parcel.jsonl');
  const history = (): string => (writesOutput ? `output ${withDataset(folder, historyDigest)}` : 'none');
  return {
    ...{ assignment, trial, file },
    history: () => (trial ? TRIAL_HISTORY : history()),
    prepare,
    pack: async () => false,
    unpack: async () => renameSync(file, place.file),
    finish: async ({ end }) => end,
    tidy: () => rmSync(file, { force: true }),
  };
}
