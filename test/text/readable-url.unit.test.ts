import { expect, test } from 'vitest';
import { canonicalUrl } from '../../src/extract/canonical-url.js';
import { readableUrl, searchableUrl } from '../../src/text/readable-url.js';

const at = (path: string) => `https://a.example${path}`;

test.each(['/новости/жук?q=ёж', '/東京/🙂', '/أخبار/é'])('%s is shown in letters, and names the same page', (path) => {
  const { href } = new URL(at(path));
  expect(readableUrl(href)).toBe(at(path));
  expect(readableUrl(href.toLowerCase())).toBe(at(path));
  expect(canonicalUrl(readableUrl(href))).toBe(canonicalUrl(href));
});

test.each([
  ['ASCII', '%2F%3F%23%25%20%0A%1B%3C'],
  ['controls', '%C2%9B%C2%85'],
  ['marks that reorder a line', '%E2%80%AE%E2%81%A6%E2%80%8F%D8%9C'],
  ['blanks', '%C2%A0%E2%80%8B%E2%80%A8%E3%85%A4%EF%BB%BF%F3%A0%81%81'],
  ['false slashes', '%E2%81%84%EF%BC%8F'],
  ['bytes that are not UTF-8', '%E6%F3%EA%C0%AF%ED%A0%80%D0-%'],
])('%s stay encoded, beside letters that do not', (_kind, codes) => {
  expect(readableUrl(at(`/%D0%B6${codes}%D0%B6`))).toBe(at(`/ж${codes}ж`));
});

test.each(['%D0%B6', 'ж%20ж', 'ж ж'])('a search finds a URL by the spelling %j', (typed) => {
  expect(searchableUrl(at('/%D0%B6%20%D0%B6'))).toContain(typed);
});
