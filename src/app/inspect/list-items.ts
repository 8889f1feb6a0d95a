import { existsSync } from 'node:fs';
import { quoteLongIntegers } from '../../dataset/exact-json.js';
import { parseItem } from '../../dataset/queries/item-batches.js';
import { type ItemLines, linesOfDataset, linesOfFile } from '../../dataset/queries/item-pages.js';
import { UserError } from '../../errors/user-error.js';
import type { CrawlQuery, ItemFilter, ItemList } from '../../model/crawl-views.js';
import { MB } from '../../model/units.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { searchableUrl } from '../../text/readable-url.js';
import { matcher } from '../../text/word-search.js';
import { findCrawl, requiredItems } from './find-crawl.js';
import type { FoundCrawl } from './spider-crawls.js';

export const DEFAULT_ITEMS = 100;
/** A page ends early once its items, or the items that a search has read, come to this many characters. */
const MOST_GIVEN = 4 * MB;
const MOST_SEARCHED = 32 * MB;

const CURSOR = /^([\w-]+)\.(file|rows)\.(\d{1,15})$/;

type Place = 'file' | 'rows';

/** A cursor names its crawl, so that a night that ends between two pages does not change the list. */
function nameOf({ view: { crawl }, entry }: FoundCrawl): string {
  return entry ? `${entry.id}-${entry.startedAt}` : `${crawl.state}-${crawl.trial ? Date.parse(crawl.startedAt) : ''}`;
}

function placeOf({ file }: FoundCrawl): Place {
  return file && existsSync(file) ? 'file' : 'rows';
}

function resumed(crawls: readonly FoundCrawl[], cursor: string, field: string): [FoundCrawl, Place, number] {
  const [, name, place, position] = CURSOR.exec(cursor) ?? [];
  const found = crawls.find((crawl) => nameOf(crawl) === name);
  const isThere = place === 'file' ? found && placeOf(found) === 'file' : found?.entry?.hasPages;
  if (found && isThere) return [found, place as Place, Number(position)];
  throw new UserError(
    `${field}: it is not this spider's cursor, or its crawl is no longer kept; begin again without it`,
  );
}

function linesOf({ folder, entry, file }: FoundCrawl, place: Place): ItemLines {
  return place === 'file' ? linesOfFile(file as string) : linesOfDataset(folder, entry?.id ?? 0);
}

/** The values alone, or every item would match the name of a field. */
function textOf(value: unknown): string {
  if (typeof value !== 'object') return searchableUrl(String(value));
  return value === null ? '' : Object.values(value).map(textOf).join(' ');
}

/** One page of a crawl's items. A search reads on from the cursor for a bounded time, and says where it stopped. */
export async function listItems(
  workspace: Workspace,
  store: Store,
  query: CrawlQuery & ItemFilter,
  signal?: AbortSignal,
): Promise<ItemList> {
  const { after, before, match = '', limit = DEFAULT_ITEMS } = query;
  if (after && before) throw new UserError('give either after or before');
  const cursor = after || before;
  const { found: chosen, crawls } = await findCrawl(workspace, store, cursor ? { ...query, crawl: 'latest' } : query);
  const [found, place, start] = cursor
    ? resumed(crawls, cursor, before ? 'before' : 'after')
    : [chosen, placeOf(chosen), 0];
  requiredItems(found);
  const lines = linesOf(found, place);
  const matches = match.trim() === '' ? null : matcher(match);
  const items: ItemList['items'][number][] = [];
  let [given, searched, position, hasMore] = [0, 0, start, false];
  for await (const [line, past] of before ? lines.before(start) : lines.after(start)) {
    signal?.throwIfAborted();
    hasMore = items.length >= limit || given > MOST_GIVEN || searched > MOST_SEARCHED;
    if (hasMore) break;
    position = past;
    searched += line.length + 1;
    const item = parseItem(quoteLongIntegers(line));
    if (item === null || matches?.(textOf(item)) === false) continue;
    items.push(item as ItemList['items'][number]);
    given += line.length;
  }
  const cursorAt = (at: number): string => `${nameOf(found)}.${place}.${at}`;
  const onward = hasMore ? cursorAt(position) : null;
  const page = before
    ? { items: items.reverse(), next: cursorAt(start), previous: onward }
    : { items, next: onward, previous: start > 0 ? cursorAt(start) : null };
  return { ...found.view, ...page, position: lines.shareBefore(position) };
}
