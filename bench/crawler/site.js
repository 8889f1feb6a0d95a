import { once } from 'node:events';
import { createServer } from 'node:http';

const WORDS = (
  'the of and a to in is that for it as was with on by harbour council river winter market bridge report engine ' +
  'garden railway museum budget school morning village weather island library factory season journey opened found ' +
  'built measured carried reached quiet early northern public ancient narrow several further'
).split(' ');

function sentence(seed) {
  let state = seed;
  const words = Array.from({ length: 18 }, () => {
    state = (state * 48_271 + 11) % 2_147_483_647;
    return WORDS[state % WORDS.length];
  });
  return `The ${words.slice(0, 8).join(' ')}, ${words.slice(8).join(' ')}.`;
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('\n');

const PARAGRAPHS = Array.from({ length: 101 }, (_, seed) => {
  const [first, second, ...rest] = [1, 2, 3, 4, 5, 6].map((step) => sentence(seed * 7 + step));
  return `<p class="text">${first} <em>${second}</em> ${rest.join(' ')}</p>`;
});

/** Each page links to its children in a tree, so all are reachable, and to others spread over the site. */
const linkTarget = (page, index, pages) => (index < 4 ? page * 4 + index + 1 : page * 31 + index * 7919) % pages;

const fields = (page) =>
  `<h1 class="title">Story ${page}</h1><span class="price">${page % 500}.50</span>` +
  `<ul><li class="tag">t${page % 7}</li><li class="tag">t${page % 11}</li></ul>`;

/** About 45 KB, with 100 links. */
export function largePage(page, pages) {
  const card = (index) => {
    const target = linkTarget(page, index, pages);
    return `<li class="card"><div class="card-body"><a class="card-link" href="/page/${target}">Story ${target}</a> <span class="meta">${WORDS[target % WORDS.length]}</span></div></li>`;
  };
  return `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Story ${page}</title>
<meta name="author" content="Desk ${page % 9}"><meta property="article:published_time" content="2025-03-04T10:00:00Z">
</head><body><nav><ul>${times(50, card)}</ul></nav>
<main><article>${fields(page)}${times(43, (index) => PARAGRAPHS[(page + index * 3) % PARAGRAPHS.length])}</article></main>
<aside><ul>${times(50, (index) => card(index + 50))}</ul></aside></body></html>`;
}

/** About 500 bytes, with 10 links. */
export function smallPage(page, pages) {
  const link = (index) => `<a href="/page/${linkTarget(page, index, pages)}">more</a>`;
  return `<!DOCTYPE html><title>Story ${page}</title>${fields(page)}${times(10, link)}`;
}

const INTERSTITIAL = `<!DOCTYPE html><title>Just a moment...</title>
<script>setTimeout(() => { document.cookie = 'cf_clearance=1; path=/'; location.reload(); }, 200)</script>`;

/** Serves /page/0 and on. A `challenged` site shows an interstitial to a client without its cookie. A `tagged` one sends ETags. */
export async function serveSite({ pages, render, challenged = false, tagged = false }) {
  const sockets = [];
  const server = createServer((request, response) => {
    const [, page] = /^\/page\/(\d+)$/.exec(request.url) ?? [];
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (page === undefined) response.writeHead(404).end();
    else if (challenged && !request.headers.cookie)
      response.writeHead(403, { 'cf-mitigated': 'challenge' }).end(INTERSTITIAL);
    else if (request.headers['if-none-match'] === `"${page}"`) response.writeHead(304).end();
    else response.writeHead(200, tagged ? { etag: `"${page}"` } : {}).end(render(Number(page), pages));
  });
  server.on('connection', (socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    startUrl: `http://127.0.0.1:${server.address().port}/page/0`,
    nextRequest: () => once(server, 'request'),
    /** In both directions, headers included. */
    bytesMoved: () => sockets.reduce((sum, socket) => sum + socket.bytesRead + socket.bytesWritten, 0),
    close: () => server.close().closeAllConnections(),
  };
}
