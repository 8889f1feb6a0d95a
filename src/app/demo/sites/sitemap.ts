import type { RequestListener } from 'node:http';
import { gzipSync } from 'node:zlib';
import { factPages, layout, type Pages, sendPage } from './layout.js';

const SITE = 'Pocket Planetarium';
const LABELS = ['Orbits', 'Radius km'];

function sitemap(root: 'urlset' | 'sitemapindex', origin: string, paths: readonly string[]): string {
  const entry = root === 'urlset' ? 'url' : 'sitemap';
  const entries = paths.map((path) => `<${entry}><loc>${origin}${path}</loc></${entry}>`).join('\n');
  return `<?xml version="1.0" encoding="UTF-8"?>
<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${entries}\n</${root}>`;
}

/** No link leads to these pages: only a sitemap index does, through one plain sitemap and one gzipped. */
export function sitemapSite(): RequestListener {
  const planets = factPages(SITE, 'planets', LABELS, [
    ['Mercury', 'Sun', 2440],
    ['Venus', 'Sun', 6052],
    ['Earth', 'Sun', 6371],
    ['Mars', 'Sun', 3390],
    ['Jupiter', 'Sun', 69911],
    ['Saturn', 'Sun', 58232],
    ['Uranus', 'Sun', 25362],
    ['Neptune', 'Sun', 24622],
  ]);
  const moons = factPages(SITE, 'moons', LABELS, [
    ['Moon', 'Earth', 1737],
    ['Io', 'Jupiter', 1822],
    ['Europa', 'Jupiter', 1561],
    ['Ganymede', 'Jupiter', 2634],
    ['Titan', 'Saturn', 2575],
    ['Triton', 'Neptune', 1353],
  ]);
  const home = layout(SITE, 'Home', '<h1>Look it up</h1><p>It is all in the <a href="/sitemap.xml">sitemap</a>.</p>');
  const pages = new Map([...planets, ...moons, ['/', home]]);

  return ({ url, socket }, response) => {
    const origin = `http://127.0.0.1:${socket.localPort}`;
    const listOf = (listed: Pages): string =>
      sitemap(
        'urlset',
        origin,
        [...listed.keys()].filter((path) => path !== '/'),
      );
    const send = (type: string, body: string | Buffer): void => void response.setHeader('content-type', type).end(body);
    if (url === '/sitemap.xml')
      send('application/xml', sitemap('sitemapindex', origin, ['/planets.xml', '/moons.xml.gz']));
    else if (url === '/planets.xml') send('application/xml', listOf(planets));
    else if (url === '/moons.xml.gz') send('application/gzip', gzipSync(listOf(moons)));
    else sendPage(response, pages, url);
  };
}
