import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { article, site } from '../../app/batches/page-site.js';
import { crawlctl, parallelCrawl } from '../../support/commands.js';
import { testWith } from '../../support/programs.js';
import { scratch } from '../../support/scratch.js';
import { serve } from '../../support/server.js';

const FILE = 'projects/news/spiders/daily.json';
const DAILY = '/api/1/crawlers/news:daily';

async function newsroom(more = {}) {
  const pages = {
    '/': '<a href="/a/1">1</a><a href="/a/2">2</a><a href="/a/drafts/3">3</a>',
    '/a/1': article('One', 'The first story.'),
    '/a/2': article('Two', 'The second story.'),
    '/a/drafts/3': article('Three', 'A draft.'),
    '/a/unlinked': article('Unlinked', 'About a walrus.'),
  };
  const news = await site(pages);
  const settings = { DOWNLOAD_DELAY: 0, RETRY_TIMES: 0, DEFAULT_REQUEST_HEADERS: { 'X-Entry': 'open-sesame-1' } };
  const rules = [{ allow: ['/a/'], callback: 'parse_article' }];
  const home = scratch({ [FILE]: { start_urls: [`${news.origin}/`], rules, settings, ...more } });
  const read = (path: string) => readFileSync(join(home, path), 'utf8');
  return { news, pages, home, read, server: await serve(home) };
}

const curlTest = testWith('curl');

