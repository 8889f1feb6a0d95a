import type { RequestListener } from 'node:http';
import { DAY_MS } from '../../../model/units.js';
import { layout, linkList, sendPage, slug } from './layout.js';
import { STORIES, type Story } from './stories.js';

const SITE = 'The Estuary Post';
const SECTIONS = [...new Set(STORIES.map(({ section }) => section))];
const ROBOTS = 'User-agent: *\nDisallow: /articles/drafts/\n';
const NAVIGATION = `<nav>${SECTIONS.map((name) => `<a href="/section/${slug(name)}">${name}</a>`).join('')}</nav>`;

function pathOf({ title }: Story): string {
  return `/articles/${slug(title)}`;
}

function listing(title: string, stories: readonly Story[]): string {
  const links = linkList(stories.map((story) => [pathOf(story), story.title]));
  const draft =
    '<p><a href="/articles/drafts/tomorrow">Tomorrow’s edition</a> is closed to crawlers by robots.txt.</p>';
  return layout(SITE, title, `${NAVIGATION}<h1>${title}</h1>${links}${draft}`);
}

function article({ section, title, paragraphs }: Story, published: string): string {
  const head = `<meta property="og:title" content="${title}"><meta name="author" content="${section} desk">
<meta property="article:published_time" content="${published}T07:00:00Z">`;
  const byline = `<p class="byline">${section} desk, <time>${published}</time></p>`;
  const text = paragraphs.map((paragraph) => `<p>${paragraph}</p>`).join('\n');
  return layout(SITE, title, `${NAVIGATION}<article><h1>${title}</h1>${byline}${text}</article>`, head);
}

/** Articles for the automatic reader, section pages to follow, and a corner that robots.txt closes. */
export function newsSite(): RequestListener {
  const pages = new Map([
    [
      '/',
      listing(
        'Latest',
        STORIES.filter((_story, index) => index % 3 === 0),
      ),
    ],
    ['/articles/drafts/tomorrow', layout(SITE, 'Tomorrow', '<h1>Not written yet</h1>')],
  ]);
  for (const name of SECTIONS) {
    pages.set(
      `/section/${slug(name)}`,
      listing(
        name,
        STORIES.filter(({ section }) => section === name),
      ),
    );
  }
  for (const [index, story] of STORIES.entries()) {
    pages.set(pathOf(story), article(story, new Date(Date.now() - (index + 1) * DAY_MS).toISOString().slice(0, 10)));
  }
  return ({ url }, response) => {
    if (url === '/robots.txt') response.writeHead(200, { 'content-type': 'text/plain' }).end(ROBOTS);
    else sendPage(response, pages, url);
  };
}
