import { expect } from 'vitest';
import { site, spider, titles } from '../crawl/sample-site.js';
import { crawlctl } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { testWithPostgres as test } from '../support/postgres.js';
import { clusters } from './cluster.js';

const cluster = clusters();

test("a worker's walls give no item, and it fetches them and forgotten pages again", async () => {
  let answer = (path) => (/[0-3]$/.test(path) ? '<h1>Hyväksy evästeet</h1><p>Jatka lukemista.</p>' : undefined);
  const { url } = await site(6, (path) => answer(path));
  const c = await cluster();
  const f = fleet({ 'projects/p/spiders/s.json': spider(url, { DELTAFETCH_ENABLED: true }) });
  await c.worker('w1');
  await f.run(['p', ...c.flags]);
  expect(titles(f.items('s'))).toEqual(['/item/4', '/item/5']);

  await crawlctl(f.home, ['forget', 'p', 's', '--url', '/item/5']);
  answer = (path) => (path === '/' ? '<p>Nothing is listed.</p>' : undefined);
  await f.run(['p', ...c.flags]);
  expect(titles(f.items('s'))).toEqual(['/item/0', '/item/1', '/item/2', '/item/3', '/item/5']);
});