curlTest(
  'curl reindexes, polls, saves URLs, patches the config and reads why a crawl is blocked',
  async () => {
    const { news, pages, read, server } = await newsroom();
    async function curl(method: string, path: string, json?: object) {
      const body = json ? ['-H', 'Content-Type: application/json', '-d', JSON.stringify(json)] : [];
      const flags = ['-sS', '--noproxy', '*', '-u', `user:${server.key}`, '-X', method, ...body];
      return JSON.parse((await execa('curl', [...flags, server.url + DAILY + path])).stdout);
    }
    async function finish({ taskId }) {
      await expect.poll(() => curl('GET', `/tasks/${taskId}`), { interval: 200 }).toEqual({ pending: false });
      return taskId;
    }
    const patch = {
      exclusionPatterns: ['**/drafts/**'],
      maxUrls: 50,
      schedule: 'every weekday at 3:00 pm',
      safetyChecks: { beforeIndexPublishing: { maxFailedUrls: 0 } },
    };
    await finish(await curl('PATCH', '/config', patch));
    const extraUrls = news.urls('/a/unlinked');
    await finish(await curl('POST', '/urls/crawl', { urls: extraUrls, save: true }));
    expect(news.paths()).toEqual(['/a/unlinked']);
    const found = await server.post('/api/v1/search', { query: 'walrus' });
    expect(found.body.data.results).toMatchObject([{ url: extraUrls[0], spider: 'daily' }]);
    expect((await curl('GET', '?withConfig=true')).config).toMatchObject({ ...patch, extraUrls });

    await finish(await curl('POST', '/reindex'));
    const published = read('data/news/daily/latest.jsonl');
    expect(published.match(/(?<="title":")\w+/g).sort()).toEqual(['One', 'Two', 'Unlinked']);
    expect((await curl('GET', '/stats/urls')).data).toMatchObject([
      { status: 'DONE', count: 4, nbUrls: 4 },
      { status: 'SKIPPED', reason: 'excluded_by_pattern', count: 1 },
    ]);

    delete pages['/a/2'];
    const blockingTaskId = await finish(await curl('POST', '/reindex'));
    const state = await curl('GET', '');
    expect(state).toMatchObject({ blocked: true, blockingTaskId, reindexing: false, running: true });
    expect(state.blockingError).toContain('1 URL failed');
    expect(state.lastReindexEndedAt > state.lastReindexStartAt).toBe(true);
    await curl('POST', `/tasks/${blockingTaskId}/cancel`);
    expect((await curl('GET', '')).blocked).toBe(false);
    expect(read('data/news/daily/latest.jsonl')).toBe(published);
  },
  90_000,
);

test('a pause and an unfinished task outlive the server', async () => {
  const { news, pages, home, server } = await newsroom({ schedule: 'every 1 day' });
  pages['/a/1'] = () => {};
  const { taskId } = (await server.post(`${DAILY}/urls/crawl`, { urls: news.urls('/a/1') })).body;
  await expect.poll(news.paths).toEqual(['/a/1']);
  await server.post(`${DAILY}/pause`);
  await server.stop();
  pages['/a/1'] = article('One', 'The first story.');

  const next = await serve(home);
  expect((await next.get(DAILY)).body.running).toBe(false);
  expect((await next.post(`${DAILY}/reindex`)).status).toBe(409);
  await parallelCrawl(home, ['news', '--due']);
  expect((await next.get(`${DAILY}/tasks/${taskId}`)).body).toEqual({ pending: true });
  expect(news.paths()).toEqual(['/a/1']);

  expect((await crawlctl(home, ['unpause', 'news', 'daily'])).stdout).toBe('Unpaused daily.');
  expect((await next.get(DAILY)).body.running).toBe(true);
  await next.post(`${DAILY}/run`);
  await expect.poll(async () => (await next.get(`${DAILY}/tasks/${taskId}`)).body.pending).toBe(false);
  expect(news.paths()).toEqual(['/a/1', '/a/1']);
}, 90_000);

test('a config gives away no secret, comes back unharmed, and cannot reach past the operator', async () => {
  const { news, read, server } = await newsroom();
  const other = await site({}, '127.0.0.2');
  const patch = (json) => server.request('PATCH', `${DAILY}/config`, json);
  const before = read(FILE);
  const { config } = (await server.get(`${DAILY}?withConfig=true`)).body;
  expect(JSON.stringify(config)).not.toContain('sesame');
  expect((await patch(config)).status).toBe(200);

  for (const [change, status, why] of [
    [{ command: 'true' }, 403, 'command'],
    [{ settings: { CHROMIUM_PATH: '/bin/true' } }, 403, 'CHROMIUM_PATH'],
    [{ settings: { VERIFY_TLS: false } }, 403, 'VERIFY_TLS'],
    [{ settings: { ALLOW_PRIVATE_ADDRESSES: 'true' } }, 403, 'ALLOW_PRIVATE_ADDRESSES'],
    [{ settings: { PROXY_TYPE: 'inner' } }, 403, 'PROXY_TYPE'],
    [{ settings: { GENERATED_URLS: [{ template: `${other.origin}/` }] } }, 403, 'private'],
    [{ startUrls: [other.origin] }, 403, 'private'],
    [{ extraUrls: [other.origin] }, 403, 'private'],
    [{ allowed_domains: ['127.0.0.2'] }, 403, 'private'],
    [{ startUrls: [`https://127.0.0.1:${other.port}/`] }, 403, 'secret header'],
    [{ settings: { DEFAULT_REQUEST_HEADERS: { From: '***' } } }, 400, 'mask'],
    [{ actions: [{ recordExtractor: { __type: 'function', source: '() => []' } }] }, 400, 'JavaScript'],
    [{ maxUrls: 0 }, 400, 'maxUrls'],
  ]) {
    const tested = await server.post(`${DAILY}/test`, { url: news.origin, config: change });
    for (const reply of [await patch(change), tested]) {
      expect([reply.status, reply.body.error.message]).toEqual([status, expect.stringContaining(why)]);
    }
  }
  expect((await server.post(`${DAILY}/urls/crawl`, { urls: [other.origin] })).status).toBe(403);
  expect((await server.post(`${DAILY}/test`, { url: other.origin })).status).toBe(403);
  expect([read(FILE), other.requests]).toEqual([before, []]);

  await patch({ ...config, settings: { ...config.settings, DEPTH_LIMIT: 2 } });
  expect(JSON.parse(read(FILE)).settings).toEqual({ ...JSON.parse(before).settings, DEPTH_LIMIT: 2 });
  const exclusionPatterns = ['**/a/**', '!**/a/2'];
  const tested = await server.post(`${DAILY}/test`, { url: `${news.origin}/`, config: { exclusionPatterns } });
  expect(tested.body.links).toEqual(news.urls('/a/2'));
  expect((await server.get('/api/1/crawlers')).body).toEqual({
    items: [{ id: 'news:daily', name: 'daily' }],
    page: 1,
    itemsPerPage: 20,
    total: 1,
  });
  expect((await server.get('/api/1/crawlers/news:nightly')).status).toBe(404);
}, 90_000);

test('reindexes share one crawl, which pause holds and cancel stops', async () => {
  const { news, pages, server } = await newsroom();
  pages['/a/1'] = () => {};
  const [first, second] = await Promise.all([1, 2].map(() => server.post(`${DAILY}/reindex`)));
  const isPending = async ({ body }) => (await server.get(`${DAILY}/tasks/${body.taskId}`)).body.pending;
  await expect.poll(news.paths).toContain('/a/1');
  const pause = await server.post(`${DAILY}/pause`);
  await expect.poll(() => isPending(pause)).toBe(false);
  expect((await server.get(DAILY)).body).toMatchObject({ running: false, reindexing: true, lastReindexEndedAt: null });
  expect(await isPending(second)).toBe(true);

  await server.post(`${DAILY}/tasks/${first.body.taskId}/cancel`);
  await expect.poll(() => isPending(second)).toBe(false);
  expect(news.paths().filter((path) => path === '/')).toHaveLength(1);
}, 90_000);
