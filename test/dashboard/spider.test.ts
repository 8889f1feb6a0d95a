import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { itemPaths, links, range, site, spider } from '../crawl/sample-site.js';
import { fleet, project } from '../support/fleet.js';
import { testWith } from '../support/programs.js';
import { browserTest, dashboard, shows } from './browser.js';

const SECRET = 'sesame-0123456789-abcdefghij';
const PHONE = { viewport: { width: 390, height: 800 } };

/** Products with a title and a price. */
function shopSpider(url: string, settings = {}) {
  const extract = { title: { css: 'h1::text' }, price: { css: '.price::text' }, note: { css: '.note::text' } };
  return { ...spider(url, settings), callbacks: { item: { extract } } };
}

const numberIn = (path: string) => Number(path.split('/')[2]);
const product = (path: string, priceClass = 'price', note = `Made in batch ${numberIn(path)} of many`) =>
  `<h1>The product at ${path}</h1><b class="${priceClass}">£${numberIn(path) + 1}.50</b><p class="note">${note}</p>`;
const jsonLines = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join('');

function partsOf(page) {
  const figure = (name: string, within = page) => within.getByRole('figure', { name, exact: true });
  return {
    figure,
    notices: page.locator('main .notice'),
    badge: page.locator('main .badge').first(),
    dialog: page.getByRole('dialog'),
    values: (name: string) => figure(name).locator('ol'),
    focused: () => page.evaluate(() => document.activeElement.textContent),
    overflow: () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
  };
}

browserTest('says which crawl each view shows, and Accept publishes the held crawl that it showed', async () => {
  let [listed, priceClass] = [20, 'price'];
  // The secret straddles the place at which a long value is cut.
  const note = (path) => `${path} <script>alert(1)</script> ${'x'.repeat(108)}${SECRET}`.replaceAll('<', '&lt;');
  const { url } = await site(20, (path) => {
    if (path === '/') return links(itemPaths(listed));
    return path.startsWith('/item/') ? product(path, priceClass, note(path)) : undefined;
  });
  const settings = { DEFAULT_REQUEST_HEADERS: { 'X-Api-Key': SECRET } };
  const { home, run, items } = fleet({ 'projects/p/spiders/s.json': shopSpider(url, settings) });
  const [{ page, server, go, press, follow, rows, card }] = await Promise.all([dashboard(home), run(['p'])]);
  const { notices, badge, dialog, figure, values } = partsOf(page);
  await run(['p']);
  priceClass = 'cost';
  await run(['p']);

  await go('/spiders/p/s');
  await shows(values('Items in which price is filled'), /^100% 100% 0%$/);
  expect(await figure('Items in which price is filled').locator('svg rect').count()).toBe(3);
  await shows(figure('Good item'), /\/item\/0 price "£1.50" title/);
  await shows(figure('Bad item'), /\/item\/0 price null title .*<script>alert/);
  await shows(card('Why').locator('mark'), '"£1.50"\nnull');
  expect(await page.locator('main').innerHTML()).not.toMatch(/sesame|<script/);
  await shows(card('Crawl shown'), /^Showing the held crawl .* 20 items/);

  await follow('Data analysis');
  await shows(rows('Fields'), /^price 0%/m);
  priceClass = 'price';
  await press('Trial of 5 items');
  await shows(notices, /The latest trial has finished .*Accept publishes the held crawl, and nothing of this trial/);
  await shows(rows('Fields'), /^price 100%/m);
  for (const tab of ['Crawl', 'Items', 'Inspector', 'Paths', 'Data analysis']) {
    await follow(tab);
    await shows(card('Crawl shown'), /^Showing the trial of /);
  }
  await press('Show the held crawl');
  await shows(card('Crawl shown'), /^Showing the held crawl/);
  await shows(rows('Fields'), /^price 0%/m);
  await follow('History');
  await shows(rows('Latest runs'), /^[\d :-]+ trial ok .*\n[\d :-]+ held .*\n[\d :-]+ ok /);

  await press('Accept');
  await shows(dialog, /has 20 items.* price is filled in 0% of 20 items.* Item 1 .* price null/);
  expect(await dialog.innerText()).not.toMatch(/£|sesame/);
  [listed, priceClass] = [19, 'cost'];
  await run(['p']);
  await shows(notices, 'Held crawl 19 items');
  await shows(dialog, 'has 20 items');
  await press('Publish');
  await shows(page.locator('.toasts'), 'has been replaced or changed since, so nothing was accepted');
  expect(items('s')[0].price).toBe('£1.50');

  await press('Accept');
  await shows(dialog, 'has 19 items. It will be published in place of the 20 items');
  await press('Publish');
  await shows(badge, /^ok$/);
  expect(items('s').map(({ price }) => price)).toEqual(range(19).map(() => null));
  await shows(rows('Latest runs'), /^[\d :-]+ held, then accepted .*\n.* trial .*\n[\d :-]+ held, then replaced /);
  expect(await page.locator('main').innerText()).not.toMatch(/accept p s|Why|Accept/);
  expect((await server.get('/api/v1/projects/p/spiders/s/held')).body.error.code).toBe('no_crawl');
});

