// Publishing records its intent, moves files, then records that it is done. Every step after the first
// can be repeated, so `completePublishing` mends a kill at any point without losing or doubling a file.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Dataset, withDataset } from '../../dataset/open-dataset.js';
import { HARVESTED_REASON } from '../../dataset/page.js';
import { dropUnusedReadings } from '../../dataset/stored-readings.js';
import type { CrawlChanges, CrawlCounts } from '../../model/crawl-counts.js';
import type { Hold } from '../../model/held-crawl.js';
import { localIsoTime } from '../../text/wording.js';
import { flush } from './flush.js';
import { replaceLatest } from './latest-file.js';

export interface Publication {
  readonly crawl: number;
  /** A whole file of JSON lines inside the spider's folder. It is moved. */
  readonly draft: string;
  /** Of the draft, from `withCopyAhead`. */
  readonly copy?: string | undefined;
  readonly counts: CrawlCounts;
  readonly changes?: CrawlChanges | null;
}

interface Intent {
  readonly id: number;
  readonly state: 'publishing' | 'holding';
  readonly draft: string;
  readonly output: string;
}

/** Where output waits until it is published. */
export function draftFile(folder: string): string {
  return join(folder, 'unfinished', 'items.jsonl.part');
}

/** Gives the draft its dated name and makes it `latest.jsonl`, without any check. Returns the dated path. */
export function publish(folder: string, publication: Publication, now: Date = new Date()): string {
  return move(folder, publication, { state: 'publishing', output: freeName(folder, now) }, null);
}

/** Keeps the draft where no reader of published files looks. Returns its new path. */
export function setAside(folder: string, publication: Publication, hold: Hold): string {
  return move(
    folder,
    publication,
    { state: 'holding', output: join('held', `crawl-${publication.crawl}.jsonl`) },
    hold,
  );
}

function move(
  folder: string,
  publication: Publication,
  goal: Pick<Intent, 'state' | 'output'>,
  hold: Hold | null,
): string {
  const { crawl, draft, counts, changes } = publication;
  return durably(folder, (dataset) => {
    flush(draft);
    flush(dirname(draft));
    const intent = { id: crawl, draft: relative(folder, draft), ...goal };
    const facts = [counts, changes, hold].map((fact) => (fact ? JSON.stringify(fact) : null));
    // A crawl that is accepted keeps its hold and the time at which it finished.
    const sql = `UPDATE crawls SET state = ?, draft = ?, output = ?, counts = ?, changes = ?, hold = coalesce(?, hold),
      finished_at = coalesce(finished_at, ?) WHERE id = ?`;
    dataset.prepare(sql).run(intent.state, intent.draft, intent.output, ...facts, Date.now(), crawl);
    return carryOut(folder, dataset, intent, publication.copy);
  });
}

/** Finishes what a killed `publish` or `setAside` began. Call it before writing another draft. */
export function completePublishing(folder: string): void {
  durably(folder, (dataset) => {
    const sql = `SELECT id, state, draft, output FROM crawls WHERE state IN ('publishing', 'holding') ORDER BY id`;
    for (const intent of dataset.prepare<[], Intent>(sql).all()) {
      if (existsSync(join(folder, intent.draft)) || existsSync(join(folder, intent.output))) {
        carryOut(folder, dataset, intent);
      } else {
        // Someone removed the draft. The items are still in the checkpoint.
        const undo = `UPDATE crawls SET state = 'crawling', draft = NULL, output = NULL, hold = NULL, finished_at = NULL`;
        dataset.prepare(`${undo} WHERE id = ?`).run(intent.id);
      }
    }
  });
}

function durably<Result>(folder: string, work: (dataset: Dataset) => Result): Result {
  return withDataset(folder, (dataset) => {
    dataset.pragma('synchronous = FULL');
    return work(dataset);
  });
}

function carryOut(folder: string, dataset: Dataset, intent: Intent, copy?: string): string {
  const output = join(folder, intent.output);
  // A held file's name is free again once crawl.db has been deleted, so there the draft wins.
  if (intent.state === 'holding' ? existsSync(join(folder, intent.draft)) : !existsSync(output)) {
    mkdirSync(dirname(output), { recursive: true });
    renameSync(join(folder, intent.draft), output);
  }
  flush(dirname(output));

  if (intent.state === 'publishing') replaceLatest(folder, output, copy);
  flush(folder);

  const superseded = dataset.prepare<[], string>(`SELECT output FROM crawls WHERE state = 'held'`).pluck();
  for (const file of superseded.all()) if (file !== intent.output) rmSync(join(folder, file), { force: true });
  dataset.transaction(markDone).immediate(dataset, intent);
  return output;
}

function markDone(dataset: Dataset, { id, state }: Intent): void {
  dataset.exec(`UPDATE crawls SET state = 'superseded', output = NULL WHERE state = 'held'`);
  const done = state === 'holding' ? 'held' : 'published';
  dataset.prepare('UPDATE crawls SET state = ?, draft = NULL WHERE id = ?').run(done, id);
  if (done === 'held') return;
  markHarvested(dataset, id);
  withdrawFromCheckpoint(dataset, id);
  dropUnusedReadings(dataset, id);
}

function markHarvested(dataset: Dataset, crawl: number): void {
  const fruitful = 'FROM pages WHERE crawl = ? AND items > 0';
  dataset.prepare(`INSERT OR IGNORE INTO harvested SELECT identity ${fruitful}`).run(crawl);
  dataset
    .prepare(
      `INSERT OR IGNORE INTO harvested SELECT identity FROM pages WHERE id IN (SELECT redirected_from ${fruitful})`,
    )
    .run(crawl);
}

/** An incremental crawl that began while this one was held has fetched the same pages, and must not publish them too. */
function withdrawFromCheckpoint(dataset: Dataset, accepted: number): void {
  const doubled = `SELECT now.crawl, now.id FROM crawls AS own, crawls AS later, pages AS now, pages AS old
    WHERE own.id = :accepted AND own.hold ->> 'incremental' AND later.id > own.id AND later.state = 'crawling'
    AND now.crawl = later.id AND old.crawl = own.id AND old.identity = now.identity AND old.items > 0 AND now.items > 0`;
  dataset.prepare(`DELETE FROM items WHERE (crawl, page) IN (${doubled})`).run({ accepted });
  dataset
    .prepare(
      `UPDATE pages SET items = 0, result = 'skipped', reason = :reason WHERE id IN (SELECT id FROM (${doubled}))`,
    )
    .run({ accepted, reason: HARVESTED_REASON });
}

/** Named by local time. A second that is taken gives way to the next. */
function freeName(folder: string, now: Date): string {
  for (let time = now.getTime(); ; time += 1000) {
    const stamp = localIsoTime(time);
    const name = join(stamp.slice(0, 10), `crawl_${stamp.slice(11).replaceAll(':', '')}.jsonl`);
    if (!existsSync(join(folder, name))) return name;
  }
}
