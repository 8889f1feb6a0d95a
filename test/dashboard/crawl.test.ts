import { once } from 'node:events';
import { createServer } from 'node:https';
import { expect, onTestFinished } from 'vitest';
import { beginCrawl } from '../../src/dataset/crawls.js';
import { withDataset } from '../../src/dataset/open-dataset.js';
import { itemPaths, links, range, rateOf, site, spider } from '../crawl/sample-site.js';
import { certificate } from '../support/certificates.js';
import { crawlctl } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { browserTest, dashboard, shows } from './browser.js';

const withSpider = (url: string, settings = {}) => fleet({ 'projects/p/spiders/s.json': spider(url, settings) });

browserTest("the site's request rate follows the speed control, and stops on a pause", async () => {
  let throttling = false;
  const { url, pages } = await site(5000, () => (throttling ? { status: 429 } : undefined));
  const { page, go, press, card, rows, tile } = await dashboard(withSpider(url, { MAX_PAGES_PER_SECOND: 2 }).home);
  const rateOfLast = (count: number) => rateOf(pages().slice(-count));
  await go('/spiders/p/s');
  await shows(page.locator('main'), 'No crawl to show');
  await press('Start');
  await shows(card('Speed'), '2 pages a second');

  await shows(card('Pages a minute'), /Set speed ?120/);
  await press('25/s');
  await expect.poll(() => rateOfLast(15)).toBeGreaterThan(6);
  await shows(card('Pages a minute'), /Set speed ?1,500/);

  await page.getByLabel('Pages a second').fill('3');
  await press('Set');
  await shows(card('Speed'), 'At most 3 pages a second');
  const before = pages().length;
  await expect.poll(() => pages().length).toBeGreaterThan(before + 6);
  await expect.poll(() => rateOfLast(6)).toBeLessThan(4);
  await shows(card('Pages a minute'), /Set speed ?180/);
  // The legend gives the value under the pointer.
  const plot = card('Pages a minute').locator('.u-over');
  const { width } = await plot.boundingBox();
  const speeds = [];
  for (let x = 1; x < width; x += width / 40) {
    await plot.hover({ position: { x, y: 20 } });
    speeds.push(/Set speed\s*([\d,]+)/.exec(await card('Pages a minute').innerText())?.[1]);
  }
  expect([...new Set(speeds.filter(Boolean))]).toEqual(['120', '1,500', '180']);

  const newest = rows('Latest URLs').getByRole('link').first();
  await newest.focus();
  await shows(card('Latest URLs'), 'standing still');
  const [focused, done] = [await page.locator(':focus').innerText(), Number(await tile('Done').innerText())];
  await expect.poll(async () => Number(await tile('Done').innerText())).toBeGreaterThan(done + 12);
  expect(await page.locator(':focus').innerText()).toBe(focused);

  await press('Pause');
  await shows(page.locator('main .badge').first(), 'paused');
  // The page is behind the site for as long as requests go on.
  await expect.poll(async () => Number(await tile('Done').innerText()) - pages().length).toBe(0);
  const paused = pages().length;
  throttling = true;
  await press('Unpause');
  await shows(card('Speed'), /has slowed itself to .* answers 429/);
  expect(pages().length).toBeGreaterThan(paused);
});

browserTest('searches the errors, explains a URL and tests one, and a script in a page stays text', async () => {
  const script = '<script>alert(1)</script><img src=x onerror=alert(2)>';
  const { url } = await site(30, (path) => {
    if (path === '/item/0') {
      const title = script.replaceAll('<', '&lt;');
      return {
        headers: { 'x-note': script },
        body: `<title>${title}</title><h1>${title}</h1>${links(['javascript:alert(3)', '/item/1'])}`,
      };
    }
    return /\/item\/2\d/.test(path) ? { status: path.endsWith('7') ? 410 : 404 } : undefined;
  });
  const { home, run } = withSpider(url);
  const [{ page, go, press, follow, rows, card }] = await Promise.all([dashboard(home), run(['p'])]);
  await go('/spiders/p/s');
  await shows(card('Latest errors'), '10 errors');
  await page.getByLabel('Search errors').pressSequentially('GONE item');
  await shows(rows('Latest errors'), /^\S+\/item\/27 .*410[^\n]*$/);
  await rows('Latest errors').getByRole('link').click();
  await shows(card('What happened to this URL'), `Referrer ${url}`);

  await page.getByLabel('URL to inspect').fill('/item/0');
  await press('Look up');
  await shows(card('Items'), script);
  await follow('Test it now');
  await press('Test');
  await shows(card('Outcome'), /Status 200 .* Callback item /);
  await shows(card('Items'), script);
  await shows(card('Response headers'), script);
  await shows(rows('Links'), /item\/1 followed/);
  expect(await page.locator('main :is(script, img, a:not([href^="#/"], [href^="http://"]))').count()).toBe(0);
  await follow('Data analysis');
  await shows(rows('Fields'), /^title 100% text/m);
  expect(await page.locator('main :is(script, img)').count()).toBe(0);
});

