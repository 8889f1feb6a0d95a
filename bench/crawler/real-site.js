// Serves a folder of saved pages, such as the html/ of Zyte's article-extraction-benchmark (MIT).
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** The folder's *.html.gz files, which are in UTF-8. */
export function readPages(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith('.html.gz'));
  if (names.length === 0) throw new Error(`${folder} has no *.html.gz file`);
  return names.sort().map((name) => gunzipSync(readFileSync(join(folder, name))).toString());
}

/** The page with a title, paragraphs, classes and a canonical address of its own, so that it is no copy of another pass's. */
function edition(html, pass) {
  const word = `Ed${[...String(pass)].map((digit) => 'abcdefghij'[digit]).join('')}`;
  return html
    .replace(/<(?:title|p)(?:\s[^<>]*)?>(?=[^<]*[^<\s])/gi, `$&${word} `)
    .replace(/\sclass="[^"<>]+(?=")/g, `$& ${word}`)
    .replace(/<link\s[^<>]*canonical[^<>]*>/gi, (link) => link.replace(/href=["']?[^"'\s>]*/i, `$&?${word}`));
}

/** Serves an index that links to /saved/0 and on: each page once in every pass. The first pass has them as they are. */
export async function serveRealSite(pages, passes) {
  const bodies = Array.from({ length: passes }, (_, pass) =>
    pages.map((html) => Buffer.from(pass === 0 ? html : edition(html, pass))),
  ).flat();
  const index = `<title>Index</title>${bodies.map((_, page) => `<a href="/saved/${page}">Story ${page}</a>`).join('\n')}`;
  const server = createServer(({ url }, response) => {
    const body = url === '/' ? index : bodies[/^\/saved\/(\d+)$/.exec(url)?.[1]];
    response.writeHead(body ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    startUrl: `http://127.0.0.1:${server.address().port}/`,
    pages: bodies.length,
    close: () => server.close().closeAllConnections(),
  };
}
