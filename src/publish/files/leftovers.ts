// What an unfinished attempt left beside {output}. `scrapy crawl -o` appends, so left in place it would be doubled.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { LoggedCrawl } from '../../model/logged-crawl.js';

const PREVIOUS_OUTPUT = 'previous-output.jsonl';
const EARLIER_LOG = 'earlier-log.json';

/**
 * An incremental command may never give a `leftover`'s items again, so they join its next output.
 * A `part` joins it only if that attempt turns out to continue the same crawl.
 */
export type Aside = 'leftover' | 'part';

export function asideName(file: string, kind: Aside): string {
  return join(dirname(file), `${kind}-${Date.now()}.jsonl`);
}

/** Before an attempt. */
export function clearOutput(file: string, keepsItems: boolean): void {
  mkdirSync(dirname(file), { recursive: true });
  if (existsSync(file)) renameSync(file, asideName(file, keepsItems ? 'leftover' : 'part'));
}

/** Oldest first. */
export function filesBeside(file: string, kind: Aside): string[] {
  const pattern = new RegExp(`^${kind}-\\d+\\.jsonl$`);
  const names = readdirSync(dirname(file)).filter((name) => pattern.test(name));
  return names.sort().map((name) => join(dirname(file), name));
}

export function retire(files: readonly string[]): void {
  for (const file of files) renameSync(file, join(dirname(file), PREVIOUS_OUTPUT));
}

/** What Scrapy logged in the earlier attempts at a crawl that has a JOBDIR. */
export function earlierLogBeside(file: string): LoggedCrawl | null {
  const saved = join(dirname(file), EARLIER_LOG);
  return existsSync(saved) ? JSON.parse(readFileSync(saved, 'utf8')) : null;
}

export function saveEarlierLog(file: string, logged: LoggedCrawl | null): void {
  const saved = join(dirname(file), EARLIER_LOG);
  if (!logged) return void rmSync(saved, { force: true });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${saved}.part`, JSON.stringify({ ...logged, items: undefined }), { flush: true });
  renameSync(`${saved}.part`, saved);
}
