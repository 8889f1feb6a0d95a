// Compares newly published items with what the feed last gave. They are read twice: first for their keys, since an
// item's identity depends on whether another has the same key, and then for the text of those that have changed.
import {
  comparableItem,
  contentDigest,
  fieldsKey,
  itemUrl,
  namesPage,
  presentUrl,
  withFields,
} from '../item-identity.js';
import type { ItemBatches } from '../queries/item-batches.js';
import type { RecordFinder } from '../record/find-record.js';
import { prepareAll, type Statements } from '../statements.js';
import type { ChangeWriter, FeedItem } from './change-writer.js';

/** What, beside an item itself, says which item it is. */
export interface IdentityRules {
  readonly idFields: readonly string[];
  /** Null for a spider without records, such as a command. */
  readonly finder: RecordFinder | null;
  readonly withdrawn: ReadonlySet<string>;
}

export interface NewItems {
  read(): ItemBatches;
  readonly at: number;
  /** For a complete crawl: whether an item that it lacks is gone. */
  readonly isGone?: ((url: string | null) => boolean) | undefined;
}

/** Keys begin with `content:`, `fields:` or `url:`. */
export const HAS_URL_KEY = `key >= 'url:'`;

const MAY_BE_LIVE = `coalesce(gone, 'page') = 'page'`;
const IS_SEEN = 'SELECT 1 FROM seen WHERE seen.key = items.key';
/** All the items of one key are shared, or none is, so the first tells. */
const IS_REPLACED = `iif(part = '', (SELECT seen.part FROM seen WHERE seen.key = items.key) != '',
  NOT EXISTS (${IS_SEEN} AND seen.digest = items.part AND seen.part != ''))`;

const TABLES = `CREATE TEMP TABLE seen (line INTEGER PRIMARY KEY, key, part DEFAULT '', digest, url, record, hasMoved);
  CREATE TEMP TABLE owners (record INTEGER PRIMARY KEY, key, url)`;
const FIND_SHARED_KEYS = `CREATE INDEX temp.seen_by_key ON seen (key, digest);
  UPDATE seen SET part = digest WHERE key IN (SELECT key FROM seen GROUP BY key HAVING min(digest) != max(digest))`;

const STATEMENTS = {
  see: 'INSERT INTO seen (line, key, digest, url, record, hasMoved) VALUES (?, ?, ?, ?, ?, ?)',
  seen: 'SELECT * FROM seen WHERE line > ? AND line <= ?',
  owner: 'SELECT key, url FROM owners WHERE record = ?',
  own: 'INSERT INTO owners VALUES (?, ?, ?)',
  keyOfRecord: `SELECT key FROM items INDEXED BY items_by_record
    WHERE spider = ? AND record = ? AND ${HAS_URL_KEY} AND gone IS NOT 'replaced'`,
  isTaken: `SELECT 1 FROM items WHERE spider = ? AND key = ? AND record != ? AND gone IS NOT 'replaced'`,
};

type Sql = Statements<typeof STATEMENTS>;
type SeenItem = Omit<FeedItem, 'gone' | 'content'> & { readonly line: number; readonly hasMoved: number };

/** A page keeps the key of its first address. Null for a second address of a page that these items have already. */
function keyOfPage(sql: Sql, spider: string, record: number, url: string): string | null {
  const owner = sql.owner.get(record) as { key: string; url: string } | undefined;
  if (owner) return owner.url === url ? owner.key : null;
  const key =
    (sql.keyOfRecord.pluck().get(spider, record) as string | undefined) ??
    (sql.isTaken.get(spider, `url:${url}`, record) ? `url:${url} ${record}` : `url:${url}`);
  sql.own.run(record, key, url);
  return key;
}

function see(sql: Sql, spider: string, rules: IdentityRules, text: string, line: number): void {
  const item = comparableItem(text);
  const written = item && itemUrl(item);
  if (!item || (written !== null && rules.withdrawn.has(written))) return;
  const record = namesPage(written) ? rules.finder?.behind(written) : undefined;
  const url = written !== null && record ? presentUrl(written, record) : written;
  const digest = contentDigest(url === written ? item : { ...item, url });
  const fields = fieldsKey(item, rules.idFields);
  let key: string | null;
  if (fields !== null) key = `fields:${fields}`;
  else if (written === null) key = `content:${digest}`;
  else key = record ? keyOfPage(sql, spider, record.id, written) : `url:${written}`;
  if (key !== null) sql.see.run(line, key.toWellFormed(), digest, url, record?.id ?? null, Number(url !== written));
}

/** Call in a transaction. What is gone comes first, so that a reader who goes by URLs ends up with what replaced it. */
export async function takeItems(writer: ChangeWriter, rules: IdentityRules, items: NewItems): Promise<void> {
  const { feed, spider } = writer;
  const { at, isGone } = items;
  feed.exec(TABLES);
  const sql = prepareAll(feed, STATEMENTS);
  let count = 0;
  for await (const lines of items.read()) for (const text of lines) see(sql, spider, rules, text, ++count);
  feed.exec(FIND_SHARED_KEYS);

  const replaced = feed.prepare(`CREATE TEMP TABLE replaced AS SELECT key, part FROM items
    WHERE spider = ? AND key IN (SELECT key FROM seen) AND ${MAY_BE_LIVE} AND ${IS_REPLACED}`);
  replaced.run(spider);
  const nthReplaced = feed.prepare<[number], FeedItem>('SELECT key, part FROM replaced WHERE rowid = ?');
  for (let row = 1, item = nthReplaced.get(row); item; item = nthReplaced.get(++row)) {
    writer.markGone(item, 'replaced', at);
  }
  for (const item of isGone ? writer.items(`${MAY_BE_LIVE} AND NOT EXISTS (${IS_SEEN})`) : []) {
    if (isGone?.(item.url)) writer.markGone(item, 'absent', at);
  }

  let before = 0;
  for await (const lines of items.read()) {
    for (const item of sql.seen.all(before, before + lines.length) as SeenItem[]) {
      const text = lines[item.line - before - 1] as string;
      writer.put(item, () => (item.hasMoved ? withFields(text, { url: item.url }) : text), at);
    }
    before += lines.length;
  }
  feed.exec('DROP TABLE seen; DROP TABLE owners; DROP TABLE replaced');
}
