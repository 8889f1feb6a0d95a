import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prunePages } from '../../../src/app/batches/prune-pages.js';
import { workspaceAt } from '../../../src/model/workspace.js';
import { crawlctl } from '../../support/commands.js';
import { scratch } from '../../support/scratch.js';
import { article, batch, json, site, stored } from './page-site.js';

const found = async (home, ...args) => (await json(home, ['search', ...args])).results.map(({ title }) => title);

test('refreshes pages, keeps what fails, marks what is gone, and prunes by policy', async () => {
  const pages = Object.fromEntries(
    ['same', 'edited', 'broken', 'gone'].map((name) => [`/${name}`, article(name, `Old ${name} words.`)]),
  );
  const { urls } = await site(pages);
  const home = scratch();
  await batch(home, urls('/same'), ['--project', 'other', '--policy', 'session_only']);
  await batch(home, urls('/edited', '/broken', '/gone'), ['--tags', 'docs', '--policy', '7d']);
  const chosen = async (...flags) => (await json(home, ['recrawl', '--dry-run', ...flags])).pages.map(({ url }) => url);
  expect(
    await Promise.all([
      chosen('--limit', '1'),
      chosen('--tags', 'docs', '--match', '/E*D'),
      chosen('--older-than', '1h'),
    ]),
  ).toEqual([urls('/same'), urls('/edited'), []]);

  Object.assign(pages, { '/edited': article('edited', 'Fresh words.'), '/broken': 403, '/gone': 410 });
  const report = await json(home, ['recrawl', '--all', '--delay', '0']);

  expect(report.counts).toMatchObject({ total: 4, unchanged: 1, changed: 1, failed: 1, gone: 1 });
  expect(stored(home).find(({ title }) => title === 'gone')).toMatchObject({
    gone: true,
    text: expect.stringContaining('Old'),
  });
  const [fresh, old] = await Promise.all([found(home, 'fresh', 'docs'), found(home, 'old')]);
  expect([fresh, old.sort()]).toEqual([['edited'], ['broken', 'same']]);

  const [exported, stats] = await Promise.all([crawlctl(home, ['export', 'other']), json(home, ['stats', 'batch'])]);
  expect(JSON.parse(exported.stdout)).toMatchObject({ title: 'same', content: expect.stringContaining('Old same') });
  expect(stats.storedPages).toMatchObject({ listed: 3, gone: 1, topTags: [{ tag: 'docs', pages: 3 }] });

  expect(await json(home, ['prune'])).toMatchObject({ pages: 1 });
  const nextWeek = Date.now() + 7 * 86_400_000;
  expect(prunePages(workspaceAt(home), { dryRun: true }, nextWeek)).toBe(3);
  expect(stored(home)).toHaveLength(3);
  prunePages(workspaceAt(home), { dryRun: false }, nextWeek);
  expect(stored(home)).toEqual([]);
}, 60_000);

test("reads a spider's pages again by its own definition, and leaves its files alone", async () => {
  const product = (stock) => `<h1>Kettle</h1><i>${stock}</i><p>Unwanted chatter.</p>`;
  const pages = { '/': '<a href="/p/1">one</a>', '/p/1': product('plentiful') };
  const { origin, requests } = await site(pages);
  const home = scratch({
    'projects/shop/spiders/goods.json': {
      name: 'goods',
      start_urls: [`${origin}/`],
      rules: [{ allow: ['/p/'], callback: 'product' }],
      callbacks: { product: { extract: { name: { css: 'h1::text' }, stock: { css: 'i::text' } } } },
      settings: { DOWNLOAD_DELAY: 0, USER_AGENT: 'Shopbot/1' },
    },
  });
  await crawlctl(home, ['crawl', 'shop', 'goods']);
  pages['/p/1'] = product('scarce');

  expect(await json(home, ['recrawl', '--all'])).toMatchObject({ exitCode: 0, counts: { total: 1, changed: 1 } });

  expect(requests.at(-1)).toMatchObject({ path: '/p/1', headers: { 'user-agent': 'Shopbot/1' } });
  expect((await json(home, ['search', 'kettle'])).results).toMatchObject([{ spider: 'goods', snippet: 'scarce' }]);
  expect(readFileSync(join(home, 'data/shop/goods/latest.jsonl'), 'utf8')).toContain('plentiful');
}, 60_000);
