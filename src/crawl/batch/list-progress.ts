import type { CrawlCounts } from '../../model/crawl-counts.js';
import { type ListResult, type ListTally, settledIn, storedIn } from '../../model/page-lists.js';
import { formatDuration } from '../../text/duration.js';
import { grouped } from '../../text/wording.js';

const LINE_EVERY = 50;

/** Counts a list's entries, where the crawler counts requests. */
export class ListProgress {
  readonly tally: ListTally;
  readonly #say: (line: string) => void;
  readonly #began = performance.now();
  readonly #settledBefore: number;

  constructor(tally: ListTally, say: (line: string) => void) {
    this.tally = tally;
    this.#say = say;
    this.#settledBefore = settledIn(tally);
  }

  get counts(): CrawlCounts {
    const { tally } = this;
    const [pages, items] = [settledIn(tally), storedIn(tally)];
    return { pages, items, succeeded: pages - tally.failed, refused: 0, failed: tally.failed, incremental: false };
  }

  count(result: ListResult): void {
    const { tally } = this;
    tally[result] += 1;
    const settled = settledIn(tally);
    if (settled % LINE_EVERY !== 0) return;
    const rate = ((settled - this.#settledBefore) * 1000) / (performance.now() - this.#began);
    const left = formatDuration(Math.ceil(Math.max(0, tally.total - settled) / rate));
    const counts = `${grouped(storedIn(tally))} stored, ${grouped(tally.failed)} failed`;
    this.#say(`${grouped(settled)}/${grouped(tally.total)} URLs, ${counts}, ${rate.toFixed(1)} URLs/s, ${left} left`);
  }
}
