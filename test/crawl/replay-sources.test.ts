import { expect, test } from 'vitest';
import { testWith } from '../support/programs.js';
import { scratch } from '../support/scratch.js';
import { warcRecords } from '../support/warc.js';
import { crawl, spiderFolder } from './crawler-process.js';
import { blog as dynamicBlog, spiders } from './dynamic-site.js';
import { loginWith, membersSite, TOKEN } from './members-site.js';
import { blog, pathsOf, post, presetSpider } from './preset/blog.js';
import { spider } from './sample-site.js';

const REPLAY = { replay: true };
const contents = ({ items }) => items.map((item) => JSON.stringify({ ...item, scraped_at: null })).sort();

async function replaysAlike(kind) {
  const { url, requests } = await dynamicBlog();
  const [home, definition] = [scratch(), spiders[kind](url, { ARCHIVE: true })];
  const live = contents(await crawl(home, definition));
  const asked = requests.length;
  expect(live.length).toBeGreaterThan(2);
  expect([contents(await crawl(home, definition, REPLAY)), requests.length]).toEqual([live, asked]);
}

test('a replay gives the same comments', () => replaysAlike('comments'));
testWith('chromium')('a replay gives the same articles of a clicked listing', () => replaysAlike('listing'));

test.each([
  ['api', 7, (definition) => Object.assign(definition.sections[0].extract, { more: { json_path: 'title' } })],
  ['form', 6, (definition) => (definition.callbacks.found.extract.more = { css: 'h1::text' })],
])("an incremental %s spider's published items get a new field", async (kind, count, addField) => {
  const { url } = await dynamicBlog();
  const [home, definition] = [
    scratch(),
    structuredClone(spiders[kind](url, { ARCHIVE: true, DELTAFETCH_ENABLED: true })),
  ];
  await crawl(home, definition);
  addField(definition);
  const { items } = await crawl(home, definition, REPLAY);
  expect(new Set(items.filter(({ title, more }) => more === title).map(({ more }) => more)).size).toBe(count);
});

test('under the preset, a replay finds nothing changed, and the next night still finds what is new', async () => {
  const news = await blog(6);
  const [home, usual] = [scratch(), presetSpider(news.url)];
  const definition = { ...usual, settings: { ...usual.settings, ARCHIVE: true } };
  await crawl(home, definition);
  expect(await crawl(home, definition, REPLAY)).toMatchObject({ items: [], warnings: [], changes: { unchanged: 6 } });
  news.posts.unshift(post(7));
  expect(pathsOf((await crawl(home, definition)).items)).toEqual(pathsOf([post(7)]));
});

test("a saved login's cookie stays out of the archive, and a replay needs no login", async () => {
  const club = await membersSite((path) => (path === '/item/0' ? `<h1>Hello</h1><p>${TOKEN}</p>` : undefined));
  const [home, logins] = [scratch(), scratch({ 'members.json': loginWith(TOKEN) })];
  const definition = spider(club.url, { ARCHIVE: true, SESSION: 'members' });
  await crawl(home, definition, { shell: `export SCRAPAI_SESSIONS_DIR='${logins}'` });
  const records = await warcRecords(`${spiderFolder(home)}/archive`);
  expect(records.find(({ url }) => url?.endsWith('/item/0')).text).toMatch(/<p>withheld-\w+-secret<\/p>/);
  expect((await crawl(home, definition, REPLAY)).items).toHaveLength(6);
});
