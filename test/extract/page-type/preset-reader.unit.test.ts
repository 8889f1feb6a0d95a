import { expect, test } from 'vitest';
import { createPageReader } from '../../../src/extract/create-page-reader.js';
import { entry, page, post, presetSpider, prose } from '../../crawl/preset/blog.js';
import { range } from '../../crawl/sample-site.js';

const SITE = 'https://news.example';
const DATE = '<time datetime="2025-10-04">4 October 2025</time>';
const ARTICLE_DATA = '<script type="application/ld+json">{"@type":"NewsArticle","datePublished":"2025-10-04"}</script>';
const META_DATE = '<meta property="article:published_time" content="2025-10-04">';
const CHAPTER = '<link rel="next" title="2. Going on" href="next.html">';
const posts = range(4).map((index) => post(index + 1));
const entries = posts.map(entry).join('');
const each = (row) => posts.map(row).join('');
const SENTENCE = '<p>The bridge opened today, after nine years of work.</p>';
const bareRows = each(({ path, title }) => `<li><a href="${path}">${title}</a></li>`);
const UNDATED_ARTICLE = `<article><h1>Bridge opens</h1>${SENTENCE}</article>`;

async function read(path: string, html: string, { start = '/', definition = {}, ...context } = {}) {
  const reader = await createPageReader(presetSpider(SITE + start, definition));
  const url = SITE + path;
  const visit = {
    ...reader.visitForStartUrl(url),
    context: { listed: null, isStart: false, takesUndated: false, ...context },
  };
  return reader.read({ url, contentType: 'text/html', body: Buffer.from(html) }, visit, {
    askedUrl: url,
    isStart: false,
  });
}

test.each([
  ['a post with a short address', '/brexit/', page('Brexit', DATE + prose(1))],
  ['a post named like a year', '/1984/', page('1984', prose(1) + DATE)],
  ['a post named like a static page', '/contact/', page('Contact', DATE + prose(1))],
  ['a post of one paragraph', '/?p=7', page('Note', DATE + prose(1, 1))],
  ['a date in German words', '/a/', page('Titel', `<div>22. Oktober 2019 · von einer Autorin</div>${prose(1)}`)],
  ['a date that opens the text', '/a/', page('News', `<p>Leeds, 4 October 2025 – ${prose(1).slice(3)}`)],
  [
    'a date in a footer above the text',
    '/a/',
    `<html lang="en"><section><h2>A</h2><footer>${DATE}</footer>${prose(1)}</section>`,
  ],
  ['a date in the address alone', '/2025/10/04/rates/', page('Rates', prose(1))],
  ['a page without a body tag', '/a/', `<html lang="en"><title>A</title><article>${DATE}${prose(1)}</article>`],
  ['a short story among many others', '/a/', page('Brief', prose(1, 1) + entries + entries, ARTICLE_DATA)],
  [
    'a story under a link to its section',
    '/a/',
    page('A', `<div><h2><a href="/world/">World</a></h2>${prose(1, 9)}</div>`, ARTICLE_DATA),
  ],
  ['a post of three words', '/a/', page('Closed', `${DATE}<p>Back on Monday.</p>`)],
  [
    'one sentence above more links than text',
    '/a/',
    `<html lang="en"><article><h1>A</h1>${DATE}${SENTENCE}</article><ul>${bareRows}</ul>`,
  ],
  [
    'one sentence under bare links, at a dated address',
    '/2025/10/04/a/',
    `<html lang="en"><ul>${bareRows}</ul>${SENTENCE}`,
  ],
  ['one sentence in a noscript', '/a/', `<html lang="en"><body><noscript><h1>A</h1>${DATE}${SENTENCE}</noscript>`],
  [
    'a date beside a link to the author',
    '/a/',
    page('A', `<p>${DATE} by <a href="/jan">Jan van Berg</a></p>${SENTENCE}`),
  ],
  [
    'a date beside a link to a section',
    '/a/',
    page('A', `<p>${DATE} <a href="/town/">Around the town</a></p>${SENTENCE}`),
  ],
  ['a post with long comments', '/a/', page('A', `${DATE}${prose(1, 1)}<div id="comments">${prose(2, 20)}</div>`)],
])('%s is a post', async (_what, path, html) => {
  expect(await read(path, html)).toMatchObject({ judgement: { type: 'post' }, items: [{ language: 'en' }] });
});

