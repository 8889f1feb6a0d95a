import { Option } from 'commander';
import { parseCrawlChoice } from '../app/inspect/crawl-choice.js';

/** `--crawl`, which every command that looks into a crawl takes. */
export function crawlOption(byDefault = 'latest'): Option {
  const description = `latest, published, trial, or a number from crawlctl stats (default: ${byDefault})`;
  return new Option('--crawl <which>', description).argParser(parseCrawlChoice);
}
