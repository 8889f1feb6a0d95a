import { serve } from '../support/http-server.js';

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);
export const links = (paths: string[]) => paths.map((path) => `<a href="${path}">link</a>`).join('');
export const itemPaths = (count: number) => range(count).map((index) => `/item/${index}`);

/** Follows every link, and takes the heading of each page under /item/. */
export function spider(startUrls: string | string[], settings = {}, name = 's') {
  return {
    name,
    start_urls: [startUrls].flat(),
    rules: [{ allow: ['/item/'], callback: 'item' }, {}],
    callbacks: { item: { extract: { title: { css: 'h1::text' } } } },
    settings: { DOWNLOAD_DELAY: 0, ...settings },
  };
}

/**
 * An index at / that links to `count` items. `answer` may return a body, or a status with headers and a body,
 * for any path; where it returns nothing, the site answers as usual.
 */
export async function site(count: number, answer = (_path, _request, _response) => undefined) {
  const load = { now: 0, peak: 0 };
  const usual = (path) => {
    if (path === '/') return links(itemPaths(count));
    return path.startsWith('/item/') ? `<h1>${path}</h1>` : { status: 404 };
  };
  const server = await serve(async (request, response) => {
    load.now += 1;
    load.peak = Math.max(load.peak, load.now);
    const reply = (await answer(request.url, request, response)) ?? usual(request.url);
    load.now -= 1;
    const {
      status = 200,
      headers,
      body,
    } = typeof reply === 'string' || Buffer.isBuffer(reply) ? { body: reply } : reply;
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  });
  const pages = () => server.requests.filter(({ path }) => path !== '/robots.txt');
  return { ...server, url: `${server.origin}/`, load, pages, paths: () => pages().map(({ path }) => path) };
}

export const titles = (items) => items.map(({ title }) => title).sort();

/** Requests a second, from the first of these to the last. */
export const rateOf = (requests) => ((requests.length - 1) * 1000) / (requests.at(-1).at - requests[0].at);
