import { expect, test } from 'vitest';
import { crawl } from '../../crawl/crawler-process.js';
import { frontPage, movedTo, newsSite, newsSpider, prose, stories, story } from '../../crawl/news-site.js';
import { crawlctl } from '../../support/commands.js';
import { keptWorkspace } from '../../support/kept-workspace.js';
import { scratch } from '../../support/scratch.js';
import { serve } from '../../support/server.js';
import { comparable, live, parseLines, published, replayed, told } from './published.js';

const corrected = (name) => story(name, { text: `${prose(name)} This story was corrected.` });

async function newsroom(pages, more, settings = {}) {
  const definition = newsSpider((await newsSite(pages)).url, more, settings);
  const home = scratch({ 'projects/p/spiders/s.json': definition });
  const { changes, exported } = published(home);
  const read = [];
  async function news() {
    const more = await changes(read.at(-1)?.cursor);
    read.push(...more);
    expect(comparable(replayed(read))).toEqual(comparable(live(await exported())));
    return more;
  }
  const night = () => crawl(home, definition).then(news);
  return { home, definition, news, night };
}

test('an edit, a move, a withdrawal, a return and a recrawl are each one change of the same item', async () => {
  const pages = frontPage(stories('edited', 'moved', 'same', 'withdrawn'));
  const { home, news, night } = await newsroom(pages, { revisit: '3d' });
  const first = await night();
  const idOf = (name) => first.find(({ url }) => url.endsWith(name)).id;
  Object.assign(pages, {
    '/news/edited': corrected('edited'),
    '/news/elsewhere': pages['/news/moved'],
    '/news/moved': movedTo('/news/elsewhere'),
    '/news/withdrawn': 404,
  });
  const second = await night();
  expect(told(second)).toEqual(['changed edited', 'changed elsewhere', 'gone withdrawn']);
  expect(second.map(({ id }) => id)).toEqual(['edited', 'moved', 'withdrawn'].map(idOf));

  Object.assign(pages, stories('withdrawn'));
  expect(await night()).toMatchObject([{ op: 'new', id: idOf('withdrawn') }]);
  pages['/news/same'] = corrected('same');
  expect((await crawlctl(home, ['recrawl', '--all'])).exitCode).toBe(0);
  expect(await news()).toMatchObject([
    { op: 'changed', id: idOf('same'), item: { content: expect.stringContaining('corrected') } },
  ]);
});

test('a complete crawl loses the page that nothing links to, and keeps the one that failed', async () => {
  const pages = frontPage(stories('a', 'b', 'c', 'down', 'unlinked'));
  const safetyChecks = { maxLostRecordsPercentage: 100, ignore: ['failed-pages'] };
  const { night } = await newsroom(pages, { safetyChecks }, { DELTAFETCH_ENABLED: false });
  await night();
  Object.assign(pages, { '/': pages['/'].slice(0, -1), '/news/down': 503 });
  expect(told(await night())).toEqual(['gone unlinked']);
});

test('what release 0.1 published is in the feed, and the next crawl adds only what is new', async () => {
  const { home, run, json } = await keptWorkspace('0.1.0');
  const { changes, cursor, more } = await json('crawlctl changes shop');
  const { exported } = published(home, 'shop');
  for (const spider of ['catalogue', 'feed', 'news', 'prices']) {
    expect(comparable(replayed(changes.filter((one) => one.spider === spider)))).toEqual(
      comparable(await exported(spider)),
    );
  }
  expect([changes.length, more]).toEqual([22, false]);
  expect((await run('parallel-crawl shop news')).exitCode).toBe(0);
  expect(told(parseLines((await run(`crawlctl changes shop --after ${cursor}`)).stdout))).toEqual(['new 6']);
});

test('the route pages through a large crawl, keeps its numbers, and masks its secrets', async () => {
  const home = scratch({ 'projects/p/spiders/s.json': { command: 'crawl --token hunter2hunter2' } });
  const long = Array.from({ length: 5 }, (_, n) => ({ url: `u${n}`, text: 'x'.repeat(1e6) }));
  await published(home).publish(['{"id":9007199254740993,"detail":"key=1"}', { echo: 'hunter2hunter2' }, ...long]);
  const server = await serve(home);
  const path = '/api/v1/projects/p/changes';
  const answer = await fetch(`${server.url}${path}?limit=2&spider=s`, {
    headers: { authorization: `Bearer ${server.key}` },
  });
  const text = await answer.text();
  expect(text).toContain('{"id":9007199254740993,"detail":"key=1"}');
  expect(text).toContain('{"echo":"***"}');
  const second = (await server.get(`${path}?after=${JSON.parse(text).cursor}`)).body;
  const third = (await server.get(`${path}?after=${second.cursor}`)).body;
  expect([second.changes.length, second.more, told(third.changes), third.more]).toEqual([4, true, ['new u4'], false]);
  expect((await server.get(`${path}?after=${third.cursor}`)).body).toMatchObject({ changes: [], cursor: third.cursor });
  expect((await server.get(`${path}?after=1-000000000000`)).status).toBe(400);
});

