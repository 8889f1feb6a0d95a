import { expect } from 'vitest';
import { links, rateOf, site, spider } from '../crawl/sample-site.js';
import { fleet } from '../support/fleet.js';
import { browserTest, dashboard, shows } from './browser.js';

const withSpider = (url: string, settings = {}) => fleet({ 'projects/p/spiders/s.json': spider(url, settings) });

browserTest("the site's request rate follows the speed control, and stops on a pause", async () => {
  let throttling = false;
  const { url, pages } = await site(5000, () => (throttling ? { status: 429 } : undefined));
  const { page, go, press, card, tile } = await dashboard(withSpider(url, { MAX_PAGES_PER_SECOND: 2 }).home);
  const rateOfLast = (count: number) => rateOf(pages().slice(-count));
  await go('/spiders/p/s');
  await shows(page.locator('main'), 'No crawl to show');
  await press('Start');
  await shows(card('Speed'), '2 pages a second');

  await press('25/s');
  await expect.poll(() => rateOfLast(15)).toBeGreaterThan(6);
  await shows(card('Pages a minute'), /Set speed ?1,500/);

  await page.getByLabel('Pages a second').fill('3');
  await press('Set');
  await shows(card('Speed'), 'At most 3 pages a second');
  const before = pages().length;
  await expect.poll(() => pages().length).toBeGreaterThan(before + 6);
  await expect.poll(() => rateOfLast(6)).toBeLessThan(4);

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
