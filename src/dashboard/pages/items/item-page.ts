// Which of a crawl's items are on screen. The server pages by cursor, so the address has one, and the count beside it.
import type { ItemFilter, ItemList } from '../../../model/crawl-views.js';

export const PAGE_SIZE = 50;

export interface PagePlace {
  readonly side: 'after' | 'before';
  /** Null at the beginning. */
  readonly cursor: string | null;
  /** How many items, or matches of a search, come before the cursor. */
  readonly passed: number;
}

export const FIRST_PAGE: PagePlace = { side: 'after', cursor: null, passed: 0 };

export function parsePage(text = ''): PagePlace {
  const [, passed, side, cursor] = /^(\d{1,15})_(after|before)_(.+)$/.exec(text) ?? [];
  return cursor ? { side: side as PagePlace['side'], cursor, passed: Number(passed) } : FIRST_PAGE;
}

/** The number of the first item on the page, from 1. */
export function firstNumber({ side, passed }: PagePlace, { items }: ItemList): number {
  return Math.max(side === 'after' ? passed : passed - items.length, 0) + 1;
}

/** As the address has them. Undefined where there is no such page, and null for the first. */
export function neighbours(place: PagePlace, list: ItemList): { previous?: string | null; next?: string } {
  const passed = firstNumber(place, list) - 1;
  const previous = passed > PAGE_SIZE && list.previous ? `${passed}_before_${list.previous}` : null;
  return {
    ...(list.previous !== null && { previous }),
    ...(list.next !== null && { next: `${passed + list.items.length}_after_${list.next}` }),
  };
}

/** What to ask for to fill the page, or null when it is full or the crawl has no more. */
export function restOfPage({ side }: PagePlace, { items, next, previous }: ItemList): ItemFilter | null {
  const cursor = side === 'after' ? next : previous;
  return cursor === null || items.length >= PAGE_SIZE ? null : { [side]: cursor, limit: PAGE_SIZE - items.length };
}

export function joined({ side }: PagePlace, list: ItemList, more: ItemList): ItemList {
  return side === 'after'
    ? { ...more, items: [...list.items, ...more.items], previous: list.previous }
    : { ...more, items: [...more.items, ...list.items], next: list.next };
}
