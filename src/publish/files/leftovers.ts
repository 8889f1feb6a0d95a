// What an interrupted attempt left at {output}. `scrapy crawl -o` appends, so left in place it would be doubled.
import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';

const PREVIOUS_OUTPUT = 'previous-output.jsonl';
const LEFTOVER = /^leftover-\d+\.jsonl$/;

/** Before an attempt. An incremental command may never give those items again, so they wait for its next output. */
export function clearOutput(file: string, keepsItems: boolean): void {
  mkdirSync(dirname(file), { recursive: true });
  const aside = keepsItems ? `leftover-${Date.now()}.jsonl` : PREVIOUS_OUTPUT;
  if (existsSync(file)) renameSync(file, join(dirname(file), aside));
}

/** Oldest first. */
export function leftoversBeside(file: string): string[] {
  const names = readdirSync(dirname(file)).filter((name) => LEFTOVER.test(name));
  return names.sort().map((name) => join(dirname(file), name));
}

export function retireLeftover(leftover: string): void {
  renameSync(leftover, join(dirname(leftover), PREVIOUS_OUTPUT));
}