browserTest('lists the pages that a held crawl lost, on a phone, and keeps the reader in place', async () => {
  let isBroken = false;
  const { url } = await site(300, (path) => {
    if (isBroken && path === '/') return links(itemPaths(240));
    return isBroken && path === '/item/7' ? { status: 404 } : undefined;
  });
  const { home, run } = fleet({ 'projects/p/spiders/s.json': spider(url) });
  const [{ page, go, follow, rows, card }] = await Promise.all([dashboard(home, PHONE), run(['p'])]);
  const { notices, values, focused, overflow } = partsOf(page);
  isBroken = true;
  await run(['p']);
  await go('/spiders/p/s');
  await shows(notices, 'Lost items 61 of 300 (20.4%)');
  await shows(values('Items'), /^300 239$/);
  await shows(card('Lost pages'), '61 lost pages');

  const seen = [];
  await card('Lost pages').getByRole('button', { name: 'Next' }).focus();
  for (const first of range(7).map((at) => at * 10)) {
    await shows(rows('Lost pages').first(), first < 60 ? `/item/${240 + first} no longer linked` : /\/item\/7 .*404/);
    seen.push(...(await rows('Lost pages').getByRole('link').allInnerTexts()));
    expect(await focused()).toBe('Next');
    await page.keyboard.press('Enter');
  }
  expect(seen).toEqual([...itemPaths(300).slice(240), '/item/7'].map((path) => new URL(path, url).href));
  await page.reload();
  await rows('Lost pages').getByRole('link').click();
  await shows(card('What happened to this URL'), '404');
  await shows(card('Crawl shown'), /^Showing the held crawl/);
  await shows(card('Lost pages'), '61–61 of 61');
  expect(await focused()).toBe('Inspector');

  const tabs = page.getByRole('navigation', { name: 'Views of this spider' }).getByRole('link');
  const scrolled = await page.evaluate(() => scrollY);
  expect(await tabs.count()).toBe(8);
  for (const tab of await tabs.all()) {
    const { x, y, width } = await tab.boundingBox();
    expect([x >= 0, x + width <= 390, y >= -1 && y < 760]).toEqual([true, true, true]);
    await tab.click();
    await expect.poll(() => tab.getAttribute('aria-current')).toBe('page');
    await expect.poll(() => page.locator('.loading').count()).toBe(0);
    expect([await page.evaluate(() => scrollY), await overflow()]).toEqual([scrolled, 0]);
  }

  // Whoever is paging through the held crawl's items stays with it when a trial becomes the latest crawl.
  await go('/spiders/p/s/items');
  await card('Items').getByRole('button', { name: 'Next' }).click();
  await expect.poll(() => page.url()).toContain('page=');
  await run(['p', '--limit', '3']);
  await shows(notices, 'The latest trial has finished');
  await shows(card('Crawl shown'), /^Showing the held crawl/);
  await run(['p']);
  await go('/spiders/p/s/paths');

  rmSync(join(home, 'data/p/s/held/crawl-3.jsonl'));
  await follow('History');
  await shows(notices, /^Its held crawl was turned down[^\n]*$/);
  await shows(rows('Latest runs'), 'held, then turned down');
  await follow('Paths');
  await shows(card('Crawl shown'), /^Showing the turned down crawl/);
  await follow('History');
  expect(await page.locator('main').innerText()).not.toMatch(/accept|failed/i);
});