const COMPLETE = { DELTAFETCH_ENABLED: false };
const LENIENT = { safetyChecks: { maxLostRecordsPercentage: 100, ignore: ['failed-pages'] } };

test('the items behind a listing that failed, or past a limit, are not gone until a whole crawl lacks them', async () => {
  const pages = { ...stories('a', 'b', 'c'), '/': ['/news/a', '/older'], '/older': ['/news/b', '/news/c'] };
  const { home, definition, news, night } = await newsroom(pages, LENIENT, COMPLETE);
  await night();
  pages['/older'] = 403;
  expect(await night()).toEqual([]);
  pages['/older'] = ['/news/b'];
  const settings = { ...definition.settings, CLOSESPIDER_PAGECOUNT: 2, CONCURRENT_REQUESTS: 1 };
  expect((await crawl(home, { ...definition, settings })).items).toHaveLength(1);
  expect(await news()).toEqual([]);
  expect(told(await night())).toEqual(['gone c']);
});

test('export --all keeps the page that failed, like the feed, after later crawls that stop at a limit', async () => {
  const pages = { ...stories('a', 'b', 'down', 'unlinked'), '/': ['/news/a', '/news/b', '/older'] };
  pages['/older'] = ['/news/down', '/news/unlinked'];
  const { home, definition, news, night } = await newsroom(pages, LENIENT, COMPLETE);
  await night();
  Object.assign(pages, { '/older': ['/news/down'], '/news/down': 503 });
  expect(told(await night())).toEqual(['gone unlinked']);
  const settings = { ...definition.settings, CLOSESPIDER_PAGECOUNT: 2, CONCURRENT_REQUESTS: 1 };
  for (let nights = 0; nights < 2; nights++) await crawl(home, { ...definition, settings });
  expect(await news()).toEqual([]);
  expect(live(await published(home).exported()).map(({ title }) => title)).toEqual(['a', 'b', 'down']);
});

test('a feed that is read many crawls later still keeps the page that failed', async () => {
  const pages = frontPage(stories('a', 'down', 'unlinked'));
  const { home, definition, news, night } = await newsroom(pages, LENIENT, COMPLETE);
  await night();
  Object.assign(pages, { '/': pages['/'].slice(0, -1), '/news/down': 503 });
  for (let nights = 0; nights < 3; nights++) await crawl(home, definition);
  expect(told(await news())).toEqual(['gone unlinked']);
});

test('a replay gives the mended items as changed, and keeps the page that the archive lacks', async () => {
  const pages = frontPage({ '/news/a': story('a', { aside: 'Ann' }), ...stories('down') });
  const { home, definition, news, night } = await newsroom(pages, LENIENT, COMPLETE);
  await night();
  pages['/news/down'] = { status: 200, headers: { 'content-encoding': 'gzip' }, body: 'no gzip' };
  await crawl(home, { ...definition, settings: { ...definition.settings, ARCHIVE: true } });
  const extract = { ...definition.callbacks.story.extract, author: { css: 'aside::text' } };
  await crawl(home, { ...definition, callbacks: { story: { extract } } }, { replay: true });
  expect(await news()).toMatchObject([{ op: 'changed', item: { author: 'Ann' } }]);
});

test('a complete replay does not undo what a recrawl has found', async () => {
  const pages = frontPage(stories('a'));
  const { home, news, night } = await newsroom(pages, {}, { ...COMPLETE, ARCHIVE: true });
  await night();
  pages['/news/a'] = corrected('a');
  await crawlctl(home, ['recrawl', '--all']);
  expect(told(await news())).toEqual(['changed a']);
  expect((await crawlctl(home, ['replay', 'p', 's'])).stderr).toMatch(/its recrawl of .* was not archived/);
  expect(await news()).toEqual([]);
});
