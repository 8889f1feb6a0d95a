import { execa } from 'execa';
import { expect, test } from 'vitest';
import { beginCrawl } from '../../src/dataset/crawls.js';
import { withDataset } from '../../src/dataset/open-dataset.js';
import * as replies from '../../src/model/crawl-views.js';
import { spiderFindings } from '../../src/model/finding-views.js';
import { fleetOverview } from '../../src/model/fleet-views.js';
import { heldCrawl, heldPreview, lostPages } from '../../src/model/held-crawl.js';
import { itemAnalysis } from '../../src/model/item-analysis.js';
import { crawlSpeed, runDetail, runTelemetry } from '../../src/model/run-views.js';
import { spiderDetail } from '../../src/model/spider-detail.js';
import { urlTest } from '../../src/model/url-test.js';
import { fleet } from '../support/fleet.js';
import { serve as serveSite } from '../support/http-server.js';
import { testWith } from '../support/programs.js';
import { serve } from '../support/server.js';

const SECRET = 'sesame-0123456789';
const SPIDER = '/api/v1/projects/p/spiders/shop';

async function shop(settings = {}, robots = '') {
  const stock = { pages: 12 };
  const site = await serveSite((request, response) => {
    if (request.url === '/robots.txt') return response.end(robots);
    response.writeHead(request.url === '/item/0' ? 404 : 200, { 'content-type': 'text/html' });
    const links = Array.from({ length: stock.pages }, (_, index) => `<a href="/item/${index}">more</a>`);
    response.end(`<h1>${request.headers['x-api-key']}</h1>${links.join('')}`);
  });
  const definition = {
    start_urls: [`${site.origin}/?token=${SECRET}`],
    rules: [{ allow: ['/item/'], callback: 'parse_item' }],
    callbacks: { parse_item: { extract: { name: { css: 'h1::text' } } } },
    settings: { MAX_PAGES_PER_SECOND: 0, DEFAULT_REQUEST_HEADERS: { 'X-Api-Key': SECRET }, ...settings },
  };
  return { site, stock, ...fleet({ 'projects/p/spiders/shop.json': definition }) };
}

test('shows a crawl as OpenAPI describes it, without its secrets, and accepts a held one', async () => {
  const { home, run, stock } = await shop();
  const [server, first] = await Promise.all([serve(home, { args: ['--allow-private'] }), run(['p', '--json'])]);
  const answers = [
    [spiderDetail, server.get(SPIDER), { spider: { state: 'ok', itemTrend: [11] } }],
    [fleetOverview, server.get('/api/v1/fleet'), { total: 1 }],
    [
      runDetail.extend(runTelemetry.shape),
      server.get(`/api/v1/runs/${JSON.parse(first.stdout).run}`),
      { status: 'finished' },
    ],
    [replies.spiderStats, server.get(`${SPIDER}/stats`), { items: 11 }],
    [
      replies.crawlActivity.extend({ speed: crawlSpeed }),
      server.get(`${SPIDER}/activity`),
      { progress: { failed: 1 }, speed: { configured: null } },
    ],
    [replies.crawlProgress.extend({ speed: crawlSpeed }), server.get(`${SPIDER}/progress`), { items: 11, retries: 0 }],
    [replies.urlList, server.get(`${SPIDER}/urls?status=errors,3xx`), { total: 1 }],
    [replies.urlInspection, server.get(`${SPIDER}/inspect?url=/item/1`), { items: [{ name: '***' }] }],
    [replies.pathTree, server.get(`${SPIDER}/paths?depth=1`), { root: { urls: 13 } }],
    [itemAnalysis, server.get(`${SPIDER}/analysis`), { items: 11 }],
    [urlTest, server.post(`${SPIDER}/test`, { url: '/item/2' }), { response: { status: 200 } }],
  ];
  for (const [schema, reply, expected] of answers) {
    const { body } = await reply;
    expect(body).toMatchObject(expected);
    expect(schema.parse(body)).toEqual(body);
    expect(JSON.stringify(body)).not.toContain(SECRET);
  }

  stock.pages = 3;
  await run(['p']);
  const { held } = (await server.get('/api/v1/held')).body;
  expect(heldCrawl.parse(held[0])).toMatchObject({ spider: 'shop', items: 2 });
  for (const [schema, path, expected] of [
    [spiderFindings, 'findings', { total: 1 }],
    [heldPreview, 'held', { items: 2, edited: false }],
    [lostPages, 'held/lost', { total: 9, recorded: true }],
  ]) {
    const { body } = await server.get(`${SPIDER}/${path}`);
    expect([body, schema.parse(body)]).toMatchObject([expected, body]);
    expect(JSON.stringify(body)).not.toContain(SECRET);
  }
  expect((await server.post('/api/v1/projects/p/accept')).body.accepted).toMatchObject([{ spider: 'shop' }]);
  expect((await server.get(SPIDER)).body).toMatchObject({ held: null, spider: { state: 'ok', itemTrend: [11, 2] } });
});

