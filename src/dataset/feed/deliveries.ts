import type { Feed } from './feed-file.js';

/** How far one spider's items have got to one place. What lies beyond is owed. */
export interface Delivery {
  readonly place: string;
  readonly spider: string;
  /** In the destination's own terms. Null is the start. */
  readonly position: string | null;
  /** How often everything has been asked for again. */
  readonly round: number;
  /** Tells a table from an earlier one of its name. */
  readonly instance: string | null;
}

export function deliveryOf(feed: Feed, place: string, spider: string): Delivery {
  const row = feed.prepare<string[], Delivery>('SELECT * FROM deliveries WHERE place = ? AND spider = ?');
  return row.get(place, spider) ?? { place, spider, position: null, round: 0, instance: null };
}

export function saveDelivery(feed: Feed, delivery: Delivery): void {
  feed.prepare('REPLACE INTO deliveries VALUES (:place, :spider, :position, :round, :instance)').run(delivery);
}