browserTest(
  'tells of a failed trial, a cancelled first crawl, an invalid spider and a command with no output',
  async () => {
    let isDown = true;
    const { url, pages } = await site(5000, () => (isDown ? { status: 403 } : undefined));
    const { home, run, write } = fleet({
      ...project({ own: {}, spoilt: { command: './job bad' } }),
      'projects/p/spiders/s.json': { ...spider(url, { MAX_PAGES_PER_SECOND: 5 }), schedule: 'every 1 day' },
    });
    await run(['p', 'own', 'spoilt']);
    write({ 'projects/p/spiders/spoilt.json': { start_urls: 7 } });
    const { page, go, press, follow, rows, card } = await dashboard(home);
    const { notices, badge, dialog } = partsOf(page);

    await go('/spiders/p/s/definition');
    await press('Trial of 5 items');
    await shows(notices, /^The latest trial failed blocked: .*403/);
    await follow('Crawl');
    await shows(card('Crawl shown'), /^Showing the failed trial/);
    await follow('See its log');
    await shows(page.locator('main pre, main .log'), '403');

    isDown = false;
    const before = pages().length;
    await go('/spiders/p/s');
    await press('Start');
    await shows(card('Crawl shown'), /^Showing the running crawl/);
    await expect.poll(() => pages().length).toBeGreaterThan(before + 2);
    await press('Cancel');
    await press('Cancel it');
    await shows(notices, /^Its last run was cancelled [^\n]*Nothing of it was published. See its log$/);
    await shows(card('Crawl shown'), /^Showing the cancelled crawl/);
    expect(await badge.innerText()).not.toBe('new');
    await shows(page.locator('main'), /due in (1 h|\d+ min), after a stop/);
    await follow('History');
    await shows(rows('Latest runs'), /^[\d :-]+ cancelled .*\n[\d :-]+ trial failed blocked/);

    await go('/spiders/p/own/analysis');
    await shows(
      page.locator('main'),
      'p/own keeps its own items; to see them here, have its command write to {output}',
    );
    await go('/spiders/p/spoilt');
    await shows(notices, /^This spider is invalid, so it cannot run [^\n]*start_urls[^\n]*$/);

    await press('Mute');
    await page.getByLabel('Note').fill('<b>being rewritten</b>');
    await page.getByLabel('How long').selectOption('7d');
    await press('Mute', dialog);
    await shows(
      notices,
      /^Muted until \d{4}-[\d :-]+, or until it recovers <b>being rewritten<\/b> .*\nThis spider is invalid/,
    );
    await press('Unmute');
    await shows(notices, /^This spider is invalid[^\n]*$/);
  },
);

browserTest("explains an incremental spider's warning after a quiet night, and takes only that as normal", async () => {
  let [listed, priceClass] = [20, 'price'];
  const { url } = await site(0, (path) => {
    if (path === '/') return links(itemPaths(listed));
    return path.startsWith('/item/') ? product(path, priceClass) : undefined;
  });
  const { home, run } = fleet({ 'projects/p/spiders/s.json': shopSpider(url, { DELTAFETCH_ENABLED: true }) });
  const [{ page, go, press }] = await Promise.all([dashboard(home), run(['p'])]);
  const { notices, badge, figure, values, dialog } = partsOf(page);
  [listed, priceClass] = [32, 'cost'];
  await run(['p']);
  await run(['p']);
  await go('/spiders/p/s');
  await shows(notices, /succeeded, with 1 warning .*in an earlier crawl/);
  await shows(values('Items in which price is filled'), /^100% 0% –$/);
  await shows(figure('Good item').locator('mark'), '£1.50');
  await shows(figure('Bad item'), /\/item\/20 price null/);

  await press('Accept');
  await shows(dialog, 'price is filled in 0% of 12 items');
  listed = 40;
  await run(['p']);
  await press('Take as normal');
  await shows(page.locator('.toasts'), 'nothing was accepted');
  await shows(values('Items in which price is filled'), /^100% 0% – 0%$/);
  await shows(notices, 'price is filled in 0% of 8 items');
  await press('Accept');
  await press('Take as normal');
  await shows(badge, /^ok$/);
});

