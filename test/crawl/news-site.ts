import { createHash } from 'node:crypto';
import { links, range, site } from './sample-site.js';

const WORDS = 'harbour council bridge market river school budget garden station museum library festival'.split(' ');

/** Some hundred words that differ with the seed. */
export function prose(seed: string): string {
  const word = (at) => WORDS[createHash('sha256').update(`${seed} ${at}`).digest()[0] % WORDS.length];
  return range(8)
    .map(
      (line) =>
        `The ${range(12)
          .map((at) => word(line * 12 + at))
          .join(' ')} was agreed.`,
    )
    .join(' ');
}

export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

export function story(name: string, { text = prose(name), date = daysAgo(0), canonical = '', aside = '' } = {}) {
  const head = canonical && `<link rel="canonical" href="${canonical}">`;
  return `<head>${head}</head><h1>${name}</h1><time>${date}</time><article>${text}</article><aside>${aside}</aside>`;
}

/** Reads stories by selectors, since the article reader is slow to load. */
export function newsSpider(url: string, more = {}, settings = {}) {
  const text = (css) => ({ css, to_text: true });
  return {
    name: 's',
    start_urls: [url],
    rules: [{ allow: ['/news/.'], callback: 'story' }, {}],
    callbacks: { story: { extract: { title: text('h1'), content: text('article'), published_date: text('time') } } },
    settings: { DOWNLOAD_DELAY: 0, RETRY_TIMES: 0, DELTAFETCH_ENABLED: true, ...settings },
    ...more,
  };
}

/** Serves `pages` with ETags, whatever the query. A number is a status, and a list is a page of links. */
export async function newsSite(pages) {
  let log: string[] = [];
  const served = await site(0, async (path, request) => {
    const page = (await (pages[path] ?? pages[path.replace(/[?;].*/, '')])) ?? 404;
    const body = Array.isArray(page) ? links(page) : page;
    const etag = `"${createHash('sha256').update(JSON.stringify(body)).digest('hex')}"`;
    const whole =
      request.headers['if-none-match'] === etag ? { status: 304 } : { status: 200, headers: { etag }, body };
    const reply = typeof body === 'string' ? whole : typeof body === 'number' ? { status: body } : body;
    if (path.startsWith('/news/')) log.push(`${path} ${reply.status}`);
    return reply;
  });
  /** The stories that were asked for since the last call, with their statuses. */
  const asked = () => {
    const sorted = log.sort();
    log = [];
    return sorted;
  };
  return { ...served, asked };
}

export const movedTo = (location: string, status = 301) => ({ status, headers: { location } });
export const stories = (...names: string[]) => Object.fromEntries(names.map((name) => [`/news/${name}`, story(name)]));
export const frontPage = (pages) => ({ '/': Object.keys(pages), ...pages });
