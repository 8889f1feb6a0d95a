/** What a crawl has done so far. Requests for robots.txt are not pages. */
export interface CrawlCounts {
  /** Pages that were answered, whatever the status. A job whose count stands still has stalled. */
  readonly pages: number;
  readonly items: number;
  /** Pages that were read: 2xx and 304. */
  readonly succeeded: number;
  /** Pages refused to us: 401, 403, 429, a challenge that stayed, or a start URL that robots.txt forbids. */
  readonly refused: number;
  /** Pages that failed for good in any other way, with or without an answer. */
  readonly failed: number;
  /** Pages that gave an item before are skipped, so no new item is healthy. */
  readonly incremental: boolean;
}

export const NO_COUNTS: CrawlCounts = { pages: 0, items: 0, succeeded: 0, refused: 0, failed: 0, incremental: false };

/** Pages that give items, against those of the last published crawl. */
export interface CrawlChanges {
  readonly new: number;
  readonly changed: number;
  readonly unchanged: number;
  readonly gone: number;
  /** Only for an incremental crawl: the pages that it skipped, because an earlier one has their items. */
  readonly notRead?: number | undefined;
}

export interface CrawlFault {
  readonly reason: 'unreachable' | 'blocked' | 'empty';
  readonly detail: string;
}

/** A few dead links on a night with nothing new do not make an incremental crawl broken. */
const TOLERATED_DEAD_LINKS = 4;

/** Why a crawl that ended by itself is no success, or null when it is one. */
export function diagnoseCounts(counts: CrawlCounts, mayBeEmpty = false): CrawlFault | null {
  const { items, succeeded, refused, failed, incremental } = counts;
  if (items > 0) return null;
  const lost = refused + failed;
  const tolerated = succeeded > 0 && incremental ? Math.max(succeeded, TOLERATED_DEAD_LINKS) : succeeded;
  if (lost > tolerated) {
    const total = lost + succeeded;
    return refused >= failed
      ? { reason: 'blocked', detail: `the site refused ${refused} of ${total} requests` }
      : { reason: 'unreachable', detail: `${failed} of ${total} requests failed` };
  }
  if (incremental || mayBeEmpty) return null;
  return { reason: 'empty', detail: `read ${succeeded} ${succeeded === 1 ? 'page' : 'pages'} and found no item` };
}