browserTest(
  "finds a command's lost and bad items in a large file, and counts a held file that was edited",
  async () => {
    const item = (number) => ({
      url: `https://shop.example/${number}`,
      title: `Chair ${number}`,
      offer: { price: number + 1 },
    });
    const good = range(60_000).map(item);
    const { home, run, write, items } = fleet({
      ...project({ s: { command: 'cp feed {output}' } }),
      feed: jsonLines(good),
    });
    const [{ page, go, press, rows, card }] = await Promise.all([dashboard(home), run(['p'])]);
    const { figure, values, dialog, badge } = partsOf(page);
    // Only the end of the file is bad.
    const spoilt = good
      .slice(0, 50_000)
      .map((each, at) => (at < 35_000 ? each : { ...each, offer: { price: 'On request' } }));
    write({ feed: jsonLines(spoilt) });
    await run(['p']);
    await go('/spiders/p/s');
    await shows(values('Items'), /^60,000 50,000$/);
    expect(await badge.innerText()).toBe('held');
    await shows(values('Items whose offer.price is a number'), /^100% 70%$/);
    await shows(card('Why').locator('mark'), /^\d+\n"On request"$/);
    await shows(figure('Bad item'), 'offer.price');
    await shows(card('Lost pages'), '10,000 lost pages');
    await go('/spiders/p/s?lost=1000');
    await shows(rows('Lost pages').last(), 'https://shop.example/59999 the held crawl has no item with this URL');

    write({ 'data/p/s/held/crawl-2.jsonl': jsonLines(spoilt.slice(5, 35_000)) });
    await press('Accept');
    await shows(dialog, /has 34,995 items, as its file has been edited.* Item 1 https:\/\/shop.example\/5 /);
    await press('Publish');
    await shows(badge, /^ok$/);
    expect(items('s')).toHaveLength(34_995);
  },
);

const SCRAPY_SHOP = `import scrapy

class Shop(scrapy.Spider):
    name = "shop"
    start_urls = [open("site").read()]

    def parse(self, response):
        yield from response.follow_all(css="a", callback=self.product)

    def product(self, response):
        yield {"url": response.url, "title": response.css("h1::text").get().strip(), "price": response.css(".price::text").get()}
`;

testWith('scrapy')("explains a Scrapy spider's exceptions, lost pages and empty field", async () => {
  let isBroken = false;
  const { url } = await site(30, (path) => {
    if (!path.startsWith('/item/')) return undefined;
    return isBroken && numberIn(path) % 3 === 0 ? '<p>Sold out</p>' : product(path, isBroken ? 'cost' : 'price');
  });
  const { home, run } = fleet({
    'projects/p/project.json': { scrapy: true },
    'scrapy.cfg': '[settings]\ndefault = settings\n',
    'settings.py': 'SPIDER_MODULES = ["shop"]\nTELNETCONSOLE_ENABLED = False\n',
    'shop.py': SCRAPY_SHOP,
    site: url,
  });
  await run(['p']);
  isBroken = true;
  const [{ page, go, follow, rows, card }] = await Promise.all([dashboard(home), run(['p'])]);
  const { values, figure, badge } = partsOf(page);
  await go('/spiders/p/shop');
  await shows(badge, /^held$/);
  await shows(values('Pages on which the spider raised an exception'), /^0 10$/);
  await shows(values('Items'), /^30 20$/);
  await shows(values('Items in which price is filled'), /^100% 0%$/);
  await shows(figure('Bad item'), 'price null');
  expect(await figure('Good item').getByRole('link').innerText()).toBe(
    await figure('Bad item').getByRole('link').innerText(),
  );
  await shows(card('Lost pages'), '10 lost pages');
  const lost = await rows('Lost pages').getByRole('link').allInnerTexts();
  expect(lost.map((each) => numberIn(new URL(each).pathname)).sort((a, b) => a - b)).toEqual(
    range(10).map((at) => at * 3),
  );
  await follow('Data analysis');
  await shows(card('Crawl shown'), /^Showing the held crawl .* 20 items/);
  await shows(rows('Fields'), /^price 0% 100%/m);
});
