import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/http-server.js';
import { scratch } from '../support/scratch.js';
import { crawl, sql } from './crawler-process.js';
import { range, site, spider } from './sample-site.js';

/** Loopback ports, each a host to the crawler, that never close an idle connection. */
async function keepAliveHosts(count: number) {
  const { server } = await serve((request, response) => {
    response.writeHead(request.url === '/robots.txt' ? 404 : 200, { 'content-type': 'text/html' }).end('<h1>item</h1>');
  });
  server.keepAliveTimeout = 0;
  const ports = range(count).map(() => createServer((socket) => server.emit('connection', socket)));
  onTestFinished(() => ports.forEach((port) => void port.close()));
  await Promise.all(ports.map((port) => once(port.listen(0, '127.0.0.1'), 'listening')));
  return ports.map((port) => `http://127.0.0.1:${port.address().port}/item/1`);
}

test('a crawl of more keep-alive hosts than it may open files is whole', async () => {
  const urls = await keepAliveHosts(300);
  const { failure, counts } = await crawl(scratch(), spider(urls, { RETRY_TIMES: 0 }), { shell: 'ulimit -n 256' });
  expect({ failure, counts }).toMatchObject({ failure: null, counts: { items: 300, failed: 0 } });
});

test('a crawl that does reach the limit names it, blames no page, and continues under a higher one', async () => {
  let isSlow = true;
  const shop = await site(150, (path) => (isSlow && path.startsWith('/item/') ? new Promise(() => {}) : undefined));
  const many = { CONCURRENT_REQUESTS: 150, CONCURRENT_REQUESTS_PER_DOMAIN: 150, AUTOTHROTTLE_ENABLED: false };
  const [home, definition] = [scratch(), spider(shop.url, many)];
  const { failure, output } = await crawl(home, definition, { shell: 'ulimit -n 64' });
  expect([failure.detail, output]).toEqual([expect.stringContaining('raise ulimit -n'), null]);
  expect(sql(home, "SELECT url FROM pages WHERE result = 'failed'")).toEqual([]);
  isSlow = false;
  expect((await crawl(home, definition)).items).toHaveLength(150);
});
