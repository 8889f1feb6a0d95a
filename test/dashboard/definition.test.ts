import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { blog, feedOf } from '../crawl/preset/blog.js';
import { site, spider, titles } from '../crawl/sample-site.js';
import { certificate } from '../support/certificates.js';
import { fixtures } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { testWith } from '../support/programs.js';
import { browserTest, dashboard, shows } from './browser.js';

const SECRET = 'sesame-0451-open';
const FILE = 'projects/p/spiders/s.json';

function editorIn(page) {
  const field = page.getByLabel('Text of the definition');
  return {
    field,
    change: async (old: string, now: string) => field.fill((await field.inputValue()).replace(old, now)),
  };
}
const trialOf = (f, project: string, name: string) => () =>
  f.lines(`data/${project}/${name}/trial/items.jsonl`).map((line) => JSON.parse(line));

browserTest('an HTTPS site is previewed and added to an empty workspace, by keyboard, and tried', async () => {
  const [news, pair] = await Promise.all([blog(6), certificate('localhost')]);
  const secure = createServer(pair, (request, response) => news.server.emit('request', request, response));
  await once(secure.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void secure.close().closeAllConnections());
  const origin = `https://localhost:${secure.address().port}`;
  Object.assign(news.answers, { '/stream': feedOf(origin, news.posts), '/robots.txt': '' });
  const f = fleet({ '.env': `NODE_EXTRA_CA_CERTS=${pair.certFile}\n` });
  const { page, go, press, rows, card } = await dashboard(f.home);
  await go('/add?project=news');
  await page.getByLabel('Address').fill('no address');
  await page.keyboard.press('Enter');
  await shows(page.getByRole('alert'), 'is not a web address');

  await page.getByLabel('Address').fill(origin);
  await page.keyboard.press('Enter');
  await shows(page.locator('main .notice'), /^6 articles in \d+ pages/);
  await shows(rows('Articles'), `${news.posts[0].title} ${origin}${news.posts[0].path}`);
  await shows(rows('Feeds and sitemaps'), `${origin}/stream 6 entries`);
  await shows(card('Passed over'), `${origin}/latest-news/`);
  expect(f.has('projects')).toBe(false);

  await page.getByLabel('Name').fill('daily');
  await press('Add');
  await shows(page.locator(':focus'), 'Run a trial');
  await page.keyboard.press('Enter');
  await shows(page.locator('h1'), 'daily');
  await expect.poll(trialOf(f, 'news', 'daily')).toHaveLength(5);
});