const NEWS = encodeURI('/новости/');

/** Over HTTPS: flaky items, a search that takes most requests, a larger forbidden folder, and redirects that end badly. */
async function troubledSite() {
  const asked = new Set();
  const redirects = { '/old': '/older', '/older': '/missing', '/members': '/banned', '/moved': '/private/0' };
  const front = [
    ...itemPaths(48),
    ...range(70).map((n) => `/search?page=${n}`),
    ...range(90).map((n) => `/private/${n}`),
    ...['/old', '/members', '/moved', `${NEWS}большой-жук`, `${NEWS}\u202eёж`],
  ];
  const server = createServer(await certificate('localhost'), ({ url }, response) => {
    const isFlaky = Number(url.split('/item/')[1]) % 4 === 0 && !asked.has(url);
    asked.add(url);
    const status = isFlaky ? 503 : url in redirects ? 301 : ({ '/missing': 404, '/banned': 403 }[url] ?? 200);
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', location: redirects[url] ?? '' });
    const body = { '/robots.txt': 'User-agent: *\nDisallow: /private/', '/': links(front) }[url];
    response.end(body ?? `<h1>${url}</h1>`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `https://127.0.0.1:${server.address().port}/`;
}

browserTest('shows retries, where redirects end and where requests went, with paths in their own letters', async () => {
  const url = await troubledSite();
  const { home, run } = withSpider(url, { VERIFY_TLS: false, AUTOTHROTTLE_ENABLED: false });
  const [{ page, go, press, follow, rows, card }] = await Promise.all([dashboard(home), run(['p'])]);
  const ctl = async (command: string, ...args: string[]) => (await crawlctl(home, [command, 'p', 's', ...args])).stdout;
  const pager = (name: string) => card(name).locator('.pager');
  await go('/spiders/p/s');
  await shows(card('Figures'), '12 requests retried');
  await shows(card('Pages a minute'), 'Retried');
  await shows(
    rows('Latest retried URLs'),
    /^(\S+\/item\/\d+ retried after HTTP 503 Service Unavailable done 200.*\n?){10}$/,
  );
  await press('Next', card('Latest retried URLs'));
  await shows(pager('Latest retried URLs'), '11–12 of 12');
  await page.reload();
  await shows(pager('Latest retried URLs'), '11–12 of 12');
  await shows(rows('Latest errors'), `${url}missing HTTP 404 Not Found redirected from ${url}old failed 404`);
  await page.getByLabel('Search URLs').fill('ЖУК новости');
  await shows(rows('Latest URLs'), new RegExp(`^${url}новости/большой-жук done[^\n]*$`));

  await follow('Paths');
  await shows(rows('Folders'), /^https.* 139 217 .*\nsearch\?page=… 70 70 .*\nitem\/ 60 48 .*\nновости\/ 2 2 /);
  await shows(rows('Folders').last(), /^private\/ robots.txt forbids 90 URLs 0 90 /);
  expect(await ctl('paths')).toMatch(
    /search\?page=… +70 +70 .*\n +item\/ +48 +60 .*\n +новости\/ .*\n +private\/ +90 +0 /,
  );
  await card('Folders').getByRole('link', { name: 'новости/' }).press('Enter');
  await shows(card('Folders').locator('header'), '› новости/');
  await shows(page.locator(':focus'), `${url}новости/`);
  await page.goBack();
  await follow('search?page=…');

  await shows(card('URLs').getByRole('group'), /^All 70 Done 70$/);
  await press('Next', card('URLs'));
  await shows(rows('URLs').first(), 'page=50');
  const link = rows('URLs').last().getByRole('link');
  await link.focus();
  const top = await page.evaluate(() => scrollY);
  await link.press('Enter');
  await shows(card('What happened to this URL'), `${url}search?page=69`);
  await page.goBack();
  await shows(page.locator(':focus'), /^\S+page=69$/);
  expect([top > 0, await page.evaluate(() => scrollY)]).toEqual([true, top]);

  const search = page.getByLabel('Search URLs and reasons');
  await search.fill('Новости');
  await shows(rows('URLs'), /новости\/большой-жук .*\n\S+новости\/%E2%80%AEёж /);
  expect(await ctl('inspect', '--match', 'ёж НОВОСТИ')).toContain('новости/%E2%80%AEёж\n');
  await search.fill('item/4 127.0');
  await shows(card('URLs').getByRole('group'), /^All 9 Done 9 Retried 3$/);
  for (const length of [500, 5000]) {
    await search.fill('ж'.repeat(length));
    await shows(card('URLs').getByRole('alert'), 'at most');
    await search.fill('');
  }
  await card('URLs').getByRole('button', { name: 'Redirected 4' }).click();
  await shows(rows('URLs'), /\/old to \S+\/older then failed: HTTP 404 Not Found redirected 301 then failed 404/);
  await shows(rows('URLs'), /\/members to \S+ then refused: HTTP 403 Forbidden/);
  await shows(rows('URLs'), /\/moved to \S+ then skipped: robots.txt forbids it/);
  await follow(`${url}old`);
  await shows(card('What happened to this URL'), /then failed 404 Why HTTP 404 Not Found .*older redirected 301 /);
  expect(await ctl('inspect', '--status', 'redirected')).toMatch(/members .*then refused: HTTP 403/);
  await page.getByLabel('URL to inspect').fill('/новости/большой-жук');
  await page.keyboard.press('Enter');
  await shows(card('What happened to this URL'), `URL ${url}новости/большой-жук Result done 200`);
  expect(await page.locator(':focus').getAttribute('name')).toBe('url');
});

browserTest('the figures of a large crawl follow it and carry their time, and a second look-up is new', async () => {
  const { home } = withSpider('http://127.0.0.1/');
  const change = (sql: string) => withDataset(`${home}/data/p/s`, (dataset) => void dataset.exec(sql));
  withDataset(`${home}/data/p/s`, (dataset) => beginCrawl(dataset, 'run', 'hash', Date.now()));
  change(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 25000)
    INSERT INTO pages (crawl, identity, url, host, kind, source, visit, depth, result)
    SELECT 1, 'http://127.0.0.1/' || i, 'http://127.0.0.1/' || i, '127.0.0.1', 'page', 'link', '{}', 1, 'queued' FROM n`);
  const { page, go, press, card, tile } = await dashboard(home);
  const timeOf = async (name: string) => Date.parse(await card(name).locator('time').getAttribute('datetime'));
  await go('/spiders/p/s');
  await shows(tile('Queued'), '25,000');
  await shows(card('Pages a minute'), /As of \d\d:\d\d:\d\d/);
  const [readAt, changedAt] = [await timeOf('Pages a minute'), Date.now()];
  expect(readAt).toBeLessThanOrEqual(changedAt);
  change(`UPDATE pages SET result = 'done', status = 200 WHERE id <= 1000`);
  await shows(tile('Done'), '1,000');
  await expect.poll(() => timeOf('Figures')).toBeGreaterThan(changedAt);

  await go('/spiders/p/s/inspector?url=/2000');
  await shows(card('What happened to this URL'), 'Result queued');
  change(`UPDATE pages SET result = 'failed', status = 410 WHERE id = 2000`);
  await press('Look up');
  await shows(card('What happened to this URL'), 'Result failed 410');
  expect(await page.locator(':focus').innerText()).toBe('Look up');
});
