import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { ItemsProfile } from '../../model/crawl-profile.js';
import type { LoggedCrawl } from '../../model/logged-crawl.js';
import { countLines } from '../files/count-lines.js';
import { itemsIn } from '../files/item-lines.js';
import { ItemsProfiler } from '../profile/items-profiler.js';

/** Some file systems keep times only to the second or two. */
const CLOCK_SLACK_MS = 2000;

export interface FeedWriter {
  readonly spider: string;
  readonly cwd: string;
  readonly startedAt: number;
}

/** Profiles the items that a crawl added to the end of its own feed, if they can be told from the rest of it. */
export async function profileFeed(
  { uri, items }: NonNullable<LoggedCrawl['feed']>,
  { spider, cwd, startedAt }: FeedWriter,
): Promise<ItemsProfile | undefined> {
  const path = uri.replace(/^file:\/\//, '');
  const file = resolve(cwd, path);
  const profiler = new ItemsProfiler();
  try {
    const found = await stat(file);
    if (!found.isFile() || found.mtimeMs < startedAt - CLOCK_SLACK_MS) return undefined;
    const older = (await countLines(file)) - items;
    // Other spiders may have been writing to a file that does not bear this one's name.
    if (older < 0 || (older > 0 && !path.includes(spider))) return undefined;
    for await (const { item } of itemsIn(file, 'skip', older)) profiler.add(item);
  } catch {
    // The command may have moved, packed or uploaded it, which is its own business.
    return undefined;
  }
  const { profile } = profiler;
  return profile.count === items ? profile : undefined;
}
