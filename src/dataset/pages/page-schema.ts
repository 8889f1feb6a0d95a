/** Each entry takes a project's page store one version further. Released entries never change. */
export const PAGE_MIGRATIONS: readonly string[] = [
  `
  -- The long columns come last, so that a scan of the others does not read them.
  CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    spider TEXT NOT NULL,                -- '' for a listed page
    identity TEXT NOT NULL,              -- the canonical URL
    url TEXT NOT NULL,
    final_url TEXT,                      -- after redirects, where that differs
    login_url TEXT,                      -- as listed, where that held a user and password
    trusted INTEGER NOT NULL DEFAULT 0,  -- may be a private address
    policy TEXT NOT NULL DEFAULT 'permanent',
    tags TEXT NOT NULL DEFAULT '[]',
    language TEXT,
    stored_at INTEGER NOT NULL,          -- last listed; retention counts from here
    fetched_at INTEGER NOT NULL,
    checked_at INTEGER NOT NULL,         -- last tried, whatever came of it
    gone_at INTEGER,
    source_file INTEGER,
    digest TEXT NOT NULL,
    title TEXT,
    text TEXT NOT NULL,
    markdown TEXT
  );
  CREATE UNIQUE INDEX pages_by_identity ON pages (identity, spider);
  CREATE INDEX pages_by_age ON pages (spider, stored_at);

  CREATE VIRTUAL TABLE page_words USING fts5 (
    title, tags, text, content = pages, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
  );
  CREATE TRIGGER page_added AFTER INSERT ON pages BEGIN
    INSERT INTO page_words (rowid, title, tags, text) VALUES (new.id, new.title, new.tags, new.text);
  END;
  CREATE TRIGGER page_removed AFTER DELETE ON pages BEGIN
    INSERT INTO page_words (page_words, rowid, title, tags, text) VALUES ('delete', old.id, old.title, old.tags, old.text);
  END;
  CREATE TRIGGER page_changed AFTER UPDATE OF title, tags, text ON pages
  WHEN new.digest != old.digest OR new.tags != old.tags BEGIN
    INSERT INTO page_words (page_words, rowid, title, tags, text) VALUES ('delete', old.id, old.title, old.tags, old.text);
    INSERT INTO page_words (rowid, title, tags, text) VALUES (new.id, new.title, new.tags, new.text);
  END;

  -- The spiders whose published files are in the index, and how far each file has been read.
  CREATE TABLE spiders (name TEXT PRIMARY KEY, tags TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE source_files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    spider TEXT NOT NULL,
    path TEXT NOT NULL,
    lines INTEGER NOT NULL DEFAULT 0,
    complete INTEGER NOT NULL DEFAULT 0,
    UNIQUE (spider, path)
  );
  `,
];
