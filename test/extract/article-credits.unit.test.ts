import { expect, test } from 'vitest';
import { article, BODY, HEADLINE } from './sample-article.js';

const SITE_NAME = '<meta property=og:site_name content="Harbour Post">';

test.each([
  ['<p class=byline>22. Oktober 2019 · von Anna Roth</p>', 'Anna Roth'],
  ['<p>22. Oktober 2019 · von Anna Roth</p>', 'Anna Roth'],
  ['<p>Posted on October 22, 2019 by Anna Roth</p>', 'Anna Roth'],
  ['<p>By Anna Roth and Jan van der Berg on Tuesday</p>', 'Anna Roth, Jan van der Berg'],
  ['<p class=byline>By Anna Roth, Shipping Correspondent | 3 comments</p>', 'Anna Roth'],
  ['<div class=authors><span>Anna Roth</span><span>Li Wei</span></div>', 'Anna Roth, Li Wei'],
  ['<a href=/author/roth>Anna Roth</a>, <a href=/author/wei>Li Wei</a>', 'Anna Roth, Li Wei'],
  ['<dl><dt>Author:</dt><dd>Anna Roth &lt;anna@harbour.test&gt;</dd></dl>', 'Anna Roth'],
  [
    '<div class=author-box><h4>Anna Roth</h4><p>She writes on ships.</p><a rel=author href=/a>All posts</a></div>',
    'Anna Roth',
  ],
  ['<p>By Monday the berth was clear</p>', null],
  ['<p>Von Kiel nach Oslo</p>', null],
  ['<figure><img src=a.jpg><figcaption class=author>Photo by Li Wei</figcaption></figure>', null],
])('the byline %s names %s', async (byline, author) => {
  expect((await article(`<article>${HEADLINE}${byline}${BODY}</article>`)).author).toBe(author);
});

test.each([
  ['is declared', `${SITE_NAME}<meta name=author content="Harbour Post">`],
  ['is in the title', '<title>Harbour reopens | Harbour Post</title><meta name=author content="Harbour Post">'],
  ['is nowhere else', '<meta name=author content="Harbour Post">'],
])("a person is preferred to a site's name that %s", async (_, head) => {
  expect((await article(`${head}${HEADLINE}<a rel=author href=/roth>Anna Roth</a>${BODY}`)).author).toBe('Anna Roth');
  expect((await article(`${head}${HEADLINE}${BODY}`)).author).toBe('Harbour Post');
});

test.each([
  ["is the site's name", `<title>Harbour Post</title>${HEADLINE}`],
  [
    "is the site's name, as is the first <h1>",
    `<title>Harbour Post</title><h1><a href=/>Harbour Post</a></h1>${HEADLINE}`,
  ],
  [
    "is a long site's name",
    `<meta property=og:title content="The Harbour Post and Shipping Advertiser"><title>The Harbour Post and Shipping Advertiser</title><article>${HEADLINE}`,
  ],
  [
    "is the site's name, as is an <h1> above the article",
    `<title>Harbour Post</title><header><h1>Harbour Post</h1></header><article>${HEADLINE}`,
  ],
  ['has the site after it', `<title>Harbour reopens|Harbour Post</title>${HEADLINE}`],
  ['has the site before it', `<title>Harbour Post: Harbour reopens</title>${HEADLINE}`],
  [
    'has a section too',
    '<title>Post » News » Harbour reopens</title><h1><a href=/>Post</a></h1><h2>Harbour reopens</h2>',
  ],
  ['is worded for search engines', `<title>Harbour open again after storm - Post</title>${HEADLINE}`],
  ['has the site, and no heading shows it', `${SITE_NAME}<title>Harbour reopens - Harbour Post</title>`],
  ['lacks the permalink sign', '<title>Harbour reopens — Manual</title><h1>Harbour reopens<a href=#top>¶</a></h1>'],
  ['has it, and <h1> names a section', '<meta property=og:title content="Harbour reopens"><h1>News</h1>'],
])('the title is the headline where the title tag %s', async (_, start) => {
  expect((await article(start + BODY)).title).toBe('Harbour reopens');
});

test('a headline may be a number', async () => {
  expect((await article(`<title>1984 – Harbour Post</title><h1>1984</h1>${BODY}`)).title).toBe('1984');
});

test("the site's name in its banner is no byline, though it is marked as the author", async () => {
  const banner = '<header><a class=site-title rel=author href=/>Harbour Post</a></header>';
  expect((await article(`${banner}<article>${HEADLINE}${BODY}</article>`)).author).toBeNull();
});