test.each([
  ['entries at an address like a slug', '/latest-news/', page('Latest news', entries)],
  ['one entry', '/?tag=once', page('Tag: once', entry(posts[0]))],
  [
    'whole posts',
    '/more/',
    page(
      'More',
      each(
        ({ path, title, text }) => `<article>${DATE}<h1><a href="${path}">${title}</a></h1>${text}${text}</article>`,
      ),
    ),
  ],
  [
    'rows of dates and titles',
    '/all/',
    page('All', `<ul>${each(({ path, title }) => `<li>4 Oct 2025 <a href="${path}">${title}</a></li>`)}</ul>`),
  ],
  [
    'cards without headings',
    '/x/',
    page(
      'X',
      each(({ path, title }) => `<div class="card"><a href="${path}">${title}</a>${prose(1, 1)}</div>`),
    ),
  ],
  [
    'headings and summaries with nothing around them',
    '/x/',
    page(
      'X',
      each(({ path, title }) => `<h3><a href="${path}">${title}</a></h3>${prose(1, 1)}`),
    ),
  ],
  ['an introduction above the entries', '/science-desk/', page('Science', prose(1, 4) + entries)],
  [
    'a section in the menu that calls itself an article',
    '/latest-news/',
    page('Latest news', prose(1, 1) + entries, ARTICLE_DATA),
  ],
  ['an introduction and a first entry', '/x/', page('X', prose(1, 2) + entry(posts[0]))],
  [
    'an introduction and two dated rows',
    '/x/',
    page(
      'X',
      `${SENTENCE}<ul>${posts
        .slice(0, 2)
        .map(({ path, title }) => `<li>${DATE} <a href="${path}">${title}</a></li>`)
        .join('')}</ul>`,
    ),
  ],
  ['a date for machines on a listing', '/posts/', page('Posts', entries, META_DATE)],
  [
    'a table of contents',
    '/guide/',
    page('Guide', `<ul>${each(({ path, title }) => `<li><a href="${path}">${title}</a>`)}</ul>`, CHAPTER),
  ],
])('%s makes a listing', async (_what, path, html) => {
  const reading = await read(path, html, { takesUndated: true });
  expect(reading).toMatchObject({ judgement: { type: 'listing' }, items: [] });
  expect(reading.blank).toBeUndefined();
  expect(reading.links.map(({ url }) => url)).toContain(SITE + posts[0].path);
});

test.each([
  ['undated', '/team/', page('Team', prose(1)), {}],
  ['undated', '/team/', page('Team', `<p>Last updated 4 October 2025</p>${prose(1)}`), {}],
  ['undated', '/our-history/', page('Our history', prose(1), META_DATE), { listed: 'feed' }],
  ['undated', '/team/', page('Team', `<article class="article-type-page">${DATE}${prose(1)}</article>`), {}],
  ['undated', '/now/', page('Now', `<time datetime="0001-01-01T00:00:00Z">January 1, 0001</time>${prose(1)}`), {}],
  ['empty', '/a/', page('A', `${DATE}<p>Loading...</p>`), {}],
  ['undated', '/a/', UNDATED_ARTICLE, {}],
  ['document', '/a/', UNDATED_ARTICLE, { isEntry: true }],
  ['undated', '/team/', `<h1>Team</h1>${SENTENCE}`, { isEntry: true }],
  ['document', '/team/', page('Team', prose(1)), { listed: 'feed' }],
  ['document', '/team/', page('Team', prose(1)), { takesUndated: true }],
  ['document', '/team/', page('Team', `${prose(1)}<a rel="next" href="/more/">More</a>`), {}],
  ['post', '/team/', page('Team', prose(1)), { listed: 'listing' }],
  ['document', '/guide/joins.html', page('Joins', prose(1), CHAPTER), {}],
  ['static', '/library/os.html', page('os', prose(1), CHAPTER), { start: '/guide/' }],
  ['static', '/about/', page('About', prose(1)), { takesUndated: true }],
  ['static', '/genindex-A.html', page('Index', prose(1)), { takesUndated: true }],
  ['listing', '/', page('Welcome', DATE + prose(1)), { isStart: true }],
])('a page of text is %s at %s (case %#)', async (type, path, html, context) => {
  const { judgement, items } = await read(path, html, context);
  expect([judgement.type, items.length]).toEqual([type, Number(type === 'post' || type === 'document')]);
});

