import { crawlctl, parallelCrawl } from '../../support/commands.js';
import { serve } from '../../support/http-server.js';
import { scratch } from '../../support/scratch.js';

/** A site whose `stock` a test may change, and a workspace with the spider shop/store for it. */
export async function shop(settings = {}) {
  const stock = { count: 20, priced: 20, stalls: false };
  const site = await serve(({ url }, response) => {
    const html = (body) => response.writeHead(200, { 'content-type': 'text/html' }).end(body);
    const id = Number(/^\/item\/(\d+)$/.exec(url)?.[1]);
    if (url === '/robots.txt') return response.end('User-agent: *\nDisallow: /item/secret');
    if (url === '/item/old') return response.writeHead(301, { location: '/item/1' }).end();
    if (url === '/item/away') return response.writeHead(302, { location: 'http://elsewhere.invalid/' }).end();
    if (url === '/sitemap.xml') return response.end(['/item/1', '/about'].map((path) => site.origin + path).join('\n'));
    if (id === stock.count && stock.stalls) return;
    if (id) return html(`<h1>Item ${id}</h1>${id <= stock.priced ? `<b>${id}.50</b>` : ''}<a href="/item/2">next</a>`);
    if (url !== '/') return response.writeHead(404).end();
    const others = ['/item/old', '/item/gone', '/item/secret', '/item/1?print', '/item/a.pdf', '/about'];
    const items = Array.from({ length: stock.count }, (_, index) => `/item/${index + 1}`);
    html([...others, 'http://elsewhere.invalid/item/1', ...items].map((href) => `<a href="${href}">x</a>`).join(''));
  });
  const definition = {
    start_urls: [`${site.origin}/`],
    rules: [{ allow: ['/item/'], deny: ['print'], callback: 'item', follow: false }],
    callbacks: { item: { extract: { title: { css: 'h1::text' }, price: { css: 'b::text' } } } },
    settings: { DOWNLOAD_DELAY: 0, ...settings },
  };
  const home = scratch({ 'projects/shop/spiders/store.json': definition });
  const ctl = (name, ...args) => crawlctl(home, [name, 'shop', 'store', ...args]);
  const json = async (name, ...args) => {
    const { stdout, stderr } = await ctl(name, ...args, '--json');
    if (stdout === '') throw new Error(stderr);
    return JSON.parse(stdout);
  };
  const run = (...args) => parallelCrawl(home, ['shop', 'store', ...args]);
  return { ...site, stock, definition, home, ctl, json, run };
}
