import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../src/dataset/schema.js';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { pagesProfileIn } from '../../src/publish/profile/pages-profile.js';

test('links that redirected to nothing before an upgrade are no news after it, and a lost article is', () => {
  const dataset = openSqlite(':memory:');
  const page = (crawl, path, result, from = null, items = 0) =>
    dataset
      .prepare(`INSERT INTO pages (crawl, identity, url, host, kind, source, visit, depth, result, redirected_from, items)
        VALUES (?, ?, ?, 'h', 'page', 'link', '{}', 1, ?, ?, ?)`)
      .run(crawl, path, path, result, from, items).lastInsertRowid;
  dataset.exec(MIGRATIONS[0]);
  dataset.exec(
    `INSERT INTO crawls (run, definition_hash, state, started_at, saved_at) VALUES ('r', 'h', 'published', 1, 1)`,
  );
  page(1, '/members', 'redirected');
  page(1, '/story', 'done', page(1, '/short', 'redirected'), 1);
  dataset.exec(MIGRATIONS[1]);
  for (const path of ['/members', '/short']) page(2, path, 'junk');
  expect(pagesProfileIn(dataset, 2, 'earlier').junk).toMatchObject({ count: 1, url: '/short' });
});
