import { expect, test } from 'vitest';
import { sql } from '../crawl/crawler-process.js';
import { itemPaths, links, site, spider } from '../crawl/sample-site.js';
import { crawlctl } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { keptWorkspace } from '../support/kept-workspace.js';

test('forgotten pages are fetched again although nothing links to them, and their items supersede the old ones', async () => {
  let listed = itemPaths(4);
  let answer = (path) => `<h1>old ${path}</h1>`;
  const { url } = await site(0, (path) =>
    path === '/' ? links(listed) : path.startsWith('/item') ? answer(path) : undefined,
  );
  const { home, json } = fleet({ 'projects/p/spiders/s.json': spider(url, { DELTAFETCH_ENABLED: true }) });
  const ctl = (...words) => crawlctl(home, words);
  const forget = async (...flags) => JSON.parse((await ctl('forget', 'p', 's', '--json', ...flags)).stdout);
  await json(['p']);
  listed = ['/item/4'];
  await json(['p']);
  // As after any later crawl, only the identities and the published file are left of the first.
  sql(home, 'DELETE FROM pages WHERE crawl = 1');

  const [all, matched, none, bad] = await Promise.all([
    forget('--all', '--dry-run'),
    forget('--match', '[34]$', '--dry-run'),
    ctl('forget', 'p', 's'),
    ctl('forget', 'p', 's', '--crawl', '9'),
  ]);
  expect([all.pages, matched.urls]).toEqual([5, [`${url}item/3`, `${url}item/4`]]);
  expect([none.stderr, bad.stderr]).toEqual([
    expect.stringContaining('one of --url'),
    expect.stringContaining('no published crawl 9'),
  ]);
  expect((await forget('--crawl', '1')).pages).toBe(4);
  expect((await forget('--url', '/item/0')).urls).toEqual([`${url}item/0`]);

  answer = (path) =>
    ({ '/item/0': { status: 410 }, '/item/1': '<h1>Page not found</h1>' })[path] ?? `<h1>new ${path}</h1>`;
  await json(['p']);
  const [exported, inspected, tested] = await Promise.all([
    ctl('export', 'p', 's', '--all'),
    ctl('inspect', 'p', 's', '--status', 'junk'),
    ctl('test', 'p', 's', '/item/1'),
  ]);
  expect(exported.stdout.match(/(old|new) \/item\/\d/g)).toEqual(['new /item/2', 'new /item/3', 'old /item/4']);
  expect(inspected.stdout).toMatch(/junk.*it says "Page not found"/);
  expect(tested.stdout).toMatch(/take this page for junk.*Page not found/);
});

test('what the first release stored can be forgotten', async () => {
  const { json, fetched } = await keptWorkspace('0.1.0');
  expect((await json('crawlctl forget shop news --match /news/2$')).pages).toBe(1);
  await json('parallel-crawl shop news');
  expect(fetched('news').split(' ')).toContain('2');
  expect(fetched('news').split(' ')).not.toContain('1');
});
