import { expect } from 'vitest';
import { frontPage, newsSite, newsSpider, prose, stories, story } from '../crawl/news-site.js';
import { titles } from '../crawl/sample-site.js';
import { crawlctl } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { testWithPostgres as test } from '../support/postgres.js';
import { clusters } from './cluster.js';

const cluster = clusters();

test("a worker reads young items again, and its changes reach the submitter's record", async () => {
  const pages = frontPage(stories('a', 'b', 'c'));
  const { url, asked } = await newsSite(pages);
  const c = await cluster();
  const f = fleet({ 'projects/p/spiders/s.json': newsSpider(url, { revisit: '3d' }, { ARCHIVE: true }) });
  await c.worker('w1');
  expect((await f.run(['p', '-q', ...c.flags])).stderr).toContain('ARCHIVE has no effect on a cluster');
  asked();
  Object.assign(pages, { '/news/a': story('a', { text: prose('corrected') }), '/news/b': 410 });
  await f.run(['p', ...c.flags]);
  expect([titles(f.items('s')), asked()]).toEqual([['a'], ['/news/a 200', '/news/b 410', '/news/c 304']]);
  const { stdout } = await crawlctl(f.home, ['export', 'p', 's', '--all', '--json']);
  expect(titles(JSON.parse(stdout).filter(({ gone }) => gone))).toEqual(['b']);
});
