// Measures the built crawler against its targets: node bench/crawler/run.js [SECTION...]
import assert from 'node:assert';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { row, runSections } from '../sections.js';
import { crawlee, ours, scrapy } from './crawlers.js';
import { largePage, serveSite, smallPage } from './site.js';

const PAGES = 2000;
const BROWSER_PAGES = 100;
const STARTS = 11;

async function onSite(shape, work) {
  const site = await serveSite(shape);
  try {
    return await work(site);
  } finally {
    site.close();
  }
}

async function crawlAll(shape, options) {
  const result = await onSite(shape, ({ startUrl }) => ours(startUrl, options));
  assert.equal(result.items.length, shape.pages);
  return result;
}

const comparable = (items) =>
  items.map(({ url, title, price, tags }) => JSON.stringify([url, title, price, tags])).sort();

const against = (name, peer, atLeast) => () =>
  onSite({ pages: PAGES, render: largePage }, async ({ startUrl }) => {
    const own = await ours(startUrl);
    const other = await peer(startUrl);
    assert.deepEqual(comparable(own.items), comparable(other.items), `${name} gave other items`);
    row(`${name}: pages per CPU second`, PAGES / other.cpuSeconds, '');
    row(`${name}: peak RSS`, other.peakMb, 'MB');
    row(`ours against ${name}: pages per CPU second`, other.cpuSeconds / own.cpuSeconds, 'x', { atLeast });
  });

const footprint = (name, callback, atMost) => async () => {
  const { cpuSeconds, peakMb } = await crawlAll({ pages: PAGES, render: largePage }, { callback });
  row(`${name}: pages per CPU second`, PAGES / cpuSeconds, '');
  row(`${name}: peak RSS`, peakMb, 'MB', { atMost });
};

async function browser() {
  for (const [strategy, atMost] of Object.entries({ hybrid: 500, browser_only: 600 })) {
    const settings = { CLOUDFLARE_ENABLED: true, CLOUDFLARE_STRATEGY: strategy };
    const shape = { pages: BROWSER_PAGES, render: largePage, challenged: true };
    const { peakMb } = await crawlAll(shape, { settings, tree: true });
    row(`${strategy}: peak PSS over ${BROWSER_PAGES} pages`, peakMb, 'MB', { atMost });
  }
}

const start = () =>
  onSite({ pages: 1, render: smallPage }, async ({ startUrl, nextRequest }) => {
    const delays = [];
    while (delays.length < STARTS) {
      const spawnedAt = performance.now();
      const [delay] = await Promise.all([nextRequest().then(() => performance.now() - spawnedAt), ours(startUrl)]);
      delays.push(delay);
    }
    row('spawn to first request, median', delays.sort((a, b) => a - b)[(STARTS - 1) / 2], 'ms', { atMost: 250 });
  });

async function scale() {
  const results = [];
  for (const pages of [20_000, 200_000]) {
    const { cpuSeconds, peakMb } = await crawlAll({ pages, render: smallPage });
    results.push({ speed: pages / cpuSeconds, peakMb });
    row(`${pages} small pages: pages per CPU second`, pages / cpuSeconds, '');
    row(`${pages} small pages: peak RSS`, peakMb, 'MB');
  }
  const [few, many] = results;
  row('200000 against 20000: speed', many.speed / few.speed, 'x', { atLeast: 0.8 });
  row('200000 against 20000: memory', many.peakMb / few.peakMb, 'x', { atMost: 1.2 });
}

const repeat = () =>
  onSite({ pages: PAGES, render: largePage, tagged: true }, async ({ startUrl, bytesMoved }) => {
    const passes = async (crawl, folder) => {
      const pass = async (name) => {
        const before = bytesMoved();
        const { cpuSeconds, peakMb } = await crawl();
        row(`${name}: pages per CPU second`, PAGES / cpuSeconds, '');
        row(`${name}: peak RSS`, peakMb, 'MB', { atMost: 120 });
        row(`${name}: crawl.db per page`, statSync(join(folder, 'crawl.db')).size / PAGES / 1024, 'KB');
        const lines = readFileSync(join(folder, 'latest.jsonl'), 'utf8').split('\n');
        return { bytes: bytesMoved() - before, lines: lines.sort() };
      };
      const first = await pass('first crawl with ETags');
      const again = await pass('unchanged site again');
      assert.deepEqual(again.lines, first.lines, 'the repeat crawl gave other items');
      row('unchanged site again: bytes against the first', (100 * again.bytes) / first.bytes, '%', { atMost: 10 });
    };
    assert.equal((await ours(startUrl, { passes })).items.length, PAGES);
  });

const sections = {
  selectors: { run: footprint('selectors', 'story', 120) },
  articles: { run: footprint('articles', 'parse_article', 200) },
  scrapy: { run: against('Scrapy', scrapy, 6), needs: ['scrapy'] },
  crawlee: { run: against('Crawlee', crawlee, 4) },
  browser: { run: browser, needs: ['chromium', 'chromium-browser', 'google-chrome'] },
  start: { run: start },
  repeat: { run: repeat },
  scale: { run: scale },
};

await runSections(sections);
