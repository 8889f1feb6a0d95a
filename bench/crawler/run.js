// Measures the built crawler against its targets: node bench/crawler/run.js [SECTION...]
import assert from 'node:assert';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { median, row, runSections } from '../sections.js';
import { crawlee, ours, scrapy } from './crawlers.js';
import { readPages, serveRealSite } from './real-site.js';
import { largePage, serveSite, smallPage } from './site.js';

const PAGES = 2000;
const BROWSER_PAGES = 100;
const STARTS = 11;
const ROUNDS = 3;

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

/** Runs each crawl in turn, several times over, since a machine's speed drifts. Gives the results of each round. */
async function inTurns(crawls, count = ROUNDS) {
  const rounds = [];
  while (rounds.length < count) {
    const round = {};
    for (const [name, crawl] of Object.entries(crawls)) round[name] = await crawl();
    rounds.push(round);
  }
  return rounds;
}

const medianOf = (rounds, name, key) => median(rounds.map((round) => round[name][key]));
const cpuRatio = (rounds, one, other) => median(rounds.map((round) => round[one].cpuSeconds / round[other].cpuSeconds));

function compareWithPeer(name, rounds, target) {
  for (const { own, other } of rounds)
    assert.deepEqual(comparable(own.items), comparable(other.items), `${name} gave other items`);
  row(`${name}: pages per CPU second`, rounds[0].other.items.length / medianOf(rounds, 'other', 'cpuSeconds'), '');
  row(`${name}: peak RSS`, medianOf(rounds, 'other', 'peakMb'), 'MB');
  row(`ours against ${name}: pages per CPU second`, cpuRatio(rounds, 'other', 'own'), 'x', target);
}

const against = (name, peer, atLeast) => () =>
  onSite({ pages: PAGES, render: largePage }, async ({ startUrl }) => {
    compareWithPeer(name, await inTurns({ own: () => ours(startUrl), other: () => peer(startUrl) }), { atLeast });
  });

/** Gives `work` the pages of the folder in REAL_PAGES, repeated until they are about `count`, and two ways to crawl them. */
async function onRealSite(count, work) {
  const saved = readPages(process.env.REAL_PAGES);
  const { startUrl, pages, close } = await serveRealSite(saved, Math.ceil(count / saved.length));
  const crawl = (callback) => async () => {
    const extract = { title: { css: 'title::text' } };
    const result = await ours(startUrl, { allow: '/saved/\\d+$', callback, extract });
    assert.equal(result.items.length, pages, 'some pages gave no item, or were taken for copies');
    return result;
  };
  try {
    await work({ startUrl, pages, selector: crawl('story'), article: crawl('parse_article') });
  } finally {
    close();
  }
}

async function real() {
  for (const count of [1, PAGES]) {
    await onRealSite(count, async ({ pages, selector, article }) => {
      const rounds = await inTurns({ selector, article }, 5);
      const name = `${pages} real pages`;
      for (const kind of ['selector', 'article'])
        row(`${name}, ${kind}: CPU a page`, (1000 * medianOf(rounds, kind, 'cpuSeconds')) / pages, 'ms');
      // A single pass is mostly the start, and code that has yet to be compiled.
      const target = count === PAGES ? { atMost: 1.8 } : {};
      row(`${name}, article against selector: CPU`, cpuRatio(rounds, 'article', 'selector'), 'x', target);
      const peakMb = Math.max(...rounds.map((round) => round.article.peakMb));
      row(`${name}, article: highest peak RSS`, peakMb, 'MB', { atMost: 150 });
    });
  }
}

const realAgainstScrapy = () =>
  onRealSite(PAGES, async ({ startUrl, selector }) => {
    const rounds = await inTurns({ own: selector, other: () => scrapy(startUrl, 'scrapy_titles.py') });
    compareWithPeer('Scrapy on real pages', rounds);
  });

const withRealPages = (name, run) => () =>
  process.env.REAL_PAGES
    ? run()
    : console.log(`${name}: left out, because REAL_PAGES does not name a folder of *.html.gz pages`);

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
  articles: { run: footprint('articles', 'parse_article', 150) },
  scrapy: { run: against('Scrapy', scrapy, 10), needs: ['scrapy'] },
  real: { run: withRealPages('real', real) },
  'real-scrapy': { run: withRealPages('real-scrapy', realAgainstScrapy), needs: ['scrapy'] },
  crawlee: { run: against('Crawlee', crawlee, 4) },
  browser: { run: browser, needs: ['chromium', 'chromium-browser', 'google-chrome'] },
  start: { run: start },
  repeat: { run: repeat },
  scale: { run: scale },
};

await runSections(sections);
