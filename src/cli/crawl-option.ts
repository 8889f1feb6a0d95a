import { InvalidArgumentError, Option } from 'commander';
import { parseCrawlChoice } from '../model/crawl-choice.js';

/** `--crawl`, which every command that looks into a crawl takes. */
export function crawlOption(byDefault = 'latest'): Option {
  const description = `latest, published, trial, or a number from crawlctl stats (default: ${byDefault})`;
  return new Option('--crawl <which>', description).argParser(parseCrawlChoice);
}

export function wholeNumber(typed: string): number {
  if (!/^\d{1,9}$/.test(typed.trim())) throw new InvalidArgumentError('Give a whole number');
  return Number(typed);
}

export function commaList(typed: string): string[] {
  const entries = typed.split(',').flatMap((entry) => entry.trim() || []);
  if (entries.length === 0) throw new InvalidArgumentError('Give one or more, with commas between them');
  return [...new Set(entries)];
}