browserTest('an invalid spider is mended, tested, saved past a conflict and tried', async () => {
  const shop = await site(3, (path) =>
    path.startsWith('/item/') ? `<h1>${path}</h1><b>£${path.at(-1)}</b>` : undefined,
  );
  const f = fleet({ [FILE]: spider(shop.url, { ARCHIVE: true, DEFAULT_REQUEST_HEADERS: { 'X-Shop': SECRET } }) });
  const [{ page, go, press, follow, rows, card }] = await Promise.all([dashboard(f.home), f.run(['p'])]);
  const sound = f.read(FILE);
  const broken = sound.replace('"s",', '"s"').replace('h1::text', 'b[').replace('DELAY": 0', 'DELAY": "slow"');
  f.write({ [FILE]: broken });
  const { field, change } = editorIn(page);
  await go('/spiders/p/s/definition');
  await shows(card('Errors'), /^3 errors Line 3 .*missing comma.* Line 19 .*CSS selector.* Line 25 .*"slow"/);
  expect(await page.locator('.editor .faulty').count()).toBe(3);
  expect(await field.inputValue()).toBe(broken.replace(SECRET, '***'));

  await card('Errors').getByRole('button').first().click();
  await page.keyboard.type(',');
  await shows(card('Errors'), /^2 errors Line 19 /);
  await change('\n  ,"start', ',\n  "start');
  await change('b[', 'b::text');
  await change('"slow"', '0');
  await change('{', '{ "command": "true",');
  await shows(card('Errors'), /^1 error Line 1 command: can be changed only/);
  await change(' "command": "true",', '');
  await shows(card('Errors'), /^No errors$/);
  const mended = await field.inputValue();
  await follow('History');
  await page.reload();
  await follow('Definition');
  expect(await field.inputValue()).toBe(mended);

  const asked = shop.requests.length;
  await press('Test on the latest archived pages');
  await shows(card('Archived pages'), '3 items from 3 pages');
  await rows('Archived pages').getByRole('link', { name: '/item/1' }).click();
  await expect.poll(() => page.getByLabel('URL to test').inputValue()).toContain('/item/1');
  await press('Test');
  await shows(card('Outcome'), '200 from the archive');
  expect(shop.requests).toHaveLength(asked);
  await page.getByLabel('Read the page from the archive').click();
  await page.getByLabel('URL to test').fill('/item/2');
  await press('Test');
  await shows(card('Items'), '"title": "£2"');
  expect([shop.pages().at(-1).headers['x-shop'], f.read(FILE)]).toEqual([SECRET, broken]);

  const newer = sound.replace('"s",', '"s",\n  "priority": 7,');
  f.write({ [FILE]: newer });
  await press('Save');
  await shows(card('Definition').getByRole('alert'), 'has changed since you read it');
  await shows(card('The newer file').locator('mark'), '"priority": 7');
  expect([await field.inputValue(), f.read(FILE)]).toEqual([mended, newer]);
  await press('Go on with my text');
  await press('Save');
  await press('Run a trial', card('Definition'));
  expect(f.read(FILE)).toBe(sound.replace('h1::text', 'b::text'));
  await expect.poll(() => titles(trialOf(f, 'p', 's')())).toEqual(['£0', '£1', '£2']);
  expect(await page.content()).not.toContain(SECRET);

  await change('b::text', 'i::text');
  await shows(page.locator('main .notice'), 'This result is of an earlier text');
  await press('Discard');
  await press('Discard them');
  await expect.poll(() => field.inputValue()).toBe(mended);
});

testWith('scrapy')('a Scrapy spider says where it is defined, and its addition keeps its settings', async () => {
  const addition = 'projects/p/spiders/plain.json';
  const shop = await site(0);
  const f = fleet({
    'scrapy.cfg': '[settings]\ndefault = settings\n',
    'settings.py': 'SPIDER_MODULES = ["stores"]\n',
    'stores.py': readFileSync(join(fixtures, 'scrapy/stores.py')),
    '.env': `SITE=${shop.origin}\n`,
    'projects/p/project.json': { scrapy: true },
    [addition]: { priority: 1, settings: { COLOURS: 'red' } },
  });
  const { page, server, go, press, card } = await dashboard(f.home);
  const { spiders } = (await server.get('/api/v1/fleet')).body;
  const unwritten = spiders.find(({ spider }) => spider !== 'plain').spider;
  await go(`/spiders/p/${unwritten}/definition`);
  await shows(card('Definition'), `Python code defines it; edit that on the server`);
  expect(await page.locator('textarea').count()).toBe(0);
  const shadow = await server.post('/api/v1/projects/p/sites', { url: shop.url, name: unwritten });
  expect(shadow.body.error.message).toContain('already has a spider');

  const { change } = editorIn(page);
  await go('/spiders/p/plain/definition');
  await change('red', 'blue');
  await shows(card('Errors'), /^1 error Line 3 settings: goes to Scrapy/);
  await press('Save');
  await shows(card('Definition').getByRole('alert'), 'Nothing was saved');
  await change('blue', 'red');
  await change('1', '5');
  await press('Save');
  await shows(card('Definition').locator('.notice'), /^Saved/);
  expect(JSON.parse(f.read(addition))).toEqual({ priority: 5, settings: { COLOURS: 'red' } });
});
