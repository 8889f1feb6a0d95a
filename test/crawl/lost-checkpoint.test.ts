import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { crawl, publishedFiles, spiderFolder, sql } from './crawler-process.js';
import { site, spider } from './sample-site.js';

/** A good crawl of 20 items, and then one during whose last page `harm` is done to the spider's folder. */
async function harmed(harm) {
  const home = scratch();
  let isSecond = false;
  const shop = await site(20, async (path) => {
    if (!isSecond || path !== '/item/19') return;
    await expect.poll(() => sql(home, 'SELECT id FROM items WHERE crawl = 2').length).toBeGreaterThan(2);
    harm(spiderFolder(home), home);
  });
  const definition = spider(shop.url, { CONCURRENT_REQUESTS: 1 });
  await crawl(home, definition);
  const latest = () => readFileSync(join(spiderFolder(home), 'latest.jsonl'), 'utf8');
  const before = latest();
  isSecond = true;
  return { home, before, latest, result: await crawl(home, definition) };
}

test('a crawl whose crawl.db is deleted under it fails, and the published file stays', async () => {
  const { home, before, latest, result } = await harmed((folder) => rmSync(join(folder, 'crawl.db')));
  expect(result).toMatchObject({ exitCode: 1, failure: { detail: expect.stringMatching(/crawl\.db was deleted/) } });
  expect([latest(), publishedFiles(home).length]).toEqual([before, 1]);
});

test('a crawl whose folder is deleted under it fails, and publishes nothing', async () => {
  const { result, latest } = await harmed((folder) => rmSync(folder, { recursive: true }));
  expect(result).toMatchObject({ exitCode: 1, failure: { detail: expect.stringMatching(/crawl\.db was deleted/) } });
  expect(latest).toThrow('ENOENT');
});

test('a crawl that has fewer items than it counted fails, and the published file stays', async () => {
  const { before, latest, result } = await harmed((_folder, home) =>
    sql(home, 'DELETE FROM items WHERE id = (SELECT max(id) FROM items)'),
  );
  expect(result.failure.detail).toMatch(/19 lines for the 20 items/);
  expect(latest()).toBe(before);
});
