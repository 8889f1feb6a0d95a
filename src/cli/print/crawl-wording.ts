import type { CrawlSummary, CrawlView, UrlTotals } from '../../model/crawl-views.js';
import { readableUrl } from '../../text/readable-url.js';
import { localTime, shortened } from '../../text/wording.js';
import { table } from './table.js';

const SHOWN_REASONS = 15;

export function crawlState({ state, trial }: CrawlSummary): string {
  return trial && state !== 'trial' ? `trial, ${state}` : state;
}

/** `crawl 4 of 2026-03-04 02:15 (held)`. */
export function crawlName({ id, state, trial, startedAt }: CrawlSummary): string {
  const time = localTime(startedAt);
  if (state === 'unpublished') return `the command's unpublished output of ${time}`;
  const stateWord = state === 'unfinished' ? 'running or interrupted' : state;
  return `${trial ? 'the trial' : `crawl ${id}`} of ${time}${state === 'trial' ? '' : ` (${stateWord})`}`;
}

export function crawlHeading({ project, spider, crawl }: CrawlView): string[] {
  return [`${project}/${spider}: ${crawlName(crawl)}`, ...(crawl.failure === null ? [] : [crawl.failure]), ''];
}

export function reasonTable({ reasons }: UrlTotals): string[] {
  const rows = reasons
    .slice(0, SHOWN_REASONS)
    .map(({ count, result, status, reason }) => [count, result, status, shortened(readableUrl(reason ?? ''), 120)]);
  const rest = reasons.length > SHOWN_REASONS ? ['Rarer reasons are listed by --json.'] : [];
  return [...table(['URLS', 'RESULT', 'STATUS', 'REASON'], rows), ...rest];
}

/** An item as indented JSON, with long texts cut for the screen. */
export function itemLines(item: unknown): string[] {
  const cut = (_key: string, value: unknown): unknown => (typeof value === 'string' ? shortened(value, 300) : value);
  return JSON.stringify(item, cut, 2).split('\n');
}
