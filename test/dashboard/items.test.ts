import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import { findChromium } from '../../src/machine/chromium.js';
import { itemPaths, links, range, site, spider } from '../crawl/sample-site.js';
import { duckdb } from '../support/duckdb.js';
import { fleet } from '../support/fleet.js';
import { testWith } from '../support/programs.js';
import { browserTest, dashboard, shows } from './browser.js';

const SCRIPT = '<script>alert(1)</script><img src=x onerror=alert(2)>';
const SHOP = `import scrapy
class Shop(scrapy.Spider):
    name = "s"
    def __init__(self, url):
        self.start_urls = [url]
    def parse(self, response):
        for row in response.css("li"):
            n = int(row.attrib["id"])
            yield {"n": n, "id": 2**60 + n, "title": row.css("::text").get(), "url": response.urljoin(f"/%D0%B6%D1%83%D0%BA/{n}"),
                   "tags": ["red", "blue" if n % 2 else "green"], "price": None, "seller": {"name": "Anna"}}
`;

const hasPrograms = findChromium() && ['scrapy', 'duckdb'].every((name) => which.sync(name, { nothrow: true }));

async function download({ page, press }, label: string, folder: string) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(label)]);
  const path = join(folder, file.suggestedFilename());
  await file.saveAs(path);
  // The browser has used its ticket up.
  expect((await fetch(file.url())).status).toBe(401);
  return path;
}

testWith('one of chromium, scrapy and duckdb', Boolean(hasPrograms))(
  "a Scrapy spider's items are paged, searched, opened and downloaded, and stay text",
  async () => {
    const title = (n) => (n === 3 ? SCRIPT.replaceAll('<', '&lt;') : `Lamp ${n}`);
    const { url } = await site(0, () =>
      range(130)
        .map((n) => `<li id="${n}">${title(n)}</li>`)
        .join(''),
    );
    const command = `scrapy runspider shop.py -a url=${url} -s TELNETCONSOLE_ENABLED=0 -o {output}`;
    const f = fleet({ 'shop.py': SHOP, 'projects/p/spiders/s.json': { command } });
    const [view] = await Promise.all([dashboard(f.home), f.run(['p'])]);
    const { page, server, go, press, rows, card } = view;
    const pager = card('Items').locator('.pager');
    const requested = [];
    page.on('request', (request) => requested.push(request.url()));
    await go('/spiders/p/s/items');
    await shows(card('Items').locator('thead'), 'title url n id tags price');
    await shows(rows('Items').first(), `Lamp 0 ${url}жук/0 0 1152921504606846976 red, green null`);
    await shows(rows('Items').nth(3), SCRIPT);

    await page.getByRole('button', { name: 'View item 4', exact: true }).press('Enter');
    await shows(page.getByRole('dialog'), /title <script>.* seller { "name": "Anna" }/);
    expect(await page.locator('main :is(script, img)').count()).toBe(0);
    await page.keyboard.press('Escape');
    await expect.poll(() => page.locator(':focus').getAttribute('aria-label')).toBe('View item 4');

    await press('Next');
    await shows(pager, '51–100 of 130');
    await page.keyboard.press('Enter');
    await shows(pager, '101–130 of 130');
    await page.reload();
    await shows(rows('Items').first(), 'Lamp 100 ');
    await press('Previous');
    await shows(pager, '51–100 of 130');
    await shows(rows('Items'), /^View Lamp 50 .*Lamp 99 [^\n]*$/s);

    await go('/spiders/p/s/items?page=50_after_9-9.file.0');
    await shows(page.locator('.toasts'), 'That page is no longer kept');
    await shows(pager, '1–50 of 130');
    await press('Dismiss');

    await page.getByLabel('Search items').fill('BLUE жук anna');
    await shows(pager, 'Matches 1–50');
    await press('Next');
    await shows(rows('Items'), /^View Lamp 101 .*Lamp 129 [^\n]*$/s);
    await page.getByLabel('Search items').fill('price');
    await shows(card('Items'), 'No item matches');

    expect(readFileSync(await download(view, 'JSONL', f.home), 'utf8')).toBe(f.read('data/p/s/latest.jsonl'));
    for (const format of ['CSV', 'Parquet']) {
      const file = await download(view, format, f.home);
      expect(duckdb(`SELECT count(*)::INT AS items, max(n)::INT AS n FROM '${file}'`)).toEqual([
        { items: 130, n: 129 },
      ]);
    }
    expect(requested.filter((each) => each.includes(server.key))).toEqual([]);
  },
);

browserTest("a trial's items and a held crawl's are shown and downloaded as theirs", async () => {
  let listed = 40;
  const { url } = await site(40, (path) => {
    if (path === '/') return links(itemPaths(listed));
    return Number(path.split('/')[2]) >= listed ? { status: 404 } : undefined;
  });
  const { home, run } = fleet({ 'projects/p/spiders/s.json': spider(url) });
  const [view] = await Promise.all([dashboard(home), run(['p'])]);
  listed = 10;
  await run(['p']);
  await run(['p', '--limit', '3']);
  for (const [crawl, count, words] of [
    ['trial', 3, 'trial'],
    ['2', 10, 'held crawl'],
    ['1', 40, 'published crawl'],
  ]) {
    await view.go(`/spiders/p/s/items?crawl=${crawl}`);
    await shows(view.card('Items'), `${count} items of the ${words} of`);
    expect(await view.rows('Items').count()).toBe(count);
    expect(readFileSync(await download(view, 'JSONL', home), 'utf8').match(/\n/g)).toHaveLength(count);
  }
});

browserTest('a search goes on through what one request cannot read, and shows how far it is', async () => {
  const filler = 'hay '.repeat(25_000);
  const feed = range(800).map(
    (n) => `${JSON.stringify({ n, text: n === 790 ? `${filler}a sharp needle` : filler })}\n`,
  );
  const f = fleet({ 'projects/p/spiders/s.json': { command: 'mv feed {output}' }, feed: feed.join('') });
  const [{ page, go, card, rows }] = await Promise.all([dashboard(f.home), f.run(['p'])]);
  const waiting = [];
  await page.route(/after=/, (route) => void waiting.push(route));
  await go('/spiders/p/s/items?q=needle+sharp');
  for (const share of [42, 84]) {
    await shows(card('Items').getByRole('status'), `Searching: ${share}% read, 0 found`);
    await expect.poll(() => waiting.length).toBe(1);
    await waiting.pop().continue();
  }
  await shows(rows('Items'), /^View 790 …[hay ]+ sharp needle$/);
  expect(await card('Items').getByRole('status').count()).toBe(0);
});
