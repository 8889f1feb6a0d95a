import type { Sighting } from '../../model/crawl-profile.js';
import { shortened } from '../../text/wording.js';

const COUNTERS = 32;
const QUOTED_CHARACTERS = 60;

/**
 * Finds the commonest of any number of keys with a few counters, by the method of Misra and Gries.
 * Its count is exact among few keys, and otherwise too low by at most 3% of all.
 */
export class Commonest {
  readonly #counters = new Map<string, { count: number; url: string | undefined }>();

  /** With `oncePerPage`, a key that comes again from the same URL is not counted again. */
  add(key: string, url: string | undefined, oncePerPage = false): void {
    const counter = this.#counters.get(key);
    if (counter) {
      if (!oncePerPage || url === undefined || url !== counter.url) counter.count += 1;
      counter.url = url;
    } else if (this.#counters.size < COUNTERS) {
      this.#counters.set(key, { count: 1, url });
    } else {
      for (const [other, entry] of this.#counters) if (--entry.count === 0) this.#counters.delete(other);
    }
  }

  get sighting(): Sighting {
    let best: Sighting = { count: 1 };
    for (const [key, { count, url }] of this.#counters) {
      if (count > best.count) best = { count, url, what: shortened(key, QUOTED_CHARACTERS) };
    }
    return best;
  }
}
