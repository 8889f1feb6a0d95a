// Publishing records its intent, moves files, then records that it is done. Every step after the first
// can be repeated, so `completeMoves` mends a kill at any point without losing or doubling a file.
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { markMoved } from '../../dataset/mark-published.js';
import type { Dataset } from '../../dataset/open-dataset.js';
import { UserError } from '../../errors/user-error.js';
import type { CrawlChanges, CrawlCounts } from '../../model/crawl-counts.js';
import type { Hold } from '../../model/held-crawl.js';
import { counted, localIsoTime } from '../../text/wording.js';
import { countLines } from './count-lines.js';
import { flush } from './flush.js';
import { replaceLatest } from './latest-file.js';

export interface Draft {
  readonly crawl: number;
  /** A whole file of JSON lines inside the spider's folder. */
  readonly file: string;
  readonly counts: CrawlCounts;
  readonly changes: CrawlChanges | null;
  /** With one, the file goes where no reader of published files looks. */
  readonly hold: Hold | null;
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

/** Reads the draft back, then gives it its dated name and copies it to latest.jsonl, or holds it. Returns its new path. */
export async function moveDraft(
  dataset: Dataset,
  folder: string,
  draft: Draft,
  now: Date = new Date(),
): Promise<string> {
  const { crawl, file, counts, changes, hold } = draft;
  await flush(file);
  await flush(dirname(file));
  const lines = await countLines(file);
  if (lines !== counts.items) {
    const figures = `${counted(lines, 'line')} for the ${counted(counts.items, 'item')} that the crawl counted`;
    throw new UserError(`${file} has ${figures}, so nothing was published; run the spider again with --fresh`);
  }
  const intent: Intent = {
    id: crawl,
    state: hold ? 'holding' : 'publishing',
    draft: relative(folder, file),
    output: hold ? join('held', `crawl-${crawl}.jsonl`) : freeName(folder, now),
  };
  const facts = [counts, changes, hold].map((fact) => (fact ? JSON.stringify(fact) : null));
  // A crawl that is accepted keeps its hold and the time at which it finished.
  const sql = `UPDATE crawls SET state = ?, draft = ?, output = ?, counts = ?, changes = ?, hold = coalesce(?, hold),
    finished_at = coalesce(finished_at, ?) WHERE id = ?`;
  dataset.prepare(sql).run(intent.state, intent.draft, intent.output, ...facts, Date.now(), crawl);
  return carryOut(dataset, folder, intent);
}

/** Finishes what a killed `moveDraft` began, and removes the half-written files that a kill leaves. */
export async function completeMoves(dataset: Dataset, folder: string): Promise<void> {
  const sql = `SELECT id, state, draft, output FROM crawls WHERE state IN ('publishing', 'holding') ORDER BY id`;
  for (const intent of dataset.prepare<[], Intent>(sql).all()) {
    if (existsSync(join(folder, intent.draft)) || existsSync(join(folder, intent.output))) {
      await carryOut(dataset, folder, intent);
    } else {
      // Someone removed the draft. The items are still in the checkpoint.
      const undo = `UPDATE crawls SET state = 'crawling', draft = NULL, output = NULL, hold = NULL, finished_at = NULL`;
      dataset.prepare(`${undo} WHERE id = ?`).run(intent.id);
    }
  }
  const copies = (await readdir(folder)).filter((name) => /^\.latest[.-]/.test(name)).map((name) => join(folder, name));
  for (const file of [draftFile(folder), ...copies]) await rm(file, { force: true });
}

async function carryOut(dataset: Dataset, folder: string, intent: Intent): Promise<string> {
  const output = join(folder, intent.output);
  const isHeld = intent.state === 'holding';
  // A held file's name is free again once crawl.db has been deleted, so there the draft wins.
  if (isHeld ? existsSync(join(folder, intent.draft)) : !existsSync(output)) {
    await mkdir(dirname(output), { recursive: true });
    await rename(join(folder, intent.draft), output);
  }
  await flush(dirname(output));
  await flush(folder);
  if (!isHeld) await replaceLatest(folder, output);

  const superseded = dataset.prepare<[], string>(`SELECT output FROM crawls WHERE state = 'held'`).pluck();
  for (const file of superseded.all()) if (file !== intent.output) await rm(join(folder, file), { force: true });
  dataset.transaction(markMoved).immediate(dataset, intent.id, isHeld ? 'held' : 'published');
  return output;
}

/** Named by local time. A second that is taken gives way to the next. */
function freeName(folder: string, now: Date): string {
  for (let time = now.getTime(); ; time += 1000) {
    const stamp = localIsoTime(time);
    const name = join(stamp.slice(0, 10), `crawl_${stamp.slice(11).replaceAll(':', '')}.jsonl`);
    if (!existsSync(join(folder, name))) return name;
  }
}
