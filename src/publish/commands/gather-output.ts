import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { CrawlProfile, ItemsProfile } from '../../model/crawl-profile.js';
import type { LoggedCrawl } from '../../model/logged-crawl.js';
import { compareEarlier } from '../files/earlier-items.js';
import { appendMissingItems, BadItemsError, type ItemWatcher, tidyItems } from '../files/item-lines.js';
import { earlierLogBeside, filesBeside, retire } from '../files/leftovers.js';
import { ItemsProfiler } from '../profile/items-profiler.js';
import type { OutputRequest } from '../request.js';
import { continuesPart, joinedLogs, lostItsQueue, withEarlierPages } from './continuation.js';

/** A whole crawl, which may have taken several attempts. */
export interface Gathered extends Pick<CrawlProfile, 'gap'> {
  readonly items: ItemsProfile;
  /** How many of them the last attempt wrote. */
  readonly written: number;
  readonly logged: LoggedCrawl | null;
}

/** Replaces the file with a clean copy that also has what belongs to it of earlier attempts. */
export async function gatherOutput(request: OutputRequest): Promise<Gathered> {
  const { folder, file, trial, incremental } = request;
  const found = statSync(file, { throwIfNoEntry: false });
  if (found && !found.isFile()) throw new BadItemsError(`${file} is not a file; write JSON lines to {output}`);
  mkdirSync(dirname(file), { recursive: true });
  if (!found) writeFileSync(file, '');
  const profiler = new ItemsProfiler();
  const see: ItemWatcher = (item) => profiler.add(item);
  const written = await tidyItems(folder, file, see);
  const last = request.logged ? withUnwritten(request.logged, written) : null;
  if (trial) return { items: profiler.profile, written, logged: last };

  const earlier = earlierLogBeside(file);
  const [leftovers, parts] = [filesBeside(file, 'leftover'), filesBeside(file, 'part')];
  let joined = 0;
  for (const part of parts.toReversed()) {
    const { count, repeated, join } = await compareEarlier(part, file);
    const ageMs = Date.now() - statSync(part).mtimeMs;
    const isWanted = incremental || continuesPart(last, earlier, { count, repeated, later: written, ageMs });
    if (isWanted) joined += await join(see);
  }
  for (const leftover of leftovers) await appendMissingItems(leftover, file, see);
  retire([...leftovers, ...parts]);

  const gathered = { items: profiler.profile, written, logged: last };
  if (!last || !(last.resumed || joined > 0)) return gathered;
  const logged = earlier?.counts ? joinedLogs(earlier, last) : withEarlierPages(last, gathered.items.count - written);
  // After a power cut there is no earlier log, and all that shows is that Scrapy found no queue to resume.
  const foundNoQueue = !earlier && last.isVerbose && last.hasJobdir && !last.resumed && parts.length > 0;
  if (lostItsQueue(earlier) || foundNoQueue) return { ...gathered, logged, gap: 'queue' };
  return { ...gathered, logged, gap: incremental || earlier || parts.length > 0 ? undefined : 'items' };
}

function withUnwritten(logged: LoggedCrawl, written: number): LoggedCrawl {
  const { counts, errors } = logged;
  const count = Math.max(errors.unwritten.count, (counts?.items ?? 0) - written);
  return { ...logged, errors: { ...errors, unwritten: { ...errors.unwritten, count } } };
}
