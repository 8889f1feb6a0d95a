import { createHash, randomBytes } from 'node:crypto';
import type { SpiderName } from '../../text/names.js';
import { prepareAll, type Statements } from '../statements.js';
import type { Feed } from './feed-file.js';

/** `page`: its page is gone, and may come back. `absent`: a complete crawl lacks it. `replaced`: others stand for it. */
export type GoneCause = 'page' | 'absent' | 'replaced';

export interface FeedItem {
  readonly key: string;
  readonly part: string;
  readonly digest: string;
  readonly url: string | null;
  readonly record: number | null;
  readonly gone: GoneCause | null;
  readonly content: number;
}

export const FEED_ITEM = 'SELECT key, part, digest, url, record, gone, content FROM items';
const THIS_ITEM = 'spider = ? AND key = ? AND part = ?';
const PAGE_ROWS = 1000;

const STATEMENTS = {
  item: `${FEED_ITEM} WHERE ${THIS_ITEM}`,
  addChange: 'INSERT INTO changes (token, spider, op, item_id, url, at, item) VALUES (?, ?, ?, ?, ?, ?, ?)',
  putItem: `REPLACE INTO items (spider, key, part, digest, url, record, change, content) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
  markGone: `UPDATE items SET gone = ?, change = coalesce(?, change) WHERE ${THIS_ITEM}`,
};

/** Adds one spider's changes to the feed, within one transaction. */
export class ChangeWriter {
  readonly feed: Feed;
  readonly spider: string;
  readonly #project: string;
  readonly #token = randomBytes(6).toString('hex');
  readonly #sql: Statements<typeof STATEMENTS>;

  constructor(feed: Feed, { project, spider }: SpiderName) {
    this.feed = feed;
    this.spider = spider;
    this.#project = project;
    this.#sql = prepareAll(feed, STATEMENTS);
  }

  /** The spider's items that meet an SQL condition. They may be changed meanwhile. */
  *items(condition: string): Generator<FeedItem> {
    const sql = `${FEED_ITEM} WHERE spider = ? AND (key, part) > (?, ?) AND (${condition}) ORDER BY key, part LIMIT ${PAGE_ROWS}`;
    const following = this.feed.prepare<string[], FeedItem>(sql);
    for (let last: Pick<FeedItem, 'key' | 'part'> | undefined = { key: '', part: '' }; last; ) {
      const page: FeedItem[] = following.all(this.spider, last.key, last.part);
      yield* page;
      last = page[PAGE_ROWS - 1];
    }
  }

  /** Does nothing for an item that the feed has as it is. `line` is asked for only when it is needed. */
  put(item: Omit<FeedItem, 'gone' | 'content'>, line: () => string, at: number): void {
    const { key, part, digest, url, record } = item;
    const before = this.#current(item);
    const isLive = before?.gone === null;
    if (isLive && before.digest === digest) return;
    const change = this.#addChange(isLive ? 'changed' : 'new', item, at, line());
    this.#sql.putItem.run(this.spider, key, part, digest, url, record, change, change);
  }

  /** One that is gone already only gets the new cause. */
  markGone(item: Pick<FeedItem, 'key' | 'part'>, cause: GoneCause, at: number): void {
    const before = this.#current(item);
    const change = before?.gone === null ? this.#addChange('gone', before, at, null) : null;
    this.#sql.markGone.run(cause, change, this.spider, item.key, item.part);
  }

  #current({ key, part }: Pick<FeedItem, 'key' | 'part'>): FeedItem | undefined {
    return this.#sql.item.get(this.spider, key, part) as FeedItem | undefined;
  }

  #addChange(op: string, item: Pick<FeedItem, 'key' | 'part' | 'url'>, at: number, line: string | null): number {
    const identity = `${this.#project}/${this.spider} ${item.part} ${item.key}`;
    const id = createHash('sha256').update(identity).digest('hex').slice(0, 32);
    return Number(this.#sql.addChange.run(this.#token, this.spider, op, id, item.url, at, line).lastInsertRowid);
  }
}
