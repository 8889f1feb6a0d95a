import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { LIST_FED } from '../../dataset/pages/list-results.js';
import type { ListEntry } from '../../model/page-lists.js';
import type { SeedSource } from '../engine.js';

/**
 * Moves a list into the frontier, which is on disk, a chunk at a time between requests. It never waits for a queue
 * to drain, so a slow host hides no other host's URLs. A resumed job feeds it all again; what it has seen stays as it is.
 */
export function listFeed(
  chunks: Iterable<ListEntry[]>,
  add: (entry: ListEntry) => void,
  signal: AbortSignal,
  fail: (error: unknown) => void,
): SeedSource {
  let isFed = false;
  async function pump(): Promise<void> {
    for (const chunk of chunks) {
      if (signal.aborted) return;
      for (const entry of chunk) add(entry);
      await nextLoopTurn();
    }
    isFed = true;
  }
  return {
    get cursors(): number[] {
      return [isFed ? LIST_FED : 0];
    },
    addStartUrls: () => void pump().catch(fail),
    feed: () => !isFed,
  };
}
