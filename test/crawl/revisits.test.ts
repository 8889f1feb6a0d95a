import { expect, test } from 'vitest';
import { acceptSpiders } from '../../src/app/operate/accept.js';
import { workspaceIn } from '../support/databases.js';
import { scratch } from '../support/scratch.js';
import { crawl, sql, startCrawler } from './crawler-process.js';
import { daysAgo, frontPage, movedTo, newsSite, newsSpider, prose, stories, story } from './news-site.js';
import { titles } from './sample-site.js';

const corrected = (name) => story(name, { text: `${prose(name)} This story was corrected.` });
const changesIn = (home, crawl) =>
  sql(home, `SELECT op, url FROM changes WHERE crawl = ${crawl}`).map(({ op, url }) => `${op} ${url.split('/').pop()}`);

async function published(pages, more: object = { revisit: '3d' }) {
  const served = await newsSite(pages);
  const [home, definition] = [scratch(), newsSpider(served.url, more)];
  await crawl(home, definition);
  served.asked();
  return { ...served, home, definition, night: () => crawl(home, definition) };
}

test('young items are read again conditionally, and only a real change or withdrawal is news', async () => {
  const old = { '/news/old': story('old', { date: daysAgo(4) }) };
  const pages = frontPage({ ...stories('same', 'edited', 'advert', 'withdrawn', 'down', 'walled'), ...old });
  const { home, night, asked } = await published(pages);
  Object.assign(pages, {
    '/': ['/news/same', '/news/old'],
    '/news/edited': corrected('edited'),
    '/news/advert': story('advert', { aside: 'Buy a kettle' }),
    '/news/withdrawn': 404,
    '/news/down': 503,
    '/news/walled': '<h1>Access denied</h1>',
  });
  const { items, changes, warnings } = await night();
  expect(asked().join(', ').replaceAll('/news/', '')).toBe(
    'advert 200, down 503, edited 200, same 304, walled 200, withdrawn 404',
  );
  expect([titles(items), warnings]).toEqual([['edited'], []]);
  expect(changes).toEqual({ new: 0, changed: 1, unchanged: 2, gone: 1, notRead: 1 });
  expect(changesIn(home, 2)).toEqual(['gone withdrawn', 'changed edited']);

  Object.assign(pages, stories('withdrawn', 'down', 'walled'));
  expect([titles((await night()).items), changesIn(home, 3)]).toEqual([['withdrawn'], ['new withdrawn']]);
});

test('a newer lastmod brings a page back once, and again if that read failed', async () => {
  const pages = stories('a', 'b');
  const { origin, asked } = await newsSite(pages);
  const entry = (name, day) => `<url><loc>${origin}/news/${name}</loc><lastmod>${day}</lastmod></url>`;
  const [home, definition] = [scratch(), newsSpider(`${origin}/map.xml`, {}, { USE_SITEMAP: true })];
  const night = async (day, page) => {
    Object.assign(pages, {
      '/map.xml': `<urlset>${entry('a', day)}${entry('b', '2020-01-01')}</urlset>`,
      '/news/a': page,
    });
    return [titles((await crawl(home, definition)).items), asked()];
  };
  await night('2020-01-01', story('a'));
  expect(await night('2020-01-02', 503)).toEqual([[], ['/news/a 503']]);
  expect(await night('2020-01-02', corrected('a'))).toEqual([['a'], ['/news/a 200']]);
  expect(await night('2020-01-02', corrected('a'))).toEqual([[], []]);
});

test("a section's schedule brings back its own pages when it is due", async () => {
  const extract = { title: { css: 'h1::text' } };
  const sections = [
    { match: ['/news/price'], extract, schedule: 'every 1 day' },
    { match: ['/news/'], extract },
  ];
  const pages = frontPage(stories('price', 'other'));
  const { home, night, asked } = await published(pages, { rules: [], sections });
  Object.assign(pages, { '/news/price': story('dearer'), '/news/other': story('unseen') });
  expect([(await night()).items, asked()]).toEqual([[], []]);
  sql(home, 'UPDATE records SET checked_at = checked_at - 23.5 * 3600000');
  expect([titles((await night()).items), asked()]).toEqual([['dearer'], ['/news/price 200']]);
});

