import type { Checkpoint } from '../../dataset/checkpoint.js';
import type { PageOutcome, QueuedPage } from '../../dataset/page.js';
import type { PageTotals } from '../../dataset/page-totals.js';
import type { CrawlCounts } from '../../model/crawl-counts.js';
import type { CrawlOrder } from '../../model/crawl-messages.js';
import type { Settings } from '../../model/definition.js';
import { MAX_DEPTH_PAST_ITEMS, namesUnlikelyYear } from './traps.js';

const NONE = Number.POSITIVE_INFINITY;

/** Records what became of each page, keeps the counts, and knows how far the crawl may still go. */
export class PageRecorder {
  readonly #checkpoint: Checkpoint;
  readonly #settings: Settings;
  readonly #maxItems: number;
  readonly #incremental: boolean;
  readonly #thisYear = new Date().getFullYear();
  readonly #totals: PageTotals;

  constructor(checkpoint: Checkpoint, order: CrawlOrder, totals: PageTotals, incremental: boolean) {
    this.#checkpoint = checkpoint;
    this.#settings = order.definition.settings ?? {};
    this.#maxItems = Math.min(order.limit ?? NONE, this.#settings.CLOSESPIDER_ITEMCOUNT || NONE);
    this.#totals = totals;
    this.#incremental = incremental;
  }

  get counts(): CrawlCounts {
    const { answered, items, done, refused, failed, junk, blank } = this.#totals;
    return { pages: answered, items, succeeded: done + junk + blank, refused, failed, incremental: this.#incremental };
  }

  /** As in Scrapy, a redirect does not count toward CLOSESPIDER_PAGECOUNT. */
  get pagesLeft(): number {
    return (this.#settings.CLOSESPIDER_PAGECOUNT || NONE) - (this.#totals.answered - this.#totals.redirected);
  }

  /** The limit that ends the crawl, once one is reached. */
  get limitReached(): string | null {
    if (this.#totals.items >= this.#maxItems) return `the limit of ${this.#maxItems} items`;
    return this.pagesLeft <= 0 ? `the limit of ${this.#settings.CLOSESPIDER_PAGECOUNT} pages` : null;
  }

  /** Deeper pages are skipped as a crawler trap, such as an endless calendar. Not applied when DEPTH_LIMIT is set. */
  get trapDepth(): number {
    return this.#settings.DEPTH_LIMIT ? NONE : this.#totals.deepestItem + MAX_DEPTH_PAST_ITEMS;
  }

  isHarvested(identity: string): boolean {
    return this.#incremental && this.#checkpoint.isHarvested(identity);
  }

  noteItemDepth(url: string, depth: number): void {
    if (depth > this.#totals.deepestItem && !namesUnlikelyYear(url, this.#thisYear)) this.#totals.deepestItem = depth;
  }

  /** For pages that were read, and have been queued again. */
  reopen(count: number): void {
    this.#totals.done -= count;
  }

  record(page: QueuedPage, outcome: PageOutcome, items: readonly string[]): void {
    const totals = this.#totals;
    // A start page is read for its links even when its item is already stored or published.
    const isNew = items.length > 0 && page.items === 0 && (outcome.hasChanged || !this.isHarvested(page.identity));
    const kept = isNew ? items.slice(0, this.#maxItems - totals.items) : [];
    this.#checkpoint.record(page.id, outcome, kept);
    if (items.length > 0) this.noteItemDepth(page.url, page.depth);
    totals.items += kept.length;
    if (outcome.status !== undefined && page.status === null) totals.answered += 1;
    // A page that a redirect led back to had been counted as a redirect itself.
    if (page.redirects > 0 && page.status !== null) totals.redirected -= 1;
    if (outcome.result !== 'skipped' && page.source !== 'entry') totals[outcome.result] += 1;
  }
}
