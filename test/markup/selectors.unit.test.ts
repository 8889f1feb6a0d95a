import { expect, test } from 'vitest';
import { parseMarkup } from '../../src/markup/parse-markup.js';
import { compileCss } from '../../src/markup/selectors/css.js';
import { compileXpath } from '../../src/markup/selectors/xpath.js';

test.each([
  ['', /empty/],
  ['a >', /nothing after it/],
  ['a[href', /attribute/i],
  ['a:frist-child', /unknown pseudo-class :frist-child/],
  ['a:not(:nope)', /unknown pseudo-class :nope/],
  ['a:text', /two colons/],
  ['a::href', /unknown pseudo-element ::href/],
  ['a::attr()', /one attribute/],
  ['a::text b', /must end the selector/],
  ['li:nth-child(x)', /couldn't be parsed/],
  ['//a/@href', /XPath, not CSS/],
])('the CSS selector %j is refused with its cause', (source, message) => {
  expect(() => compileCss(source)).toThrow(message);
});

test.each([
  ['', /expected a name but found the end/],
  ['//a[@href', /expected "\]"/],
  ['//a[@b="c]', /quote is never closed/],
  ['//absent[ends-with(., "x")]', /ends-with\(\) is not/],
  ['//a[contains(.)]', /cannot take 1 argument/],
  ['//a/string()', /cannot be a step/],
  ['//a::text', /belong in "css"/],
  ['count("a")', /needs nodes/],
  ['//a[@b=$c]', /\$c has no value/],
  ['//a[re:test(., "(")]', /never closed/],
  ['('.repeat(5000), /nested more than/],
])('an XPath is refused with its cause: %#', (source, message) => {
  expect(() => compileXpath(source)).toThrow(message);
});

test("CSS that parsel lacks has a browser's meaning", () => {
  const { root } = parseMarkup('<nav><a class=X>1</a></nav><p><a>2</a><b>3</b></p>');
  const texts = (css) => compileCss(css)(root).map((node) => node.text());
  expect(texts('a:not(nav a)')).toEqual(['2']);
  expect(texts('p :is(a, b)')).toEqual(['2', '3']);
  expect(texts('[class=x i]')).toEqual(['1']);
});

test('sibling selectors cope with 50,000 siblings', () => {
  const { root } = parseMarkup(`<dl>${'<dt>a</dt><dd>b</dd>'.repeat(25_000)}</dl>`);
  for (const css of ['dt ~ dd', 'dt + dd', 'dd:nth-child(even)', 'dt:has(+ dd)']) {
    expect(compileCss(css)(root).length).toBe(25_000);
  }
  for (const xpath of ['//dt/following-sibling::dd[1]', '//dd/preceding-sibling::dt', '//dt/following::dd']) {
    expect(compileXpath(xpath)(root).length).toBe(25_000);
  }
});
