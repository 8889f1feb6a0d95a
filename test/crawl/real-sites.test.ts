import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawlctl } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { serve } from '../support/http-server.js';
import { scratch } from '../support/scratch.js';
import { crawl, readItems } from './crawler-process.js';
import { itemPaths, links, site, spider, titles } from './sample-site.js';

const HEADLINES = {
  rules: [{ allow: ['/p'], callback: 'page' }],
  callbacks: { page: { extract: { title: { css: 'h1::text' } } } },
};
const EVERY_NAME_IS_LOOPBACK = `require('node:dns').lookup = (_name, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]);`;

test('subdomains on one server are crawled at the rate of one', async () => {
  const times = [];
  const { port } = await serve(({ url }, response) => {
    times.push(performance.now());
    response.writeHead(url === '/p' ? 200 : 404, { 'content-type': 'text/html' }).end(`<h1>${times.length}</h1>`);
  });
  const home = scratch();
  writeFileSync(join(home, 'names.cjs'), EVERY_NAME_IS_LOOPBACK);
  const start_urls = Array.from({ length: 10 }, (_, n) => `http://s${n}.news.test:${port}/p`);
  const settings = { MAX_PAGES_PER_SECOND: 10, ALLOW_PRIVATE_ADDRESSES: true };
  const shell = `export NODE_OPTIONS="--require ${home}/names.cjs"`;
  const { items } = await crawl(home, { name: 's', start_urls, ...HEADLINES, settings }, { shell });
  expect([items.length, times.length]).toEqual([10, 20]);
  // By host it would take a tenth of a second.
  expect(times.at(-1) - times[0]).toBeGreaterThan(1000);
});

test('undeclared Latin-1 gives a warning that names DEFAULT_ENCODING, which mends it', async () => {
  const { origin } = await serve(({ url }, response) => {
    response.writeHead(200, { 'content-type': 'text/html' }).end(Buffer.from(`<h1>Café ${url}</h1>`, 'latin1'));
  });
  const spider = (settings) =>
    JSON.stringify({
      start_urls: [`${origin}/p1`, `${origin}/p2`],
      ...HEADLINES,
      settings: { DOWNLOAD_DELAY: 0, ...settings },
    });
  const { home, run } = fleet({
    'projects/p/spiders/bare.json': spider({}),
    'projects/p/spiders/told.json': spider({ DEFAULT_ENCODING: 'latin-1' }),
  });
  const { stdout } = await run(['p']);
  expect(stdout).toMatch(/1 degraded.*bare +text is garbled.*DEFAULT_ENCODING/s);
  expect(readItems(join(home, 'data/p/told/latest.jsonl'))[0].title).toMatch(/^Café/);
  expect((await crawlctl(home, ['test', 'p', 'told', `${origin}/p1`])).stdout).toContain('Café');
});

test('a child sitemap that only its content gives away is read as one', async () => {
  const urlset = (paths) => `<urlset>${paths.map((path) => `<url><loc>${path}</loc></url>`).join('')}</urlset>`;
  const maps = { '/map': urlset(['/item/part?n=1', '/item/0']), '/item/part?n=1': urlset(['/item/1']) };
  const shop = await site(0, (path) => maps[path]);
  const { items } = await crawl(scratch(), spider(`${shop.url}map`, { USE_SITEMAP: true }));
  expect(titles(items)).toEqual(['/item/0', '/item/1']);
});

test('a pager that keeps adding to its query ends, with every item', async () => {
  const numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  const shop = await site(0, (path) => {
    if (!path.startsWith('/list')) return undefined;
    const page = Number(path.at(-1));
    const near = numbers.filter((n) => Math.abs(n - page) <= 2);
    return [`/item/${page}`, ...near.map((n) => `${path}&page=${n}`)].map((href) => `<a href="${href}">x</a>`).join('');
  });
  const { items } = await crawl(scratch(), spider(`${shop.url}list?page=1`));
  expect([titles(items), shop.pages().length]).toEqual([numbers.map((n) => `/item/${n}`), 18]);
});

test('www. may redirect to the bare domain with no allowed_domains, and other subdomains stay outside', async () => {
  const hosts = new Set();
  const shop = await site(2, (path, { headers: { host } }) => {
    hosts.add(host.split(':')[0]);
    if (host.startsWith('www.')) return { status: 301, headers: { location: `http://${host.slice(4)}${path}` } };
    return path === '/' ? links([...itemPaths(2), `http://shop.${host}/item/9`]) : undefined;
  });
  const home = scratch({ 'names.cjs': EVERY_NAME_IS_LOOPBACK });
  const definition = spider(`http://www.news.test:${shop.port}/`, { ALLOW_PRIVATE_ADDRESSES: true });
  const { items } = await crawl(home, definition, { shell: `export NODE_OPTIONS="--require ${home}/names.cjs"` });
  expect([titles(items), [...hosts]]).toEqual([itemPaths(2), ['www.news.test', 'news.test']]);
});
