import { expect, test } from 'vitest';
import { outerHtml } from '../../src/markup/outer-html.js';
import { parseMarkup } from '../../src/markup/parse-markup.js';
import { NEWER_TREES } from './newer-trees.js';

test.each(NEWER_TREES)('%j is read as a current Scrapy reads it', (markup, body) => {
  expect(outerHtml(parseMarkup(markup).root.lastChild)).toBe(`<body>${body}</body>`);
});

test("in XML, HTML's empty and text-only elements hold others, and a processing instruction is no comment", () => {
  const { root } = parseMarkup('<r><?a b?><source><iframe><b/></iframe></source></r>', true);
  expect(outerHtml(root)).toBe('<r><source><iframe><b/></iframe></source></r>');
});

test.each(['', 'x'])('each CRLF of a long page is one line break, at either alignment (%j)', (lead) => {
  expect(parseMarkup(`<p>${lead}${'\r\n'.repeat(100_000)}`).root.text()).toBe(lead + '\n'.repeat(100_000));
});