test('a page that should be an article and has none is blank, so that it is asked for again', async () => {
  expect((await read('/a/', '<div id="app"></div>')).blank).toBe('no article text was found');
  expect((await read('/a/', page('Latest news', entries), { listed: 'feed' })).blank).toMatch('shows a listing');
  expect((await read('/a/', page('A photograph', '<img src="a.jpg">'))).blank).toBeUndefined();
});

test("a listing's links are told apart by where they stand", async () => {
  const pager =
    '<div class="pagination"><a href="list.html">1</a><a href="list3.html">3</a><a href="list9.html">9</a></div>';
  const feeds = ['/feed/', '/comments/feed/'].map(
    (href) => `<link rel="alternate" type="application/rss+xml" href="${href}">`,
  );
  const html = page('List', `${entries}${pager}<a href="/login">Log in</a>`, feeds.join(''));
  const reading = await read('/list2.html', html);
  const places = Object.fromEntries(reading.links.map(({ url, place }) => [url.replace(SITE, ''), place]));
  expect(places).toMatchObject({
    '/story-1/': 'dated-entry',
    '/list3.html': 'next',
    '/list9.html': 'pager',
    '/about/': 'menu',
    '/tag/all/': 'aside',
  });
  expect(places).not.toHaveProperty('/login');
  expect(reading.feeds).toEqual([`${SITE}/feed/`]);
});

test("a definition's own sections and fields come before the preset's", async () => {
  const sections = [{ match: ['/story-1/'], extract: { name: { css: 'h1::text' } } }, { deny: ['/story-2/'] }];
  const definition = { sections, settings: { FIELDS: { language: { css: 'h1::text' } } } };
  const { links } = await read('/x/', page('X', entries), { definition });
  const callbacks = posts.map(({ path }) => links.find(({ url }) => url === SITE + path)?.visit.callback);
  expect(callbacks).toEqual(['parse_section_1', undefined, 'parse_if_article', 'parse_if_article']);
  expect((await read('/story-1/', page('One', ''), { definition })).items).toEqual([{ name: 'One' }]);
  expect((await read('/a/', page('A', DATE + prose(1)), { definition })).items).toMatchObject([{ language: 'A' }]);
});

test.each([
  ['/item/1', '/item/1/', 'item'],
  ['/item/1', '/item/2', 'item'],
  ['/item/1', '/kettle-1', 'item'],
  ['/item/1', '/story/1a', 'parse_article'],
  ['/go/1', '/item/2', 'item'],
  ['/item/1', '/section/kitchen', null],
  ['/item/1', '/item/sold-out', null],
  ['/item/1', '/', null],
])('a redirect from %s to %s is read by %s', async (from, to, callback) => {
  const rules = [
    { allow: ['/item/'], deny: ['sold'], callback: 'item' },
    { allow: ['/story/'], callback: 'parse_article' },
    { allow: ['/section/', '/go/'] },
  ];
  const reader = await createPageReader({
    name: 's',
    rules,
    callbacks: { item: { extract: { title: { css: 'h1::text' } } } },
  });
  const redirect = { askedUrl: SITE + from, visit: reader.visitForStartUrl(SITE + from) };
  expect(reader.visitForRedirect({ ...redirect, url: SITE + to }).callback).toBe(callback);
  // A stop on the way changes nothing.
  const onTheWay = reader.visitForRedirect({ ...redirect, url: `${SITE}/section/check` });
  expect(reader.visitForRedirect({ ...redirect, visit: onTheWay, url: SITE + to }).callback).toBe(callback);
});
