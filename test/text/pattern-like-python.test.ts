import fc from 'fast-check';
import { expect } from 'vitest';
import { compilePattern } from '../../src/text/pattern.js';
import { differences, scrapyAnswers } from '../extract/scrapy-oracle.js';
import { testWith } from '../support/programs.js';

const TEXTS = ['', 'ab', 'AB ab', 'aa-b_1', 'é١٢ x\u00a0y', 'a\nb\n', 'a\r\n', '/Shop/item-12.html?a={b}', 'a{,}]-😀'];
const WRITTEN = String.raw`(?i)/SHOP/(?P<slug>[a-z]+) (?P<x>a)(?P=x) (a)\1 \Aa b\Z b$ a.$ (?s)a.b (?m)^b$ \w+ \d+ x\sy
  (?a)\w+ \bé [\W\d]+ [^\W\d]+ [\w-]+ []a]+ [^]a]+ \-\d\.html\? \/\_\= {b} a{,2} a{2} a{,} a{ ] (?i:a)B (?i)A(?-i:b)
  (?i:[a-b]+) a(?#note)b (?<=a)b (?<!a)b a(?=b) a+? \x61\u0062 \141 \U0001F600 .$ [\b] (?is)A.B [a-] * a** ( ) [a \q [b-a] \2
  (?P<1>a) (?<n>a) a{2,1} [\w-.] a(?i)`.split(/\s+/);
WRITTEN.push('(?x) a  b # comment', '(?x) B [ ] a | \\ x');

const part = fc.constantFrom(
  ...String.raw`a b A . \w \W \d \s \b ^ $ [ab] [^a] (a) (?:a|b) | * + ? {2} - \- { }`.split(' '),
);
const RANDOM = fc
  .sample(fc.tuple(fc.constantFrom('', '(?i)', '(?m)', '(?s)'), fc.array(part, { maxLength: 6 })), {
    seed: 1,
    numRuns: 1500,
  })
  .map(([flags, parts]) => flags + parts.join(''))
  .filter((source) => !/[*+?}]\+/.test(source));

const answersTo = scrapyAnswers({
  written: WRITTEN.map((source) => ['search', source, TEXTS]),
  random: RANDOM.map((source) => ['search', source, TEXTS]),
});

function search(source) {
  try {
    const pattern = compilePattern(source);
    return TEXTS.map((text) => pattern.exec(text)?.slice() ?? null);
  } catch {
    return null;
  }
}

for (const [name, sources] of Object.entries({ written: WRITTEN, random: RANDOM })) {
  testWith('scrapy')(`${name} patterns match, capture and fail as in Python`, () => {
    expect(differences(sources, sources.map(search), answersTo(name))).toEqual([]);
  });
}
