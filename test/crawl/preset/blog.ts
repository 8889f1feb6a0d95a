import { withProjectDefaults } from '../../../src/spiders/project-defaults.js';
import { range, site } from '../sample-site.js';

const WORDS = 'harbour council river budget school bridge market winter ferry garden library'.split(' ');
const PER_PAGE = 3;

export const prose = (seed: number, paragraphs = 3) =>
  range(paragraphs)
    .map((index) => {
      const word = (step: number) => WORDS[(seed * step + index * (step + 2)) % WORDS.length];
      return `<p>The ${word(1)} by the ${word(3)} was discussed on day ${seed * 7 + index}, and the ${word(5)} will follow, as the ${word(7)} report number ${seed} has said.</p>`;
    })
    .join('');

export const post = (number: number, path = `/story-${number}/`) => ({
  path,
  title: `Story ${number} of the ${WORDS[number % WORDS.length]}`,
  date: new Date(Date.UTC(2024, 0, number)).toISOString(),
  text: prose(number),
});

export const page = (title: string, main: string, head = '') => `<!doctype html><html lang="en"><head>
  <title>${title} – A Blog</title>${head}</head><body><header><a href="/">A Blog</a><nav><a href="/latest-news/">Latest news</a>
  <a href="/about/">About</a> <a href="/our-history/">Our history</a></nav></header><main><h1>${title}</h1>${main}</main></body></html>`;

export const entry = ({ path, title, date }) => `<article><h2><a href="${path}">${title}</a></h2>
  <p>A summary of the story, which goes on for a while.</p><time datetime="${date}">${date.slice(0, 10)}</time>
  <a rel="tag" href="/tag/all/">all</a></article>`;

export const xml = (body: string) => ({ headers: { 'content-type': 'application/xml' }, body });

export const feedOf = (origin: string, posts) =>
  xml(
    `<?xml version="1.0"?><rss><channel>${posts.map(({ path }) => `<item><link>${origin}${path}</link></item>`).join('')}</channel></rss>`,
  );

/**
 * A static front page, with the posts listed at /latest-news/ and /tag/all/. The test may change what it gets back:
 * `posts` with the newest first, the `mapped` ones that the sitemap has, and `answers` for any path.
 */
export async function blog(count: number, { hasSources = true } = {}) {
  const posts = range(count).map((index) => post(count - index));
  const state = { posts, mapped: [...posts], answers: {} };
  const listing = (title: string, base: string, number: number) => {
    const pages = Math.ceil(posts.length / PER_PAGE);
    const pager = range(pages).map((index) => `<a href="${base}${index ? `page/${index + 1}/` : ''}">${index + 1}</a>`);
    const entries = posts.slice((number - 1) * PER_PAGE, number * PER_PAGE).map(entry);
    return page(title, `${entries.join('')}<nav class="pagination">${pager.join(' ')}</nav>`);
  };
  const server = await site(0, (path, request) => {
    const origin = `http://${request.headers.host}`;
    if (path in state.answers) return state.answers[path];
    const story = posts.find((one) => one.path === path);
    if (story)
      return page(story.title, `<time datetime="${story.date}">${story.date.slice(0, 10)}</time>${story.text}`);
    const [, base, number = 1] = /^(\/latest-news\/|\/tag\/all\/)(?:page\/(\d+)\/)?$/.exec(path) ?? [];
    if (base) return listing(base === '/tag/all/' ? 'Tag: all' : 'Latest news', base, Number(number));
    if (path === '/about/') return page('About', prose(101));
    if (path === '/our-history/') return page('Our history', prose(102));
    const feedLink = hasSources ? '<link rel="alternate" type="application/rss+xml" href="/stream">' : '';
    if (path === '/') return page('Welcome', prose(103), feedLink);
    if (!hasSources) return { status: 404 };
    if (path === '/robots.txt') return `Sitemap: ${origin}/map.xml`;
    if (path === '/stream') return feedOf(origin, posts.slice(0, 2));
    const urls = state.mapped.map((one) => `<url><loc>${origin}${one.path}</loc></url>`);
    return path === '/map.xml' ? xml(`<urlset>${urls.join('')}</urlset>`) : { status: 404 };
  });
  /** The paths that were asked for since the last call. */
  const asked = () => server.requests.splice(0).map(({ path }) => path);
  return { ...server, ...state, asked };
}

export const presetSpider = (url: string, more = {}) =>
  withProjectDefaults(
    { name: 's', preset: 'articles', start_urls: [url], ...more },
    { settings: { DOWNLOAD_DELAY: 0, RETRY_TIMES: 0 } },
  );

export const pathsOf = (items) => items.map((item) => item.path ?? new URL(item.url).pathname).sort();
