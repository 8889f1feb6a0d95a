import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findDates } from '../../src/extract/dates/find-dates.js';
import { field } from './reading.js';
import { article, BODY, HEADLINE } from './sample-article.js';

const published = async (markup) => (await article(markup)).published_date;
const dated = (language, line) => `<html lang="${language}"><article>${HEADLINE}${line}${BODY}</article>`;
const parsed = (markup, more = {}) =>
  field({ css: '.date::text', processors: [{ type: 'parse_datetime', ...more }] }, markup);

describe.each([
  ['published_date', published],
  ['parse_datetime', parsed],
])("%s is read in the page's language", (_, dateOf) => {
  test.each([
    ['de', '01.11.2019', '2019-11-01T00:00:00'],
    ['de-AT', '1. Jänner 2020, 14:05 Uhr', '2020-01-01T14:05:00'],
    ['de', '01.11.19', '2019-11-01T00:00:00'],
    ['fr', '01/11/2019 à 10h20', '2019-11-01T10:20:00'],
    ['en-GB', '01/11/2019', '2019-11-01T00:00:00'],
    ['en-US', '01/11/2019', '2019-01-11T00:00:00'],
    ['en-US', '13/11/2019', '2019-11-13T00:00:00'],
    ['en', 'Nov. 1st, 2019 at 3:05 p.m. EST', '2019-11-01T15:05:00-05:00'],
    ['es', 'viernes, 1 de noviembre de 2019', '2019-11-01T00:00:00'],
    ['pl', '1 listopada 2019', '2019-11-01T00:00:00'],
    ['hr', '1. listopada 2019.', '2019-10-01T00:00:00'],
    ['tr', '1 Kasım 2019', '2019-11-01T00:00:00'],
    ['hu', '2019. november 1.', '2019-11-01T00:00:00'],
    ['ar', '١ نوفمبر ٢٠١٩', '2019-11-01T00:00:00'],
    ['ko', '2019년 11월 1일', '2019-11-01T00:00:00'],
    ['not a language', '1 марта 2019', '2019-03-01T00:00:00'],
  ])('%s: %s', async (language, written, expected) => {
    expect(await dateOf(dated(language, `<span class=date>${written}</span>`))).toBe(expected);
  });

  test.each(['<html>', '<html lang=en-US>'])('which its text shows, where it starts with %s', async (start) => {
    const text = 'Der Hafen wurde drei Wochen nach dem Sturm wieder geöffnet, als erstes Schiff legte ein Frachter an.';
    expect(await dateOf(`${start}${HEADLINE}<p class=date>01/11/2019</p><p>${text}</p>`)).toBe('2019-11-01T00:00:00');
  });
});

test.each([
  ['another date', '<footer>25/12/2019</footer>'],
  ['its address', '<link rel=canonical href=https://harbour.co.uk/reopens>'],
])('an English page puts the day first if %s shows that', async (_, sign) => {
  expect(await published(dated('en', '<p class=date>01/11/2019</p>') + sign)).toBe('2019-11-01T00:00:00');
});

test("parse_datetime's languages take the place of the page's", async () => {
  const markup = dated('en-US', '<p class=date>01/11/2019</p>');
  expect(await parsed(markup, { languages: ['fr'] })).toBe('2019-11-01T00:00:00');
});

const LATEST = '<aside><h2>Latest</h2><a href=/other>Other news</a> <time datetime=2024-05-06>6 May</time></aside>';

test.each([
  [
    'a <time> above the article',
    `${LATEST}<time datetime=2019-11-01>Friday</time><article>${HEADLINE}${BODY}</article>`,
  ],
  ['a line of its own', `${HEADLINE}<p>Friday 1 November 2019</p>${BODY}${LATEST}`],
  ['a sentence after the text', `${HEADLINE}${BODY}<p>This story was first published on 1 November 2019.</p>`],
  ['a dateline', `${HEADLINE}<p>Kiel, 1. November 2019 – ${'Der Hafen ist wieder offen. '.repeat(5)}</p>`],
  ['parts', `${HEADLINE}<div class=post-date><b>1</b><i>Nov</i><b>2019</b></div>${BODY}`],
  ['a line that also has an update', `${HEADLINE}<p>Updated 5 November 2019 | Published 1 November 2019</p>${BODY}`],
  [
    'a footer that speaks of the page',
    `${HEADLINE}${BODY}<footer>This page was last edited on 1 November 2019.</footer>`,
  ],
  ['the canonical address', `<link rel=canonical href=/2019/11/01/harbour>${HEADLINE}${BODY}`],
  ['a German meta tag', `<html lang=de><meta name=date content=01.11.2019>${HEADLINE}${BODY}`],
])('the date is found in %s', async (_, markup) => {
  expect(await published(markup)).toBe('2019-11-01T00:00:00');
});

test.each([
  ['a sidebar', `${HEADLINE}${BODY}${LATEST}`],
  ['a comment', `${HEADLINE}${BODY}<div id=comments><time datetime=2024-05-06>6 May</time><p>Good news.</p></div>`],
  ["the site's footer", `${HEADLINE}${BODY}<div class=footer>Last updated on May 6, 2024.</div>`],
  ['code', `${HEADLINE}<pre>created 2024-05-06</pre>${BODY}`],
  ['a deadline', `${HEADLINE}<p>Open until 6 May 2024</p>${BODY}`],
  ['a version', `${HEADLINE}<p>Release 3.11.12</p>${BODY}`],
  [
    'history',
    `${HEADLINE}${BODY}<p>The old berth closed on 6 May 1994 after a fire had destroyed most of it.</p>${BODY}`,
  ],
  ["a template's blank", `<meta property=article:published_time content=1970-01-01T00:00:00Z>${HEADLINE}${BODY}`],
])("a date in %s is not the article's", async (_, markup) => {
  expect(await published(markup)).toBeNull();
});

test.each([
  ['1 November 2019, 00:30', '2019-11-01T00:30:00+01:00'],
  ['1 November 2019', '2019-11-01T00:00:00'],
  ['31 October 2019', '2019-10-31T23:30:00+00:00'],
])("a time in UTC is given on the page's own day, %s", async (shown, expected) => {
  const head = '<meta property=article:published_time content=2019-10-31T23:30:00Z>';
  expect(await published(`${head}${HEADLINE}<p class=date>${shown}</p>${BODY}`)).toBe(expected);
});

test('a date that the page calls an update is the modified_date', async () => {
  const markup = dated('de', '<p>Veröffentlicht am 01.11.2019, aktualisiert am 05.11.2019</p>');
  expect(await article(markup, { settings: { FIELDS: { changed: { from: 'modified_date' } } } })).toMatchObject({
    published_date: '2019-11-01T00:00:00',
    changed: '2019-11-05T00:00:00',
  });
});

test('any day is read back as each language writes it', () => {
  const languages = 'en-US en-GB de fr es pt it nl pl ru uk tr sv da nb cs ro hu fi el id ja zh ko vi hi bn'.split(' ');
  const days = fc.date({ min: new Date('1995-01-01'), max: new Date('2035-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(fc.constantFrom(...languages), days, (language, day) => {
      const written = day.toLocaleDateString(language, { dateStyle: 'long', timeZone: 'UTC' }).replace(/\s/g, ' ');
      const [found] = findDates(written, { languages: [language], dayFirst: 'always' });
      expect(found?.iso.slice(0, 10), written).toBe(day.toISOString().slice(0, 10));
    }),
    { seed: 1, numRuns: 200 },
  );
});
