import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { crawl, sql } from './crawler-process.js';
import { frontPage, movedTo, newsSite, newsSpider, prose, stories, story } from './news-site.js';
import { titles } from './sample-site.js';

const NAMES = ['a', 'b', 'c'];
const tracked = (night, names = NAMES) =>
  names.flatMap((name) =>
    [`?utm_source=${night}`, `?fbclid=${night}`, `;jsessionid=${night}`].map((tail) => `/news/${name}${tail}`),
  );
const pathsOf = (items) => items.map(({ url }) => url.replace(/.*\/news\//, '')).sort();

/** Leaves what the first release would have: addresses as they were linked, and no records. */
function makeOld(home) {
  for (const table of ['records', 'versions', 'changes']) sql(home, `DELETE FROM ${table}`);
  sql(home, 'UPDATE harvested SET record = NULL');
  sql(home, `UPDATE profiles SET profile = json_object('counts', profile -> 'counts')`);
}

test('tracking parameters and a renamed slug give three items, and none the next night', async () => {
  const pages = { ...stories(...NAMES), '/': tracked(1) };
  const { url, asked } = await newsSite(pages);
  const [home, definition] = [scratch(), newsSpider(url)];
  expect(pathsOf((await crawl(home, definition)).items)).toEqual(NAMES);
  expect(asked()).toEqual(NAMES.map((name) => `/news/${name} 200`));
  Object.assign(pages, { '/news/a2': pages['/news/a'], '/news/a': movedTo('/news/a2') });
  Object.assign(pages, { '/news/b2': pages['/news/b'], '/news/b': 404, '/news/c2': pages['/news/c'] });
  pages['/'] = tracked(2, ['a2', 'b2', 'c2', 'c']);
  expect(await crawl(home, definition)).toMatchObject({ items: [], warnings: [], changes: { new: 0, gone: 0 } });
  expect(pathsOf(sql(home, 'SELECT url FROM records'))).toEqual(['a2', 'b2', 'c']);
  asked();
  expect([(await crawl(home, definition)).items, asked()]).toEqual([[], []]);
});

test('a story that is renamed with a new headline is a change of the same record', async () => {
  const pages = frontPage(stories('a'));
  const { url } = await newsSite(pages);
  const [home, definition] = [scratch(), newsSpider(url)];
  await crawl(home, definition);
  Object.assign(pages, {
    '/': ['/news/z'],
    '/news/z': story('z', { text: prose('a') }),
    '/news/a': movedTo('/news/z'),
  });
  expect(titles((await crawl(home, definition)).items)).toEqual(['z']);
  expect(sql(home, 'SELECT record, op FROM changes')).toEqual([
    { record: 1, op: 'new' },
    { record: 1, op: 'changed' },
  ]);
});

test('a site that insists on its session id is still read, and the item has none', async () => {
  const pages = { '/': ['/news/a'], '/news/a': movedTo('/news/a?PHPSESSID=1', 302), '/news/a?PHPSESSID=1': story('a') };
  const { url } = await newsSite(pages);
  const [home, definition] = [scratch(), newsSpider(url, { revisit: '1d' })];
  expect(pathsOf((await crawl(home, definition)).items)).toEqual(['a']);
  pages['/news/a?PHPSESSID=1'] = story('a', { text: prose('other') });
  expect(await crawl(home, definition)).toMatchObject({ changes: { new: 0, changed: 1 } });
});

test.each([true, false])(
  'copies give one item and wrong canonicals lose none (incremental: %s)',
  async (incremental) => {
    const copy = (name) => story(name, { canonical: `/news/${name}`, text: `Print view. ${prose(name)}` });
    const pages = frontPage({
      '/news/print/a': copy('a'),
      ...stories('a'),
      '/news/a/2': story('a', { canonical: '/news/a', text: prose('second page') }),
      '/news/print/b': copy('b'),
      ...Object.fromEntries([...'xyz'].map((name) => [`/news/${name}`, story(name, { canonical: '/' })])),
    });
    const { url } = await newsSite(pages);
    const [home, definition] = [scratch(), newsSpider(url, {}, { DELTAFETCH_ENABLED: incremental })];
    expect(pathsOf((await crawl(home, definition)).items)).toEqual(['a', 'a/2', 'print/b', ...'xyz']);
    Object.assign(pages, stories('b'), { '/news/amp/a': copy('a'), '/': [...pages['/'], '/news/b', '/news/amp/a'] });
    expect(pathsOf((await crawl(home, definition)).items)).toEqual(incremental ? [] : ['a', 'a/2', 'b', ...'xyz']);
    expect(sql(home, 'SELECT 1 FROM records')).toHaveLength(6);
  },
);

test.each([true, false])(
  'the first night with clean URLs repeats nothing, and warns of nothing (incremental: %s)',
  async (incremental) => {
    const copies = [...'12345'].map((at) => `/news/${at}/a`);
    const pages = { ...stories(...NAMES), '/': [...tracked(1), ...copies, ...tracked(1, ['dead'])] };
    for (const path of copies) pages[path] = story('a', { canonical: '/news/a' });
    const { url, asked } = await newsSite(pages);
    const home = scratch();
    const definition = newsSpider(url, {}, { DELTAFETCH_ENABLED: incremental });
    const old = { ...definition, settings: { ...definition.settings, CLEAN_URLS: false } };
    expect((await crawl(home, { ...old, safetyChecks: { ignore: ['repeated'] } })).items).toHaveLength(14);
    makeOld(home);
    asked();
    pages['/'] = [...tracked(2), ...copies, ...tracked(2, ['dead'])];
    const { items, warnings, failure } = await crawl(home, definition);
    expect([pathsOf(items), warnings, failure]).toEqual([incremental ? [] : NAMES, [], null]);
    if (!incremental) return;
    expect(asked()).toEqual(['/news/dead 404']);
    pages['/news/b'] = story('b', { text: prose('corrected') });
    expect(pathsOf((await crawl(home, { ...definition, revisit: '1d' })).items)).toEqual(['b']);
  },
);