test('a site that has lost every article for a night has withdrawn none, until that lasts', async () => {
  const names = [...'abcdef'];
  const pages = frontPage(stories(...names));
  const { home, night } = await published(pages);
  for (const name of names) pages[`/news/${name}`] = 404;
  expect((await night()).failure).toMatchObject({ reason: 'unreachable' });
  expect((await night()).changes).toMatchObject({ gone: 0 });
  sql(home, 'UPDATE records SET missing_since = missing_since - 2 * 86400000');
  expect((await night()).changes).toMatchObject({ gone: 6 });
});

test('when the only young articles are withdrawn, an old one shows that the site is well', async () => {
  const pages = frontPage({ ...stories('a', 'b'), '/news/old': story('old', { date: daysAgo(9) }) });
  const { night, asked } = await published(pages);
  Object.assign(pages, { '/news/a': 404, '/news/b': 410 });
  expect([(await night()).changes.gone, asked()]).toEqual([2, ['/news/a 404', '/news/b 410', '/news/old 304']]);
});

test('an article whose first address dies lives on at the address of its copy', async () => {
  const pages = frontPage(stories('a', 'b'));
  const { home, night } = await published(pages);
  Object.assign(pages, { '/': ['/news/a2', '/news/b2'], '/news/a2': pages['/news/a'], '/news/b2': pages['/news/b'] });
  await night();
  Object.assign(pages, { '/news/a': 404, '/news/b': movedTo('/news/b2') });
  expect((await night()).items).toEqual([]);
  await night();
  const records = sql(home, 'SELECT url, gone_at FROM records').map(({ url, gone_at }) => [url.slice(-2), gone_at]);
  expect(records).toEqual([
    ['a2', null],
    ['b2', null],
  ]);
});

test('an article that redirects to its section is gone, and one that redirects to a login is not', async () => {
  const pages = { ...stories('a', 'b', 'c'), '/': ['/world'], '/world': ['/news/a', '/news/b', '/news/c'] };
  const { home, night } = await published(pages);
  Object.assign(pages, { '/news/a': movedTo('/world', 302), '/news/b': movedTo('/login'), '/login': '<form></form>' });
  expect([(await night()).items, changesIn(home, 2)]).toEqual([[], ['gone a']]);
});

test('neither a long wall nor teasers take the place of published articles', async () => {
  const names = [...'abcdefgh'];
  const pages = frontPage(stories(...names));
  const { home, night } = await published(pages);
  const digests = () => sql(home, 'SELECT digest FROM records');
  const before = digests();
  for (const name of names) pages[`/news/${name}`] = story(name, { text: prose('wall').repeat(20) });
  expect((await night()).failure).toMatchObject({ reason: 'blocked' });
  for (const name of names) pages[`/news/${name}`] = story(name, { text: prose(name).slice(0, 60) });
  expect([(await night()).failure?.reason, digests()]).toEqual(['held', before]);
});

test('a held crawl leaves the record alone until it is accepted', async () => {
  const pages = frontPage(stories('a', 'b'));
  const { home, definition, night } = await published(pages);
  Object.assign(pages, { '/news/a': corrected('a'), '/news/b': 410 });
  const before = sql(home, 'SELECT * FROM records');
  const held = () => crawl(home, { ...definition, safetyChecks: { minItems: 5 } });
  await held();
  expect(await held()).toMatchObject({ failure: { reason: 'held' }, items: [{ title: 'a' }] });
  expect(sql(home, 'SELECT * FROM records')).toEqual(before);
  const { workspace, store } = workspaceIn(home);
  await acceptSpiders(workspace, store, 'p', ['s']);
  expect([changesIn(home, 3), (await night()).items]).toEqual([['gone b', 'changed a'], []]);
});

test('a crawl that is killed among its revisits publishes each change once', async () => {
  const pages = frontPage(stories('a', 'b', 'c'));
  const { home, definition, night, asked } = await published(pages);
  Object.assign(pages, { '/news/a': corrected('a'), '/news/b': new Promise(() => {}), '/news/c': 404 });
  const killed = startCrawler(home, definition);
  const answered = `SELECT 1 FROM pages WHERE crawl = 2 AND source = 'revisit' AND status`;
  await expect.poll(() => sql(home, answered), { timeout: 20_000 }).toHaveLength(2);
  await killed.stop('SIGKILL');
  asked();
  pages['/news/b'] = corrected('b');
  expect([titles((await night()).items), asked()]).toEqual([['a', 'b'], ['/news/b 200']]);
  expect(changesIn(home, 2)).toEqual(['gone c', 'changed a', 'changed b']);
});
