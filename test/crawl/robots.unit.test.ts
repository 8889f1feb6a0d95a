import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RobotsGate } from '../../src/crawl/politeness/robots-gate.js';
import { parseRobots, rulesOf } from '../../src/crawl/politeness/robots-rules.js';
import { RobotsStore } from '../../src/crawl/politeness/robots-store.js';

const SITE = 'https://a.example';
const read = (text, token = 'ours') => parseRobots(Buffer.from(text), token);
const allows = (text, path) => read(text).allows(SITE + path);

test('robots.txt is read with a BOM and CRLF, or in UTF-16, and our own group beats the general one', () => {
  const text =
    '\ufeffuser-agent: Parallel-Crawl/2\r\ndisallow: /a\r\nallow: /a/b$\r\ncrawl-delay: 2\r\n\r\nUser-agent: *\r\nDisallow: /';
  for (const encoding of ['utf8', 'utf16le']) {
    const rules = parseRobots(Buffer.from(text, encoding), 'parallel-crawl');
    expect(['/', '/a', '/a/b', '/a/bc'].filter((path) => rules.allows(SITE + path))).toEqual(['/', '/a/b']);
    expect(rules.crawlDelaySeconds).toBe(2);
  }
});

test.each([
  ['/~joe', '/%7Ejoe/a', true],
  ['/%7ejoe', '/~joe/a', true],
  ['/%62%61%7A', '/baz', true],
  ['/baz', '/%62%61%7a', true],
  ['/voilà', '/voil%c3%a0', true],
  ['/voilà', '/voil%C3%A9', false],
  ['/a b', '/a%20b', true],
  ['/Special:', '/Special%3ARandom', true],
  ['/*[page]', '/?f%5Bpage%5D=2', true],
  ['/a/b', '/a%2Fb', false],
  ['/a%3Fb', '/a?b', false],
  ['/go?to=https://b.example', '/go?to=https%3A%2F%2Fb.example', true],
  ['/*/admin', '/login?next=%2Fadmin', false],
  ['/a-%2A.html', '/a-*.html', true],
  ['/a-%2A.html', '/a-b.html', false],
  ['/a-%24', '/a-$b', true],
  ['/a$b', '/a$b', true],
  ['/*%', '/a%5B', true],
  ['/*%', '/a:b', false],
  ['/*?', '/a?', true],
  ['/*ab$', '/abab', true],
  ['/a*a$', '/a', false],
  ['/', '/robots.txt', false],
])('Disallow: %s forbids %s: %s', (rule, path, isForbidden) => {
  expect(allows(`User-agent: *\nDisallow: ${rule}`, path)).toBe(!isForbidden);
});

test('spelling does not change which rule is longer', () => {
  expect(allows('User-agent: *\nDisallow: /%7Ea\nAllow: /~a', '/~a')).toBe(true);
  expect(allows('User-agent: *\nAllow: /%7Ea\nDisallow: /~ab', '/~ab')).toBe(false);
});

test.each([
  ['a Crawl-delay between two names', 'User-agent: ours\nCrawl-delay: 1\nUser-agent: other\nDisallow: /', false],
  ['a Sitemap between two names', 'User-agent: ours\nSitemap: /s.xml\nUser-agent: other\nDisallow: /', false],
  ['an empty last group of ours', 'User-agent: *\nDisallow: /\n\nUser-agent: ours', true],
  ['an empty rule, which ends a group', 'User-agent: ours\nDisallow:\nUser-agent: *\nDisallow: /', true],
  ['two groups of ours', 'User-agent: ours\nAllow: /x\nUser-agent: b\nAllow: /\nUser-agent: OURS\nDisallow: /p', false],
  ['a longer name than ours', 'User-agent: ours-images\nDisallow: /', true],
  ['a rule before any name', 'Disallow: /\nUser-agent: *\nAllow: /x', true],
])('with %s, a page is allowed as RFC 9309 says', (_name, text, isAllowed) => {
  expect(allows(text, '/page')).toBe(isAllowed);
});

test.each([
  'Dissallow:',
  'Dissalow:',
  'Disalow:',
  'Diasllow:',
  'Disallaw:',
  'Disallow',
  'Disallow :',
  'Disallow:\u00a0',
])('"%s" forbids too', (key) => expect(allows(`Useragent: *\n${key} /page`, '/page')).toBe(false));

test("another crawler's Crawl-delay is not ours, though no rule lies between", () => {
  const text = 'User-agent: *\nCrawl-delay: 1\n\nUser-agent: slow\nUser-agent: slower\nCrawl-delay: 100';
  expect(['ours', 'slow'].map((token) => read(text, token).crawlDelaySeconds)).toEqual([1, 100]);
});

test('wildcards match as the regular expression would', () => {
  const word = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  const property = fc.property(word('a', 'b', '*'), fc.constantFrom('', '$'), word('a', 'b'), (rule, end, path) => {
    const isMatch = new RegExp(`^${rule.replaceAll('*', '.*')}${end}`).test(path);
    expect(allows(`User-agent: *\nDisallow: /${rule}${end}`, `/${path}`)).toBe(!isMatch);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('rules that are all wildcards come to an answer', () => {
  const lines = Array.from({ length: 250 }, (_, n) => `Disallow: /${'*a'.repeat(900)}*b${n}$`);
  const rules = read(`User-agent: *\n${lines.join('\n')}`);
  expect(['b', 'b249'].map((end) => rules.allows(`${SITE}/${'a'.repeat(2000)}${end}`))).toEqual([true, false]);
});

test('the rules of many large files stay within a budget of memory, and all still hold', () => {
  const store = new RobotsStore();
  const keep = (n) => store.set(`${n}`, rulesOf(`0/${'x'.repeat(490_000)}\n0/${n}$\n`, n));
  for (let n = 0; n < 20; n += 1) keep(n);
  store.delete('15');
  keep(20);
  expect(store.bytesInMemory).toBeLessThan(5_000_000);
  expect(store.get('15')).toBeUndefined();
  for (const n of [0, 14, 16, 20]) {
    const { allows, crawlDelaySeconds } = store.get(`${n}`);
    expect([allows(`${SITE}/${n}`), allows(`${SITE}/15`), crawlDelaySeconds]).toEqual([false, true, n]);
  }
});

test('an origin in use keeps its rules while hundreds of others come and go', async () => {
  const asked = [];
  const fetch = async ({ url }) => {
    asked.push(url);
    return { ok: true, status: 200, headers: {}, body: Buffer.from('User-agent: *\nDisallow: /no') };
  };
  const pacer = { turn: async () => ({ end() {} }), setCrawlDelay() {} };
  const gate = new RobotsGate({ name: 's' }, { fetch }, pacer, new AbortController().signal);
  for (let n = 0; n < 600; n += 1) {
    await gate.rulesFor(`https://${n}.example`);
    expect((await gate.rulesFor(SITE)).allows(`${SITE}/no`)).toBe(false);
  }
  await gate.rulesFor('https://0.example');
  expect(asked).toHaveLength(602);
});
