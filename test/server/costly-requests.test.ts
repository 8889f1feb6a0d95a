import { join } from 'node:path';
import { expect, test } from 'vitest';
import { beginCrawl } from '../../src/dataset/crawls.js';
import { withDataset } from '../../src/dataset/open-dataset.js';
import { fleet } from '../support/fleet.js';
import { isAlive } from '../support/processes.js';
import { KEY, serve } from '../support/server.js';

const DEFINITION = { 'projects/p/spiders/shop.json': { start_urls: ['http://127.0.0.1/'] } };

test('a body of 900,000 bad values is refused by its size, on each route that takes a list', async () => {
  const server = await serve(fleet(DEFINITION).home);
  const many = Array(900_000).fill(1);
  for (const [method, path, body] of [
    ['PATCH', '/api/1/crawlers/p:shop/config', { rules: many }],
    ['POST', '/api/1/crawlers/p:shop/test', { url: 'http://127.0.0.1/', config: { rules: many } }],
    ['POST', '/api/v1/projects/p/runs', { spiders: many }],
    ['POST', '/api/v1/projects/p/cancel', { spiders: many }],
  ]) {
    const reply = await server.request(method, path, body);
    expect([reply.status, reply.body.error.message], path).toEqual([400, expect.stringContaining('limit of 50,000')]);
  }
});

/** Each child that reads a crawl announces itself, and is then as deaf as in a long query until `release` exists. */
const STUCK_VIEWER = `if (process.argv[1].includes('viewer')) {
  const fs = require('node:fs');
  fs.appendFileSync(__dirname + '/viewers', process.pid + '\\n');
  while (fs.existsSync(__filename) && !fs.existsSync(__dirname + '/release'))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
}`;

test('clients that leave have no child started for them, and theirs is ended', async () => {
  const f = fleet({ ...DEFINITION, 'stuck.cjs': STUCK_VIEWER });
  withDataset(join(f.home, 'data/p/shop'), (dataset) => {
    const { id } = beginCrawl(dataset, 'run', 'hash', Date.now());
    dataset.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20001)
      INSERT INTO pages (crawl, identity, url, host, kind, source, visit, depth, result)
      SELECT ${id}, i, 'http://127.0.0.1/' || i, '127.0.0.1', 'page', 'link', '{}', 1, 'queued' FROM n`);
  });
  const server = await serve(f.home, {
    env: { NODE_OPTIONS: `--require ${JSON.stringify(join(f.home, 'stuck.cjs'))}` },
  });
  const spider = '/api/v1/projects/p/spiders/shop';
  function client(...paths: string[]) {
    const leaving = new AbortController();
    const options = { headers: { authorization: `Bearer ${KEY}` }, signal: leaving.signal };
    for (const path of paths) fetch(server.url + path, options).catch(() => {});
    return leaving;
  }

  const first = client(`${spider}/urls`);
  const running = Number(await f.announced('viewers'));
  const queued = client(
    ...['stats', 'activity', 'paths', 'urls?limit=1'].map((view) => `${spider}/${view}`),
    '/api/1/crawlers/p:shop/stats/urls',
  );
  // Answers without a child, by which time the requests before it are in the queue.
  await server.get(spider);
  queued.abort();
  await server.get(spider);
  first.abort();
  await expect.poll(() => isAlive(running)).toBe(false);

  f.write({ release: '' });
  expect((await server.get(`${spider}/urls`)).body.total).toBe(20_001);
  expect(f.lines('viewers')).toHaveLength(2);
  expect(server.said()).not.toMatch(/abort/i);
});
