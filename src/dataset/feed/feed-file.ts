import { join } from 'node:path';
import type Database from 'better-sqlite3';
import { openSqliteFile, SMALL_FOOTPRINT, type SqliteFormat } from '../../machine/sqlite-file.js';
import type { Workspace } from '../../model/workspace.js';

/** One project's change feed, and how far each destination has got. It is made from what the spiders have published. */
export type Feed = Database.Database;

/** Released entries never change. */
const MIGRATIONS: readonly string[] = [
  `
  -- How far each spider has been read: its last file, its last recrawled change, and a digest of its records.
  CREATE TABLE spiders (
    name TEXT PRIMARY KEY,
    id_fields TEXT NOT NULL,
    file TEXT,
    recrawl INTEGER NOT NULL,
    stamp TEXT
  ) WITHOUT ROWID;

  -- Rows are only ever added. Those of one commit share a random token, which makes a cursor this feed's own.
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL,
    spider TEXT NOT NULL,
    op TEXT NOT NULL,
    item_id TEXT NOT NULL,
    url TEXT,
    at INTEGER NOT NULL,
    item TEXT
  );
  CREATE INDEX changes_by_spider ON changes (spider);

  -- Each item as the feed last gave it. The part is its digest where several items share a key, and otherwise empty.
  CREATE TABLE items (
    spider TEXT NOT NULL,
    key TEXT NOT NULL,
    part TEXT NOT NULL,
    digest TEXT NOT NULL,
    url TEXT,
    record INTEGER,
    gone TEXT,
    change INTEGER NOT NULL,
    content INTEGER NOT NULL,  -- the last change that was not 'gone'
    PRIMARY KEY (spider, key, part)
  ) WITHOUT ROWID;
  CREATE INDEX items_by_change ON items (spider, change);
  CREATE INDEX items_by_record ON items (spider, record) WHERE record IS NOT NULL;

  -- The place is a digest of a destination's address.
  CREATE TABLE deliveries (
    place TEXT NOT NULL,
    spider TEXT NOT NULL,
    position TEXT,
    round INTEGER NOT NULL,
    instance TEXT,
    PRIMARY KEY (place, spider)
  ) WITHOUT ROWID;
  `,
];

const FORMAT: SqliteFormat = {
  mark: 'pcfd',
  migrations: MIGRATIONS,
  // A cursor that was given out must outlive a power cut.
  pragmas: ['synchronous = FULL', ...SMALL_FOOTPRINT, 'temp.cache_size = -4000'],
  // Items of a few kilobytes would leave half of each usual page empty.
  pageBytes: 16_384,
  // A delivery notes its progress while another process takes in a large crawl.
  lockWaitMs: 3_600_000,
};

/** No spider's name starts with @. */
export function feedFolder(workspace: Workspace, project: string): string {
  return join(workspace.dataDir, project, '@feed');
}

export function feedFile(workspace: Workspace, project: string): string {
  return join(feedFolder(workspace, project), 'feed.db');
}

export function openFeed(workspace: Workspace, project: string): Feed {
  return openSqliteFile(feedFile(workspace, project), FORMAT);
}