test("reports a live crawl's speed and why it is slower, and tests no private URL unless allowed", async () => {
  const { home, site } = await shop({ MAX_PAGES_PER_SECOND: 5 }, 'User-agent: *\nCrawl-delay: 2');
  const server = await serve(home);
  const { body: refused } = await server.post(`${SPIDER}/test`, { url: '/item/2' });
  expect([refused.response, site.requests]).toEqual([null, []]);

  const { run } = (await server.post('/api/v1/projects/p/runs', { spiders: ['shop'] })).body;
  const speed = async () => (await server.get(`${SPIDER}/activity`)).body.speed;
  const slowed = { reason: expect.stringContaining('Crawl-delay'), pagesPerSecond: 0.5 };
  await expect.poll(speed).toEqual({ configured: 5, override: null, slowed, run, state: 'running' });
  await server.post('/api/v1/projects/p/speed', { spiders: ['shop'], pagesPerSecond: 0.1 });
  await expect.poll(speed).toMatchObject({ override: 0.1, slowed: null });
  await server.post(`/api/v1/runs/${run}/cancel`);
  await expect.poll(async () => (await server.get('/api/v1/status')).body.live).toEqual([]);
});

test('a fifth URL test at once gets 429 on either API, and is taken once the others have ended', async () => {
  const waiting = [];
  let isHolding = true;
  const site = await serveSite((request, response) => {
    if (isHolding && request.url !== '/robots.txt') waiting.push(response);
    else response.end();
  });
  const { home } = fleet({ 'projects/p/spiders/shop.json': { start_urls: [`${site.origin}/`] } });
  const server = await serve(home, { args: ['--allow-private'] });
  const tryUrl = (path = SPIDER) => server.post(`${path}/test`, { url: `${site.origin}/` });
  const running = [1, 2, 3, 4].map(() => tryUrl());
  await expect.poll(() => waiting.length).toBe(4);
  for (const { status, headers, body } of [await tryUrl(), await tryUrl('/api/1/crawlers/p:shop')]) {
    expect([status, headers.get('retry-after'), body.error.code]).toEqual([429, '2', 'busy']);
  }
  isHolding = false;
  for (const response of waiting) response.end();
  expect((await Promise.all(running)).map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  expect((await tryUrl()).status).toBe(200);
});

testWith('pgrep')('reads a large crawl in a child process, with the same answers and errors', async () => {
  const { home } = fleet({});
  withDataset(`${home}/data/p/shop`, (dataset) => {
    beginCrawl(dataset, 'run', 'hash', Date.now());
    dataset.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)
      INSERT INTO pages (crawl, identity, url, host, kind, source, visit, depth, result)
      SELECT 1, 'http://a.example/' || i, 'http://a.example/' || i, 'a.example', 'page', 'link', '{}', 1, 'done' FROM n`);
  });
  const server = await serve(home);
  const children = () => execa('pgrep', ['-P', String(server.child.pid)], { reject: false });
  const views = Promise.all(
    ['paths', 'activity', 'stats', 'urls?match=/29999', 'paths?prefix=no%20url'].map((view) =>
      server.get(`${SPIDER}/${view}`),
    ),
  );
  await expect.poll(async () => (await children()).stdout, { interval: 5 }).not.toBe('');
  expect((await views).map(({ body }) => body)).toMatchObject([
    { root: { urls: 30_000 } },
    { progress: { done: 30_000 } },
    { totals: { results: { done: 30_000 } } },
    { total: 1, urls: [{ url: 'http://a.example/29999' }] },
    { error: { code: 'invalid_request', message: expect.stringContaining('not a web address') } },
  ]);
});
