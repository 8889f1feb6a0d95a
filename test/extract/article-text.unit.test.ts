import { expect, test } from 'vitest';
import { read } from './reading.js';
import { article, BODY, HEADLINE, PARAGRAPHS, paragraphs, TEXT } from './sample-article.js';

const content = async (markup) => (await article(markup))?.content;
const SUMMARY = 'After three weeks without ships, the town has its port and its flour back';
const NOTICE = `We use cookies to measure how this site is used. ${'You can change your choice at any time. '.repeat(12)}`;

test.each([
  ['alike', (text) => `<div class=row><div><div><div class=text>${text}</div></div></div></div>`],
  [
    'each in its own way',
    (text, at) => `<section class=${'abc'[at]}><div><div class=${'xyz'[at]}>${text}</div></div></section>`,
  ],
])('an article in three deep blocks, wrapped %s, is whole', async (_, wrap) => {
  const blocks = [[...PARAGRAPHS, ...PARAGRAPHS, ...PARAGRAPHS], PARAGRAPHS.slice(0, 2), PARAGRAPHS.slice(3)];
  const body = blocks.map((texts, at) => wrap(paragraphs(texts), at)).join('<div class=ad>Buy a boat</div>');
  expect(await content(`<article>${HEADLINE}${body}</article>`)).toBe(blocks.flat().join('\n\n'));
});

test.each([`<p class=standfirst>${SUMMARY}.</p>`, `<p>${SUMMARY}.</p>`])(
  "the summary %s in an article's header opens its text",
  async (summary) => {
    const markup = `<article><header>${HEADLINE}${summary}<p class=byline>By Anna Roth</p></header><div>${BODY}</div></article>`;
    expect(await content(markup)).toBe(`${SUMMARY}.\n\n${TEXT}`);
  },
);

test('a summary that the first paragraph repeats is given once', async () => {
  expect(await content(`<header>${HEADLINE}<p class=lead>${PARAGRAPHS[0]}</p></header><div>${BODY}</div>`)).toBe(TEXT);
});

test.each([
  `<div id=cookie-banner><p>${NOTICE}</p></div>`,
  `<div class=x1><p>${NOTICE}</p><button>Accept</button></div>`,
  `<div role=dialog><p>${'Choose what we and our partners may store on your device. '.repeat(12)}</p></div>`,
  '<a href=#main>Skip to main content</a>',
  '<a href=#main>Zum Inhalt springen</a>',
])('a short article is not mistaken for what lies beside it (%#)', async (beside) => {
  const story = `<div id=main>${HEADLINE}<p>Shut today.</p></div>`;
  expect([await content(beside + story), await content(story + beside)]).toEqual(['Shut today.', 'Shut today.']);
});

test('a page inside <noscript> is read, and a plea for scripts is not', async () => {
  const plea = '<noscript>You need to enable JavaScript to run this app.</noscript><div id=app></div>';
  expect(await article(`${plea}<noscript><article>${HEADLINE}${BODY}</article></noscript>`)).toMatchObject({
    title: 'Harbour reopens',
    content: TEXT,
  });
  expect((await read({}, plea)).items).toEqual([]);
});

test("a block theme of WordPress gives its author, and none of its readers' comments", async () => {
  const comment = `<li class=comment><div class=wp-block-comment-author-name>Li Wei</div>
    <div class=wp-block-comment-date><time datetime=2019-12-24>24 December</time></div>
    <div class=wp-block-comment-content>${BODY}</div></li>`;
  const markup = `<title>Harbour reopens – Post</title><p class=wp-block-site-title><a href=/ rel=home>Post</a></p>
    <main><div class=wp-block-group><h1 class=wp-block-post-title>Harbour reopens</h1></div>
    <div class="entry-content wp-block-post-content"><p>${PARAGRAPHS[0]}</p></div>
    <div class=wp-block-template-part><p>Posted</p><div class=wp-block-post-date><time datetime=2019-11-01>1 November</time></div>
    <p>by</p><div class=wp-block-post-author><p class=wp-block-post-author__name>Anna Roth</p></div></div>
    <div class=wp-block-comments><h2>Comments</h2><ol>${comment.repeat(5)}</ol></div></main>`;
  expect(await article(markup)).toEqual({
    title: 'Harbour reopens',
    content: PARAGRAPHS[0],
    author: 'Anna Roth',
    published_date: '2019-11-01T00:00:00',
  });
});

