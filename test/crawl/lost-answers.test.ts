import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { crawl } from './crawler-process.js';
import { blog, json, spiders } from './dynamic-site.js';

const WALL = '<title>Access denied</title><h1>Access denied</h1>';
const redirect = (location) => ({ status: 302, headers: { location } });

test.each([
  ['is nested too deep', '['.repeat(300), 'empty', /past a limit .*nested more than 200 deep/],
  ['is too large', json(['x'.repeat(2000)]), 'empty', /past a limit .*DOWNLOAD_MAXSIZE/],
  ['is a wall', WALL, 'blocked', /it says "Access denied"/],
])('a crawl whose only JSON answer %s is not called unreachable', async (_name, answer, reason, detail) => {
  const shop = await blog(({ pathname }) => pathname === '/posts' && answer);
  const { failure } = await crawl(scratch(), spiders.api(shop.url, { DOWNLOAD_MAXSIZE: 1000 }));
  expect(failure).toEqual({ reason, detail: expect.stringMatching(detail) });
});

test.each([
  ['is a wall', WALL, /Access denied/],
  ['redirects to another site', redirect('http://accounts.invalid/'), /not in allowed_domains/],
  ['redirects to a sign-in page', redirect('/login'), /login/],
  ['redirects to the home page', redirect('/'), /redirects here/],
])('a list whose second page %s is cut short, and says so', async (_name, answer, cause) => {
  const shop = await blog(({ pathname, search }) => (search === '?page=2' ? answer : pathname === '/login' && 'Hello'));
  const definition = spiders.api(shop.url);
  definition.sections[0].match = ['/posts'];
  const { items, warnings } = await crawl(scratch(), definition);
  expect(items).toHaveLength(3);
  const { message } = warnings.find(({ check }) => check === 'cut-short');
  expect(message).toMatch(/^1 paged list/);
  expect(message).toMatch(cause);
});

test('a filtered list that is given up after 100 pages without an item is cut short', async () => {
  const shop = await blog(({ pathname }, form) => {
    const page = Number(form.get('page') ?? 1);
    return pathname === '/posts' && json([{ id: page, title: 'a' }], { link: `<?page=${page + 1}>; rel=next` });
  });
  const definition = spiders.api(shop.url);
  definition.sections[0].json = { items: '[?id==`1`]' };
  const { warnings } = await crawl(scratch(), definition);
  expect(JSON.stringify(warnings)).toMatch(/1 paged list could not be read to the end.*set DEPTH_LIMIT/);
});

test('an incremental spider whose only form is refused fails on every night, and not just the first', async () => {
  let answer = json([{ id: 1, title: 'a' }]);
  const shop = await blog(({ pathname }) => pathname === '/search' && answer);
  const GENERATED_URLS = [{ template: `${shop.url}search`, method: 'POST', formdata: { q: 'a' }, callback: 'found' }];
  const definition = {
    ...spiders.form(shop.url, { GENERATED_URLS, DELTAFETCH_ENABLED: true }),
    callbacks: { found: { json: {} } },
  };
  const home = scratch();
  const night = async () => (await crawl(home, definition)).failure?.reason;
  expect(await night()).toBeUndefined();
  answer = { status: 403 };
  expect([await night(), await night()]).toEqual(['blocked', 'blocked']);
});
