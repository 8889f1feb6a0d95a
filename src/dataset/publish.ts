// Publishing records its intent, moves files, then records that it is done. Every step after the first
// can be repeated, so `completePublishing` mends a kill at any point without losing or doubling a file.
import { closeSync, constants, copyFileSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { CrawlCounts } from '../model/crawl-counts.js';
import { type Dataset, openDataset } from './open-dataset.js';

export interface Publication {
  readonly crawl: number;
  /** A whole file of JSON lines inside the spider's folder. It is moved. */
  readonly draft: string;
  readonly counts: CrawlCounts;
}

interface Intent {
  readonly id: number;
  readonly draft: string;
  readonly output: string;
}

/** Where output waits until it is published. */
export function draftFile(folder: string): string {
  return join(folder, 'unfinished', 'items.jsonl.part');
}

/** Gives the draft its dated name and makes it `latest.jsonl`. Returns the dated path. */
export function publish(folder: string, { crawl, draft, counts }: Publication, now: Date = new Date()): string {
  return durably(folder, (dataset) => {
    flush(draft);
    flush(dirname(draft));
    const intent = { id: crawl, draft: relative(folder, draft), output: freeName(folder, now) };
    dataset
      .prepare(`UPDATE crawls SET state = 'publishing', draft = ?, output = ?, counts = ? WHERE id = ?`)
      .run(intent.draft, intent.output, JSON.stringify(counts), crawl);
    return carryOut(folder, dataset, intent);
  });
}

/** Finishes what a killed `publish` began. Call it before writing another draft. */
export function completePublishing(folder: string): void {
  durably(folder, (dataset) => {
    const intents = dataset.prepare<[], Intent>(`SELECT id, draft, output FROM crawls WHERE state = 'publishing'`);
    for (const intent of intents.all()) {
      if (existsSync(join(folder, intent.draft)) || existsSync(join(folder, intent.output))) {
        carryOut(folder, dataset, intent);
      } else {
        // Someone removed the draft. The items are still in the checkpoint.
        dataset
          .prepare(`UPDATE crawls SET state = 'crawling', draft = NULL, output = NULL WHERE id = ?`)
          .run(intent.id);
      }
    }
  });
}

function durably<Result>(folder: string, work: (dataset: Dataset) => Result): Result {
  const dataset = openDataset(folder);
  try {
    dataset.pragma('synchronous = FULL');
    return work(dataset);
  } finally {
    dataset.close();
  }
}

function carryOut(folder: string, dataset: Dataset, intent: Intent): string {
  const output = join(folder, intent.output);
  if (!existsSync(output)) {
    mkdirSync(dirname(output), { recursive: true });
    renameSync(join(folder, intent.draft), output);
  }
  flush(dirname(output));

  // A copy, so that neither editing one file nor pruning the other harms both.
  const copy = join(folder, '.latest.part');
  copyFileSync(output, copy, constants.COPYFILE_FICLONE);
  flush(copy);
  renameSync(copy, join(folder, 'latest.jsonl'));
  flush(folder);

  dataset.transaction(markPublished)(dataset, intent.id);
  return output;
}

function markPublished(dataset: Dataset, crawl: number): void {
  dataset.prepare(`UPDATE crawls SET state = 'published', draft = NULL WHERE id = ?`).run(crawl);
  const fruitful = 'FROM pages WHERE crawl = ? AND items > 0';
  dataset.prepare(`INSERT OR IGNORE INTO harvested SELECT identity ${fruitful}`).run(crawl);
  dataset
    .prepare(
      `INSERT OR IGNORE INTO harvested SELECT identity FROM pages WHERE id IN (SELECT redirected_from ${fruitful})`,
    )
    .run(crawl);
}

/** Named by local time. A second that is taken gives way to the next. */
function freeName(folder: string, now: Date): string {
  for (let time = now.getTime() - now.getTimezoneOffset() * 60_000; ; time += 1000) {
    const stamp = new Date(time).toISOString();
    const name = join(stamp.slice(0, 10), `crawl_${stamp.slice(11, 19).replaceAll(':', '')}.jsonl`);
    if (!existsSync(join(folder, name))) return name;
  }
}

function flush(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
