import { describe, expect, test } from 'vitest';
import { read, SITE } from './reading.js';
import { article, BODY, PARAGRAPHS } from './sample-article.js';

const page = (head, body = BODY) =>
  `<html lang=en-GB><head>${head}</head><body><article>${body}</article></body></html>`;
const linkedData = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

describe('text', () => {
  test('is the paragraphs, without what surrounds or interrupts them', async () => {
    const [first, second, third, fourth] = PARAGRAPHS;
    const markup = `<title>Harbour reopens</title><nav><a href=/>Home</a></nav><article class="post tag-social">
      <h1>Harbour reopens</h1><p>4 March 2026</p><p>${first}</p>
      <figure><img src=a.jpg><figcaption>A crane lies across the berth.</figcaption></figure>
      <p>${second}</p><p>Advertisement</p><p><a href=/other>Storm season is getting longer, say the forecasters</a></p>
      <div class="shareBar">Tell your friends</div><p style="display: none">Hidden</p><p>${third}</p><p>${fourth}</p>
      <p>Get our <a href=/letter>newsletter</a> every week.</p></article><footer>All about us</footer>`;
    expect((await article(markup)).content).toBe(PARAGRAPHS.join('\n\n'));
  });

  test.each(['<form>%</form>', '<div class="social-layout">%</div>', '<div hidden>%</div>', '<header>%</header>'])(
    'survives a wrapper such as %s',
    async (wrapper) => {
      expect((await article(wrapper.replace('%', BODY))).content).toBe(PARAGRAPHS.join('\n\n'));
    },
  );

  test.each([
    ['<h1>Notice</h1><p>Closed today.</p>', 'Closed today.'],
    [
      '<title>Notice</title><nav><a href=/>Home</a></nav><main><h1>Notice</h1><p>Body of story 2026</p></main>',
      'Body of story 2026',
    ],
    [
      '<title>Notice</title><header><a href=/>The Daily Harbour</a></header><article><h1>Notice</h1><p>Shut.</p></article><footer>Copyright The Daily Harbour and all of its many contributors</footer>',
      'Shut.',
    ],
    ['<title>Notice</title>Closed<br>today.', 'Closed\ntoday.'],
    ['<title>Notice</title><p>Run:</p><pre>if a:\n    b</pre>', 'Run:\n\nif a:\n    b'],
  ])('of a short page is kept: %s', async (markup, content) => {
    expect(await article(markup)).toEqual({ title: 'Notice', content, author: null, published_date: null });
  });

  test('missing altogether is a reason, not an item', async () => {
    expect(await read({}, '<title>Loading</title><div id=app></div>')).toMatchObject({
      items: [],
      errors: ['no article text was found'],
    });
  });
});

describe('title, author and date', () => {
  const expected = { title: 'Fish & ships', author: 'Desk A, Desk B', published_date: '2026-03-04T10:00:00+01:00' };
  const date = expected.published_date;
  test.each([
    [
      'JSON-LD',
      page(
        `<meta property=og:title content=Other>${linkedData({
          '@graph': [
            { '@type': 'WebSite', name: 'Site' },
            { '@type': 'Person', '@id': '#a', name: 'Desk A' },
            {
              '@type': ['NewsArticle'],
              headline: 'Fish &amp; ships',
              author: [{ '@id': '#a' }, 'Desk B'],
              datePublished: date,
            },
          ],
        })}`,
      ),
    ],
    [
      'meta tags, past broken JSON-LD',
      page(`<script type="application/ld+json">{"a":</script><meta property=og:site_name content=Site>
        <meta property=og:title content="Fish & ships | Site"><meta property=article:published_time content="${date}">
        <meta name=author content="By Desk A"><meta name=author content="Desk B">`),
    ],
    [
      'microdata',
      page(
        '<title>Other</title>',
        `<h2 itemprop=headline>Fish & ships</h2><meta itemprop=datePublished content="${date}">
        <div itemprop=author><b itemprop=name>Desk A, Desk B</b> reporters</div>${BODY}`,
      ),
    ],
    [
      'plain markup',
      page(
        '<title>Site - Fish & ships</title>',
        `<h1>Fish & ships</h1><p class=byline>By Desk A, Desk B</p><time datetime="${date}"></time>${BODY}`,
      ),
    ],
  ])('come from %s', async (_, markup) => {
    expect(await article(markup)).toEqual({ ...expected, content: PARAGRAPHS.join('\n\n') });
  });
});

describe('selected fields', () => {
  const markup = page(
    '<title>Automatic</title><meta property=og:image content=/a.jpg><meta name=author content=Desk>',
    `${BODY}<p>See <a href=/map>the map</a> for <em>berths</em>.</p>`,
  );

  test('override the automatic ones, unless they find nothing', async () => {
    const settings = { FIELDS: { title: { css: 'em::text' }, author: { css: 'absent' }, extra: { css: 'absent' } } };
    expect(await article(markup, { settings })).toMatchObject({ title: 'berths', author: 'Desk', extra: null });
  });

  test('can name computed values', async () => {
    const FIELD_EXTRACT = Object.fromEntries(['markdown', 'top_image', 'language'].map((from) => [from, { from }]));
    expect(await article(markup, { settings: { FIELD_EXTRACT } })).toMatchObject({
      markdown: `${PARAGRAPHS.join('\n\n')}\n\nSee [the map](${SITE}/map) for *berths*.`,
      top_image: `${SITE}/a.jpg`,
      language: 'en-GB',
    });
  });

  test('can name the canonical address, the date of the last change and the tags', async () => {
    const FIELDS = Object.fromEntries(['canonical_url', 'modified_date', 'tags'].map((from) => [from, { from }]));
    const head = `<link rel=Canonical href="/harbour#top"><meta property=article:modified_time content=2026-03-05T08:00Z>
      <meta property=article:tag content=Ports><meta property=article:tag content="Storms, Ports">`;
    expect(await article(page(head), { settings: { FIELDS } })).toMatchObject({
      canonical_url: `${SITE}/harbour`,
      modified_date: '2026-03-05T08:00:00+00:00',
      tags: ['Ports', 'Storms'],
    });
    expect(await article(page(''), { settings: { FIELDS } })).toMatchObject({
      canonical_url: null,
      modified_date: null,
      tags: [],
    });
  });

  test('stand alone, with author and date, when the reader is off', async () => {
    const settings = { EXTRACTOR_ORDER: ['custom'], CUSTOM_SELECTORS: { content: 'em' } };
    expect(await article(markup, { settings })).toEqual({
      title: null,
      content: 'berths',
      author: 'Desk',
      published_date: null,
    });
  });

  test('stay with their section when several sections mix them with "auto"', async () => {
    const sections = [
      { match: ['/other'], extract: { title: 'auto', other: { css: 'a::text' } } },
      { extract: { content: 'auto', own: { css: 'em::text' } } },
    ];
    expect(Object.keys(await article(markup, { sections }))).toEqual([
      'title',
      'content',
      'author',
      'published_date',
      'own',
    ]);
  });
});
