/** Part of the second migration. The canonical is null where it is the page itself. */
const VERSION_COLUMNS = `recipe TEXT, canonical TEXT, etag TEXT, last_modified TEXT,
    digest TEXT, title TEXT, text TEXT, rest TEXT, dated_at INTEGER, sketch BLOB`;

/** Each entry takes a spider's file one version further. Released entries never change. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE crawls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run TEXT NOT NULL,
    definition_hash TEXT NOT NULL,
    state TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    saved_at INTEGER NOT NULL,
    template_cursors TEXT NOT NULL DEFAULT '[]',
    counts TEXT,
    draft TEXT,
    output TEXT,
    failure TEXT,
    changes TEXT,
    hold TEXT,
    finished_at INTEGER
  );

  -- The frontier, the seen set and the record of each URL. The identity is the canonical URL.
  CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    crawl INTEGER NOT NULL,
    identity TEXT NOT NULL,
    url TEXT NOT NULL,
    host TEXT NOT NULL,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    visit TEXT NOT NULL,
    depth INTEGER NOT NULL,
    referrer INTEGER,
    redirected_from INTEGER,
    redirects INTEGER NOT NULL DEFAULT 0,
    result TEXT NOT NULL,
    reason TEXT,
    status INTEGER,
    attempts INTEGER NOT NULL DEFAULT 0,
    fetched_at INTEGER,
    milliseconds INTEGER,
    bytes INTEGER,
    items INTEGER NOT NULL DEFAULT 0
  );
  CREATE UNIQUE INDEX pages_by_identity ON pages (crawl, identity);
  CREATE INDEX pages_queued ON pages (crawl, host, kind) WHERE result = 'queued';

  -- Links that were not followed. They are no part of the seen set: a shorter path may yet lead to one.
  CREATE TABLE ignored_links (
    crawl INTEGER NOT NULL,
    identity TEXT NOT NULL,
    referrer INTEGER,
    reason TEXT NOT NULL,
    PRIMARY KEY (crawl, identity)
  ) WITHOUT ROWID;

  CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    crawl INTEGER NOT NULL,
    page INTEGER NOT NULL,
    json TEXT NOT NULL
  );
  CREATE INDEX items_by_page ON items (crawl, page);

  -- Pages whose item has been published, which an incremental crawl skips.
  CREATE TABLE harvested (identity TEXT PRIMARY KEY) WITHOUT ROWID;

  -- The links and items of each page that sent a validator, as deflated JSON, to stand in for it after a 304.
  CREATE TABLE readings (
    identity TEXT NOT NULL UNIQUE,
    recipe TEXT NOT NULL,
    etag TEXT,
    last_modified TEXT,
    content BLOB NOT NULL
  );
  `,
  `
  -- What each finished crawl was like, and what the checks found. A command that keeps its own items has no crawl.
  CREATE TABLE profiles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run TEXT NOT NULL,
    crawl INTEGER,
    profile TEXT NOT NULL,
    findings TEXT NOT NULL,
    accepted INTEGER NOT NULL DEFAULT 0
  );

  -- Of earlier crawls only the counts are known. One that was held had lost items, or failed too many URLs.
  INSERT INTO profiles (run, crawl, profile, findings, accepted)
  SELECT run, id, json_object('counts', json(counts)),
    iif(hold IS NULL, '[]', '[{"check":"lost-items","message":"it was held","remedy":"see crawlctl stats"}]'),
    hold IS NOT NULL AND state IN ('published', 'publishing')
  FROM crawls WHERE state IN ('published', 'publishing', 'held', 'holding') AND counts IS NOT NULL ORDER BY id;

  -- For a start page or sitemap: the links that the rules took, and those of them that have a callback.
  ALTER TABLE pages ADD COLUMN links INTEGER;
  ALTER TABLE pages ADD COLUMN item_links INTEGER;

  -- The PageSigns of each short page, and of each redirect, which has a target.
  CREATE TABLE signs (
    identity TEXT PRIMARY KEY,
    crawl INTEGER NOT NULL,
    signature TEXT NOT NULL,
    name TEXT NOT NULL,
    title TEXT NOT NULL,
    least INTEGER NOT NULL,
    said TEXT NOT NULL,
    target TEXT
  ) WITHOUT ROWID;
  CREATE TABLE junk_signatures (signature TEXT PRIMARY KEY, crawl INTEGER NOT NULL, reason TEXT NOT NULL) WITHOUT ROWID;

  -- Pages to ask for again. The loss is a page's result, or 'missing'. It is known once a published crawl has had it.
  CREATE TABLE lost_pages (
    identity TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    visit TEXT,
    depth INTEGER NOT NULL,
    fields TEXT,
    loss TEXT,
    is_known INTEGER NOT NULL DEFAULT 0,
    forgotten INTEGER NOT NULL DEFAULT 0,
    tries INTEGER NOT NULL DEFAULT 0,
    first_crawl INTEGER,
    last_crawl INTEGER,
    first_at INTEGER NOT NULL,
    last_at INTEGER NOT NULL
  );
  -- When the operator had pages forgotten.
  CREATE TABLE forgettings (at INTEGER NOT NULL);

  INSERT OR IGNORE INTO lost_pages (identity, url, visit, depth, loss, is_known, tries, first_crawl, last_crawl, first_at, last_at)
  SELECT asked.identity, asked.url, asked.visit, asked.depth,
    CASE WHEN lost.status IN (404, 410) THEN 'missing' WHEN lost.result = 'done' THEN 'blank' ELSE lost.result END,
    state = 'published', 1, crawls.id, crawls.id, saved_at, saved_at
  FROM pages AS lost JOIN crawls ON crawls.id = lost.crawl JOIN pages AS asked ON asked.id = coalesce(lost.redirected_from, lost.id)
  WHERE state != 'crawling' AND (lost.result IN ('failed', 'refused') OR lost.reason = 'no article text was found')
  ORDER BY crawls.id;
  -- A link that has always redirected to a login or the home page is junk from now on, and no news.
  INSERT OR IGNORE INTO lost_pages (identity, url, visit, depth, loss, is_known, tries, first_crawl, last_crawl, first_at, last_at)
  SELECT identity, url, visit, depth, 'missing', 1, 1, crawls.id, crawls.id, saved_at, saved_at
  FROM pages JOIN crawls ON crawls.id = crawl
  WHERE state = 'published' AND result = 'redirected' AND redirected_from IS NULL
    AND pages.id NOT IN (SELECT redirected_from FROM pages WHERE redirected_from IS NOT NULL AND items > 0);

  -- What has been published of each page. The id stays when the page moves. The url may hold a login.
  CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    identity TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    depth INTEGER NOT NULL,
    crawl INTEGER,      -- the last whose file has its items
    recrawled INTEGER,  -- the change that has newer items than any file
    born_at INTEGER NOT NULL,
    checked_at INTEGER NOT NULL,
    listed_at INTEGER,
    missing_since INTEGER,
    gone_at INTEGER,
    idle_reads INTEGER NOT NULL DEFAULT 0,
    failed_reads INTEGER NOT NULL DEFAULT 0,
    ${VERSION_COLUMNS},
    visit TEXT
  );
  CREATE INDEX records_by_title ON records (title) WHERE title IS NOT NULL;
  CREATE INDEX records_gone ON records (gone_at) WHERE gone_at IS NOT NULL;
  CREATE INDEX records_by_text ON records (text);
  CREATE INDEX records_by_canonical ON records (canonical) WHERE canonical IS NOT NULL;

  -- Each address of a page leads to its record. Null until that has been looked for, and 0 where there is none.
  ALTER TABLE harvested ADD COLUMN record INTEGER;
  CREATE INDEX harvested_unrecorded ON harvested (identity) WHERE record IS NULL;
  -- The addresses that were forgotten still tell whose items the older files have.
  CREATE TABLE forgotten_addresses (identity TEXT PRIMARY KEY, record INTEGER NOT NULL) WITHOUT ROWID;

  -- What a crawl saw of a page. The owner is the page whose record it belongs to, where that is another.
  CREATE TABLE versions (
    crawl INTEGER NOT NULL,
    identity TEXT NOT NULL,
    change TEXT NOT NULL,
    owner TEXT,
    url TEXT,
    ${VERSION_COLUMNS},
    UNIQUE (crawl, identity)
  );
  CREATE INDEX versions_by_canonical ON versions (crawl, canonical) WHERE canonical IS NOT NULL;
  -- The newest date that a sitemap or feed gave for the page.
  ALTER TABLE pages ADD COLUMN listed_at INTEGER;

  -- Each record's 'new', 'changed' and 'gone', in the order of publishing. The items are in the crawl's file, or here
  -- as JSON lines for a recrawl, which has no crawl.
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    record INTEGER NOT NULL,
    op TEXT NOT NULL,
    url TEXT NOT NULL,
    crawl INTEGER,
    at INTEGER NOT NULL,
    items TEXT
  );

  -- A checkpoint's cookies, as JSON. Those of a crawl with a saved login are sealed with a key made from that login.
  CREATE TABLE cookies (
    crawl INTEGER NOT NULL,
    domain TEXT NOT NULL,
    content BLOB NOT NULL,
    is_sealed INTEGER NOT NULL,
    PRIMARY KEY (crawl, domain)
  );

  -- Which edition of CLEAN_URLS the identities have been through, or 0, and a figure that rises with each recrawl.
  CREATE TABLE memory (cleaning INTEGER NOT NULL, recrawls INTEGER NOT NULL);
  INSERT INTO memory VALUES (0, 0);

  -- Only for a replay: when the oldest page of its archive was fetched. What it saw of the site may be that old.
  ALTER TABLE crawls ADD COLUMN archived_since INTEGER;

  -- What the articles preset took a page for, and where the crawl saw it listed as an article.
  ALTER TABLE pages ADD COLUMN page_type TEXT;
  ALTER TABLE pages ADD COLUMN listed_in TEXT;
  -- The same types from published crawls, with the site's feeds and sitemaps.
  CREATE TABLE known_pages (
    identity TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    type TEXT NOT NULL,
    read_at INTEGER NOT NULL
  ) WITHOUT ROWID;
  `,
  `
  -- Each answer, or lack of one, after which its page was asked for again. The page's own row has only the last.
  CREATE TABLE retries (crawl INTEGER NOT NULL, page INTEGER NOT NULL, at INTEGER NOT NULL, reason TEXT NOT NULL);
  CREATE INDEX retries_by_page ON retries (crawl, page);

  -- The limit for each host from that time on. Null is no limit.
  CREATE TABLE speeds (crawl INTEGER NOT NULL, at INTEGER NOT NULL, pages_per_second REAL);
  `,
];
