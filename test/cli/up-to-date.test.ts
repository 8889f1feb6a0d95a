import { expect, test } from 'vitest';
import { crawl } from '../crawl/crawler-process.js';
import { frontPage, movedTo, newsSite, newsSpider, prose, stories, story } from '../crawl/news-site.js';
import { crawlctl } from '../support/commands.js';
import { scratch } from '../support/scratch.js';

async function crawled(pages) {
  const { url } = await newsSite(pages);
  const definition = newsSpider(url);
  const home = scratch({ 'projects/p/spiders/s.json': definition });
  await crawl(home, definition);
  const exported = async () => {
    const lines = (await crawlctl(home, ['export', 'p', 's', '--all'])).stdout
      .split('\n')
      .map((line) => JSON.parse(line));
    const textOf = ({ content }) => (content.length < 50 ? content : 'as at first');
    return lines
      .map((item) => `${item.url.replace(`${url}news/`, '')}: ${textOf(item)}${item.gone ? ', gone' : ''}`)
      .sort();
  };
  return { home, definition, exported };
}

test('export --all gives the newest version of each page, whether a recrawl or a crawl found it', async () => {
  const pages = frontPage(stories('edited', 'deleted', 'walled', 'moved', 'later'));
  const { home, definition, exported } = await crawled(pages);
  Object.assign(pages, {
    '/news/edited': story('edited', { text: 'Corrected.' }),
    '/news/deleted': 404,
    '/news/walled': '<h1>Access denied</h1><article>Please try again later.</article>',
    '/news/moved': movedTo('/news/renamed'),
    '/news/renamed': story('renamed', { text: prose('moved') }),
  });
  await crawlctl(home, ['recrawl', '--all']);
  const others = ['renamed: as at first', 'walled: as at first'];
  expect(await exported()).toEqual([
    'deleted: as at first, gone',
    'edited: Corrected.',
    'later: as at first',
    ...others,
  ]);

  const night = () => crawl(home, { ...definition, revisit: '3d' });
  expect((await night()).items).toEqual([]);
  Object.assign(pages, { '/news/edited': story('edited', { text: 'Corrected again.' }), '/news/later': 410 });
  await night();
  expect(await exported()).toEqual([
    'deleted: as at first, gone',
    'edited: Corrected again.',
    'later: as at first, gone',
    ...others,
  ]);
  const { results } = JSON.parse((await crawlctl(home, ['search', 'later', '--json'])).stdout);
  expect(results).toEqual([]);
}, 60_000);

test('a recrawl of a site that answers 404 to everything marks nothing gone, and says so', async () => {
  const pages = frontPage(stories('a', 'b'));
  const { home, exported } = await crawled(pages);
  for (const path of Object.keys(pages)) pages[path] = 404;
  expect((await crawlctl(home, ['recrawl', '--all'])).stderr).toContain('p/s has lost 2 pages at once');
  expect(await exported()).toEqual(['a: as at first', 'b: as at first']);
}, 60_000);

test('test and the crawl agree on a link with a fragment, which only a pattern with a # sees', async () => {
  const pages = { ...stories('a', 'b'), '/': ['/news/a#comments', '/news/b#reply'] };
  const { url } = await newsSite(pages);
  const definition = newsSpider(url, { rules: [{ allow: ['/news/\\w$'], deny: ['#reply'], callback: 'story' }] });
  const home = scratch({ 'projects/p/spiders/s.json': definition });
  const isWanted = async (link) =>
    JSON.parse((await crawlctl(home, ['test', 'p', 's', link, '--json'])).stdout).verdict.wanted;
  expect(await Promise.all(pages['/'].map(isWanted))).toEqual([true, false]);
  expect((await crawl(home, definition)).items).toMatchObject([{ url: `${url}news/a` }]);
}, 60_000);
