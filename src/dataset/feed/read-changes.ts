import type { ChangeOp } from '../../model/delivery.js';
import type { Feed } from './feed-file.js';

export interface StoredChange {
  /** Its place in the feed. */
  readonly number: number;
  readonly token: string;
  readonly op: ChangeOp;
  readonly spider: string;
  readonly id: string;
  readonly url: string | null;
  readonly at: number;
  /** As it was published. */
  readonly item: string | null;
}

export interface PageSize {
  readonly changes: number;
  /** A page has one change even if that is longer. */
  readonly bytes: number;
}

const COLUMNS = 'changes.id AS number, token, op, changes.spider, item_id AS id, changes.url, at';
/** About what a change takes beside its item and URL. */
const FRAME_BYTES = 250;

export function cursorOf({ number, token }: Pick<StoredChange, 'number' | 'token'>): string {
  return `${number.toString(36)}-${token}`;
}

/** Null for a cursor that this feed did not give out. */
export function numberOfCursor(feed: Feed, cursor: string): number | null {
  const [, digits = '0', token] = /^([\da-z]{1,10})-([\da-f]{12})$/.exec(cursor) ?? [];
  const number = Number.parseInt(digits, 36);
  return feed.prepare('SELECT 1 FROM changes WHERE id = ? AND token = ?').get(number, token ?? '') ? number : null;
}

/** The item keeps its text, and so each digit of its numbers. */
export function changeJson(change: StoredChange): string {
  const { op, spider, id, url, at, item } = change;
  const head = JSON.stringify({ cursor: cursorOf(change), op, spider, id, url, at: new Date(at).toISOString() });
  return `${head.slice(0, -1)},"item":${item}}`;
}

function fitting(changes: Iterable<StoredChange>, { bytes }: PageSize): StoredChange[] {
  const page: StoredChange[] = [];
  let size = 0;
  for (const change of changes) {
    size += FRAME_BYTES + Buffer.byteLength(change.item ?? '') + (change.url?.length ?? 0);
    if (size > bytes && page.length > 0) break;
    page.push(change);
  }
  return page;
}

/** Of these spiders, or with null of all. */
export function changesAfter(
  feed: Feed,
  spiders: readonly string[] | null,
  after: number,
  size: PageSize,
): StoredChange[] {
  const ofSpiders = `SELECT id FROM changes INDEXED BY changes_by_spider
    WHERE spider IN (SELECT value FROM json_each(:spiders)) AND id > :after ORDER BY id LIMIT :limit`;
  const sql = `SELECT ${COLUMNS}, item FROM changes WHERE changes.id ${spiders ? `IN (${ofSpiders})` : '> :after'}
    ORDER BY changes.id LIMIT :limit`;
  const values = { spiders: JSON.stringify(spiders), after, limit: size.changes };
  return fitting(feed.prepare<object, StoredChange>(sql).iterate(values), size);
}

/** Only each item's last change, so that no item comes twice. One that is gone has the text that it last had. */
export function lastChangesAfter(feed: Feed, spider: string, after: number, size: PageSize): StoredChange[] {
  const sql = `SELECT ${COLUMNS}, coalesce(item, (SELECT item FROM changes WHERE changes.id = content)) AS item
    FROM items INDEXED BY items_by_change CROSS JOIN changes ON changes.id = change
    WHERE items.spider = ? AND change > ? ORDER BY change LIMIT ?`;
  return fitting(feed.prepare<unknown[], StoredChange>(sql).iterate(spider, after, size.changes), size);
}
