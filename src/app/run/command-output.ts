// The file that an external command writes its items to: made ready before the job, and published after it.
import { createReadStream, existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { beginCrawl, type Crawl, crawlPublishedBy } from '../../dataset/crawls.js';
import { type Dataset, openDataset } from '../../dataset/open-dataset.js';
import { completePublishing, publish } from '../../dataset/publish.js';
import type { FleetJob } from '../../fleet/launcher.js';
import type { CrawlReport } from '../../model/crawl-messages.js';
import type { JobResult } from '../../model/jobs.js';
import { UserError } from '../../model/user-error.js';

export interface OutputPlace {
  /** The spider's data folder. */
  readonly folder: string;
  readonly file: string;
  readonly run: string;
  readonly trial: boolean;
}

function withDataset<Result>(folder: string, work: (dataset: Dataset) => Result): Result {
  const dataset = openDataset(folder);
  try {
    return work(dataset);
  } finally {
    dataset.close();
  }
}

/** Returns the result instead if this run has published the spider already, and only failed to record it. */
export function prepareOutput({ folder, file, run }: OutputPlace): CrawlReport | null {
  completePublishing(folder);
  const done: Crawl | null = withDataset(folder, (dataset) => crawlPublishedBy(dataset, run));
  if (done?.counts && done.output) {
    return { type: 'result', counts: done.counts, output: join(folder, done.output), failure: null };
  }
  mkdirSync(dirname(file), { recursive: true });
  // `scrapy crawl -o` appends, so what an interrupted attempt left would be doubled.
  if (existsSync(file)) renameSync(file, join(dirname(file), 'previous-output.jsonl'));
  return null;
}

export async function publishOutput(place: OutputPlace, job: FleetJob, result: JobResult): Promise<JobResult> {
  const { folder, file, run, trial } = place;
  const items = existsSync(file) ? await countItems(file) : 0;
  if (items === 0 && job.incremental) return { ...result, items };
  if (items === 0)
    return { ...result, items, outcome: 'failed', reason: 'empty', detail: 'it wrote no item to {output}' };
  if (trial) return { ...result, items, output: file };
  const pages = result.pages ?? 0;
  const counts = { pages, items, succeeded: pages, refused: 0, failed: 0, incremental: job.incremental };
  const crawl = withDataset(folder, (dataset) => beginCrawl(dataset, run, 'command', Date.now()));
  return { ...result, items, output: publish(folder, { crawl: crawl.id, draft: file, counts }) };
}

async function countItems(file: string): Promise<number> {
  let items = 0;
  let lineNumber = 0;
  for await (const line of createInterface({ input: createReadStream(file), crlfDelay: Number.POSITIVE_INFINITY })) {
    lineNumber += 1;
    if (line.trim() === '') continue;
    if (!isJsonObject(line)) throw new UserError(`${file}:${lineNumber} is not a JSON object; write one item a line`);
    items += 1;
  }
  return items;
}

function isJsonObject(line: string): boolean {
  try {
    return JSON.parse(line)?.constructor === Object;
  } catch {
    return false;
  }
}
