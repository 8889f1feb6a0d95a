import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Newest first. They are found by name, so those from before a crawl.db was deleted count too. */
export function publishedFiles(folder: string): string[] {
  const named = (parent: string, name: RegExp): string[] =>
    readdirSync(parent)
      .filter((entry) => name.test(entry))
      .map((entry) => join(parent, entry));
  return named(folder, /^\d{4}-\d\d-\d\d$/)
    .flatMap((day) => named(day, /^crawl_\d{6}\.jsonl$/))
    .sort()
    .reverse();
}

/** In milliseconds, by its name, which is in local time. It is the end of that second, so that `--since` misses nothing. */
export function publishedAt(file: string): number {
  return Date.parse(file.replace(/^.*(.{10})\/crawl_(\d\d)(\d\d)(\d\d)\.jsonl$/s, '$1T$2:$3:$4.999'));
}
