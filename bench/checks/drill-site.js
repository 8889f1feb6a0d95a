// A site of listings and pages that gains a few pages each night, and that a breakage can change at four points.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { chance } from './chance.js';

const [AT_FIRST, NEW_EACH_NIGHT, ON_A_LISTING] = [30, 6, 12];
const AUTHORS = ['Writer Ärger', 'Writer Océane', 'Writer Núñez', 'Writer Brook', 'Writer Vale'];

export const page = (title, body) =>
  `<!DOCTYPE html><html lang="en"><head><title>${title}</title></head><body>${body}</body></html>`;

export function recordOf(id, night) {
  const random = chance(id);
  const sentence = () => `The café ${random.words(random.between(6, 14))}, and it’s ${random.words(5)}.`;
  return {
    title: `On ${random.words(random.between(4, 8))}`,
    price: (random.around(30, 0.8) * (1 + ((id + night) % 3) / 100)).toFixed(2),
    author: random.pick(AUTHORS),
    date: new Date(Date.UTC(2026, 0, 1 + Math.floor(id / NEW_EACH_NIGHT))).toISOString().slice(0, 10),
    paragraphs: Array.from({ length: random.between(5, 12) }, () => `${sentence()} ${sentence()} ${sentence()}`),
  };
}

const render = ({ title, price, author, date, paragraphs }) =>
  page(
    title,
    `<nav><a href="/">Home</a></nav><article><h1>${title}</h1><a rel="author" class="author">${author}</a>
<time datetime="${date}">${date}</time><span class="price">${price}</span>
<div class="body">${paragraphs.map((text) => `<p>${text}</p>`).join('\n')}</div></article><footer>A sample site</footer>`,
  );

export function idsOn(night, { ids = (all) => all }) {
  const count = AT_FIRST + NEW_EACH_NIGHT * night;
  return ids(Array.from({ length: count }, (_, index) => count - index));
}

function answer(path, night, breakage) {
  const same = (value) => value;
  const { record = same, html = same, listing = same, item, any } = breakage;
  const [, kind, digits = 0] = /^\/(item|list)\/(\d+)/.exec(path) ?? [];
  const id = Number(digits);
  const special = any?.(path) ?? (kind === 'item' ? item?.(id, path) : undefined);
  if (special) return special;
  if (kind === 'item') return { body: html(render(record(recordOf(id, night), id)), id) };
  if (kind !== 'list' && path !== '/') return { status: 404, body: '' };
  const ids = idsOn(night, breakage).slice(id * ON_A_LISTING);
  const links = ids.slice(0, ON_A_LISTING).map((one) => `<li><a href="/item/${one}">Number ${one}</a></li>`);
  const next = ids.length > ON_A_LISTING ? `<a class="next" href="/list/${id + 1}">Older</a>` : '';
  return { body: listing(page('Latest', `<ul>${links.join('')}</ul>${next}`)) };
}

/** `now` gives the night's number and its breakage, which is `{}` while the site is sound. */
export async function serveDrillSite(now) {
  const server = createServer((request, response) => {
    const { status = 200, headers, body, reset } = answer(request.url, ...now());
    if (reset) request.socket.destroy();
    else response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close().closeAllConnections() };
}
