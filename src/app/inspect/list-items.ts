import { existsSync } from 'node:fs';
import { quoteLongIntegers } from '../../dataset/exact-json.js';
import { parseItem } from '../../dataset/queries/item-batches.js';
import { linesOfDataset, linesOfFile, type PlacedLines } from '../../dataset/queries/item-pages.js';
import { UserError } from '../../errors/user-error.js';
import type { CrawlQuery, ItemFilter, ItemList } from '../../model/crawl-views.js';
import { MB } from '../../model/units.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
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

function resumed(crawls: readonly FoundCrawl[], cursor: string): [FoundCrawl, Place, number] {
  const [, name, place, position] = CURSOR.exec(cursor) ?? [];
  const found = crawls.find((crawl) => nameOf(crawl) === name);
  const isThere = place === 'file' ? found && placeOf(found) === 'file' : found?.entry?.hasPages;
  if (found && isThere) return [found, place as Place, Number(position)];
  throw new UserError("after: it is not this spider's cursor, or its crawl is no longer kept; begin again without it");
}

function linesOf({ folder, entry, file }: FoundCrawl, place: Place, position: number): PlacedLines {
  return place === 'file' ? linesOfFile(file as string, position) : linesOfDataset(folder, entry?.id ?? 0, position);
}

/** In the values alone, or every item would match the name of a field. */
function holds(value: unknown, wanted: string): boolean {
  if (typeof value !== 'object') return String(value).toLowerCase().includes(wanted);
  return value !== null && Object.values(value).some((part) => holds(part, wanted));
}

/** One page of a crawl's items. A search reads on from the cursor for a bounded time, and says where it stopped. */
export async function listItems(workspace: Workspace, store: Store, query: CrawlQuery & ItemFilter): Promise<ItemList> {
  const { after, limit = DEFAULT_ITEMS } = query;
  const { found: chosen, crawls } = await findCrawl(workspace, store, after ? { ...query, crawl: 'latest' } : query);
  const [found, place, start] = after ? resumed(crawls, after) : [chosen, placeOf(chosen), 0];
  requiredItems(found);
  const wanted = query.match?.trim().toLowerCase();
  const items: ItemList['items'][number][] = [];
  let [given, searched, position] = [0, 0, start];
  for await (const [line, next] of linesOf(found, place, start)) {
    if (items.length >= limit || given > MOST_GIVEN || searched > MOST_SEARCHED) {
      return { ...found.view, items, next: `${nameOf(found)}.${place}.${position}` };
    }
    position = next;
    searched += line.length + 1;
    const item = parseItem(quoteLongIntegers(line));
    if (item === null || (wanted && !holds(item, wanted))) continue;
    items.push(item as ItemList['items'][number]);
    given += line.length;
  }
  return { ...found.view, items, next: null };
}
