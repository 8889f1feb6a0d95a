import type { PageOutcome } from '../dataset/page.js';
import type { CrawlChanges, CrawlCounts } from '../model/crawl-counts.js';
import type { SupervisorLink } from './supervisor-link.js';

const MAX_LINES = 50;
const FIRST_PROGRESS_MS = 10_000;
const MAX_PROGRESS_GAP_MS = 300_000;

/** Ungrouped, like the other figures of these lines. */
function plainCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function describeCounts({ pages, items, refused, failed }: CrawlCounts): string {
  const losses = [failed > 0 && `${failed} failed`, refused > 0 && `${refused} refused`].filter(Boolean);
  return [plainCount(pages, 'page'), plainCount(items, 'item'), ...losses].join(', ');
}

export function describeChanges(changes: CrawlChanges): string {
  const { notRead } = changes;
  const kinds = (['new', 'changed', 'unchanged', 'gone'] as const)
    .filter((kind) => notRead === undefined || kind === 'new' || changes[kind] > 0)
    .map((kind) => `${changes[kind]} ${kind}`);
  return [...kinds, ...(notRead === undefined ? [] : [`${notRead} not read`])].join(', ');
}

/** Tells people how a crawl goes, in few enough lines for a fleet's log. */
export class CrawlLog {
  readonly #output: Pick<SupervisorLink, 'say' | 'warn'>;
  #problems = 0;
  #notices = 0;
  #gapMs = FIRST_PROGRESS_MS;
  #lastProgress: { readonly at: number; readonly pages: number };

  constructor(output: Pick<SupervisorLink, 'say' | 'warn'>, pages: number, now: number) {
    this.#output = output;
    this.#lastProgress = { at: now, pages };
  }

  notice(line: string): void {
    this.#notices += 1;
    if (this.#notices <= MAX_LINES) this.#output.say(line);
  }

  page(url: string, { result, reason }: PageOutcome): void {
    if (reason === undefined || result === 'redirected' || result === 'skipped') return;
    this.#problems += 1;
    if (this.#problems <= MAX_LINES) this.#output.say(`${result === 'done' ? 'warning' : result} ${url}: ${reason}`);
    if (this.#problems === MAX_LINES + 1) this.#output.say('further failed pages are recorded, but not printed');
  }

  /** Ever more rarely, so that a night's crawl fills a page or two. */
  progress(counts: CrawlCounts, queued: number, now: number): void {
    const { at, pages } = this.#lastProgress;
    if (now - at < this.#gapMs) return;
    const rate = ((counts.pages - pages) / (now - at)) * 1000;
    this.#output.say(`${describeCounts(counts)}, ${queued} queued, ${rate.toFixed(1)} pages/s`);
    this.#lastProgress = { at: now, pages: counts.pages };
    this.#gapMs = Math.min(this.#gapMs * 2, MAX_PROGRESS_GAP_MS);
  }
}