test('teasers of other articles are left out', async () => {
  const card = `<div><img src=a.jpg><h3><a href=/other>Storm season is getting longer</a></h3><p>${SUMMARY}.</p></div>`;
  expect(await content(`<article>${HEADLINE}${BODY}<h2>More</h2>${card.repeat(3)}</article>`)).toBe(TEXT);
});

test('the readings of <ruby> are left out', async () => {
  const word = '<ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>';
  expect(await article(`<h1>${word}の再開</h1><p>${word}が再開した。</p>`)).toMatchObject({
    title: '港の再開',
    content: '港が再開した。',
  });
});

test.each([
  [BODY, TEXT],
  ['<p>It is an alias.</p>', 'It is an alias.'],
])("a manual's page keeps its synopsis and each of its sections", async (description, described) => {
  const markup = `<title>MOOR</title><div class=navheader><a href=a.html>Prev</a> <a href=b.html>Next</a></div>
      <div class=refentry><div class=refnamediv><h2>MOOR</h2><p>MOOR — tie up a ship</p></div>
      <div class=refsynopsisdiv><h2>Synopsis</h2><pre>MOOR ship\n  [ AT berth ] <span class=comment>-- 2019</span></pre></div>
      <div class=refsect1 id=SQL-MOOR-SUBSCRIPTION><h2>Description</h2>${description}</div>
      <div class=refsect1><h2>Notes</h2><p>None.</p></div></div>`;
  expect(await content(markup)).toBe(
    `MOOR — tie up a ship\n\nSynopsis\n\nMOOR ship\n  [ AT berth ] -- 2019\n\nDescription\n\n${described}\n\nNotes\n\nNone.`,
  );
});

test.each([
  ['an example', `<div>${HEADLINE}<div class=steps>${BODY}${BODY}</div><div><b>Example</b><pre>moor</pre></div></div>`],
  [
    'a second chapter',
    `<section>${HEADLINE}${BODY}${BODY}</section><section><h1>Example</h1><pre>moor</pre></section>`,
  ],
])("a manual's page keeps %s after its main text", async (_, markup) => {
  expect(await content(markup)).toBe(`${TEXT}\n\n${TEXT}\n\nExample\n\nmoor`);
});

test("a Sphinx page keeps a section whose id is a furniture's name, and its footnotes", async () => {
  const markup = `<div role=main><section id=syntax>${HEADLINE}${BODY}${BODY}
    <section id=comments><h2>Comments<a class=headerlink href=#comments>¶</a></h2><p>They start with a hash.</p></section>
    <aside class="footnote brackets"><p>Except in strings.</p></aside></section></div>`;
  expect(await content(markup)).toBe(`${TEXT}\n\n${TEXT}\n\nComments\n\nThey start with a hash.\n\nExcept in strings.`);
});

test("Markdown keeps the article's pictures and tables, without captions or what lies around it", async () => {
  const markup = `<img src=/logo.png><article>${HEADLINE}<p>${PARAGRAPHS[0]}</p>
    <figure><img src=/crane.jpg alt=Crane><figcaption>A crane</figcaption></figure><div class=share><img src=/x.png></div>
    <table><tr><th>Berth<th><th>Depth<tr><td class=author>One<td><td>12</table><p>${PARAGRAPHS[1]}</p></article>`;
  expect((await article(markup, { settings: { FIELDS: { markdown: { from: 'markdown' } } } })).markdown).toBe(
    `${PARAGRAPHS[0]}\n\n![Crane](http://shop.test/crane.jpg)\n\n| Berth |  | Depth |\n| --- | --- | --- |\n| One |  | 12 |\n\n${PARAGRAPHS[1]}`,
  );
});

test("a short sentence in an article's header is its summary, unless it gives the date", async () => {
  const header = `<header>${HEADLINE}<p>A long wait is over for the town.</p><p>It was first printed in May 2020.</p></header>`;
  expect(await content(`<article>${header}<div>${BODY}</div></article>`)).toBe(
    `A long wait is over for the town.\n\n${TEXT}`,
  );
});

test('what is left of a dateline is no part of the text', async () => {
  const markup = `<main>${HEADLINE}<time>4 May 2020</time> · <span>Anna Roth</span>${BODY}<p>Posted</p></main>`;
  expect(await content(markup)).toBe(TEXT);
});
