// The items of an earlier attempt at the same crawl. A continued crawl reads its start pages again, and may read more.
import { createHash } from 'node:crypto';
import { urlOf } from '../profile/items-profiler.js';
import { type ItemLine, type ItemWatcher, itemsIn, writeLines } from './item-lines.js';

const TIME_OF_CRAWL = /(?:scrap|crawl|extract|fetch|retriev|download)\w*(?:at|on|time|timestamp|date)$/i;

export interface EarlierItems {
  readonly count: number;
  /** How many of them the later file has too. */
  readonly repeated: number;
  /** Appends the others to it, and counts them. */
  join(see: ItemWatcher): Promise<number>;
}

function digestOf({ item }: ItemLine): string {
  const fields = Object.entries(item).filter(([name]) => !TIME_OF_CRAWL.test(name));
  return createHash('sha256').update(JSON.stringify(fields)).digest('base64');
}

/** Where every item has a URL of its own, that tells it even if its page has changed meanwhile. */
export async function compareEarlier(earlier: string, later: string): Promise<EarlierItems> {
  const missing = new Set<string>();
  const digestsByUrl = new Map<string | undefined, string>();
  let count = 0;
  for await (const line of itemsIn(earlier, 'skip')) {
    const digest = digestOf(line);
    missing.add(digest);
    digestsByUrl.set(urlOf(line.item), digest);
    count += 1;
  }
  const different = missing.size;
  const readAgain = new Set<string>();
  let areUrlsUnique = digestsByUrl.size === count && !digestsByUrl.has(undefined);
  for await (const line of itemsIn(later, 'skip')) {
    missing.delete(digestOf(line));
    const old = digestsByUrl.get(urlOf(line.item));
    if (old === undefined) continue;
    areUrlsUnique &&= !readAgain.has(old);
    readAgain.add(old);
  }
  if (areUrlsUnique) for (const digest of readAgain) missing.delete(digest);
  async function* wanted(): AsyncGenerator<ItemLine> {
    for await (const line of itemsIn(earlier, 'skip')) if (missing.has(digestOf(line))) yield line;
  }
  return { count: different, repeated: different - missing.size, join: (see) => writeLines(wanted(), later, 'a', see) };
}
