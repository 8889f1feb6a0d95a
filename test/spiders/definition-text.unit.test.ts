import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgeText } from '../../src/app/definitions/editor/judge-text.js';
import { maskedText } from '../../src/app/definitions/editor/masked-text.js';
import { checkDefinition } from '../../src/spiders/check-definition.js';

const json = (value) => JSON.stringify(value, null, 2);
const START = { start_urls: ['https://shop.example/'] };
const WITH_SECRETS = `{
  "_comment": "the password is ZZnote, and the header is ZZheader-value",
  "start_urls": ["https://me:ZZlogin@shop.example/?token=ZZquery"],
  "env": { "DB": "ZZenv", "PIN": 77123 },
  "_old_headers": { "X-Team": "ZZretired" },
  "settings": {
    "API_TOKEN": "ZZ\\u0073etting",
    "DEFAULT_REQUEST_HEADERS": { "X-Shop": "ZZheader-value", "Accept": "text/html" }
  },
  "sections": [{ "match": ["/item/\\\\d+"], "extract": { "header": { "css": "h1" } } }]
}
`;

/** Edits the text as a caller sees it. */
function edit(real: string | object, change = (shown: string) => shown, more = {}) {
  const file = maskedText(typeof real === 'string' ? real : json(real));
  const context = { file, defaultName: 's', names: ['s'], defaults: {}, projectSecrets: [], isListed: false };
  const judged = judgeText(change(file.shown), { ...context, allowPrivate: false, ...more });
  const lines = judged.problems.map(({ line, code, path, message }) => `${line} ${code} ${path}: ${message}`);
  return { ...judged, shown: file.shown, lines, said: lines.join('\n') };
}
const merged = (keys) => (shown) => json({ ...JSON.parse(shown), ...keys });

describe('masks', () => {
  test('hide every secret and nothing else, and give back the very text', () => {
    const { shown, accepted } = edit(WITH_SECRETS, (text) => text.replace('h1', 'h2'));
    expect(shown).not.toMatch(/ZZ|77123/);
    expect(shown).toMatch(/me:\*\*\*@shop.*"Accept": "text\/html".*"header": \{ "css": "h1"/s);
    expect(accepted.text).toBe(WITH_SECRETS.replace('h1', 'h2'));
  });

  test('hold whichever quote, bracket, colon or comma is lost or doubled', () => {
    for (const { index, 0: mark } of WITH_SECRETS.matchAll(/["{}[\],]|(?<="):/g)) {
      for (const replacement of ['', mark + mark]) {
        const broken = WITH_SECRETS.slice(0, index) + replacement + WITH_SECRETS.slice(index + 1);
        const { shown, said } = edit(broken);
        expect(shown + said, broken).not.toMatch(/ZZ|77123/);
      }
    }
  });

  test.each([
    `{ 'settings': { 'DEFAULT_REQUEST_HEADERS': { 'X-Shop': 'ZZone' } } }`,
    `{ “env”: { “DB”: “ZZone” } }`,
    '{ settings: { API_TOKEN: ZZone ZZtwo } }',
    '{ "settings": { "DEFAULT_REQUEST_HEADERS": "X-Shop: ZZone" } }',
    '{ "settings": { "DEFAULT_REQUEST_HEADERS": { "X-Shop: ZZone": "" } } }',
    '{ "setings": { "headers": ["X-Shop: ZZone"] }, "enviroment": { "DB": "ZZone" } }',
    '{ "env": { "DB": "ZZone", "DB": "ZZtwo" }, "\\u0065nv": { "DB": "ZZthree" } }',
    '{\n// "X-Shop": "ZZone",\n/* the token is ZZtwo */ # https://me:ZZthree@shop.example\n}',
    '{ "start_urls": ["https://me:ZZone"ZZtwo@shop.example/"] }',
    '{ "deliver": [{ "name": "app", "to": "https://app.example/", "headers": { "X-App": "ZZone" } }] }',
  ])('hold in %s, and in its errors', (text) => {
    const { shown, said } = edit(text);
    expect(shown + said).not.toContain('ZZ');
  });

  test('hold in the error that lists and reports give', () => {
    const invalid = (headers) =>
      checkDefinition({ settings: { DEFAULT_REQUEST_HEADERS: headers } }, 'f', 's').facts.invalid;
    expect(invalid('X-Shop: ZZone')).toContain('is "***"; write an object');
    expect(invalid({ 'X-Shop: ZZone': '' })).toContain('["X-Shop: ***"]: is not a header name');
  });

  test('keep their secrets while a file that does not parse is mended', () => {
    const broken = WITH_SECRETS.replace('],\n  "env"', ']\n  "env"').replace('"text/html"', '"text/html",');
    expect(edit(broken).problems.map(({ line }) => line)).toEqual([4, 8]);
    const mend = (shown) => shown.replace(']\n  "env"', '],\n  "env"').replace('html",', 'html"');
    expect(edit(broken, mend).accepted.text).toBe(WITH_SECRETS);
    expect(edit(WITH_SECRETS.slice(0, -2), (shown) => `${shown}}\n`).accepted.text).toBe(WITH_SECRETS);
  });

  test('follow their entries when a list is reordered', () => {
    const urls = ['https://a.example/?key=ZZone', 'https://b.example/?key=ZZtwo'];
    const { accepted } = edit({ start_urls: urls }, (shown) =>
      json({ start_urls: JSON.parse(shown).start_urls.reverse() }),
    );
    expect(accepted.definition.start_urls).toEqual(urls.toReversed());
  });

  test.each([
    ['is moved', (shown) => shown.replace('"X-Shop"', '"User-Agent"'), 'holds the mask'],
    ['gets another host', (shown) => shown.replace('@shop.', '@other.'), 'holds the mask'],
    ['would be bared', (shown) => shown.replace('"X-Shop": "***", ', ''), 'would no longer be masked'],
  ])('give no secret back when one %s', (_what, change, message) => {
    const real = WITH_SECRETS.replace('the password is ZZnote, and the header is', 'we send');
    const { accepted, said } = edit(real, change);
    expect(accepted).toBeNull();
    expect(said).toContain(message);
  });

  test('do not choose between the values of a repeated key', () => {
    const real = '{ "settings": { "API_TOKEN": "ZZone", "API_TOKEN": "ZZtwo" } }';
    expect(edit(real, (shown) => shown.replace(', "API_TOKEN": "***"', '')).said).toContain('holds the mask');
  });

  test('take any text without throwing', () => {
    const pieces = fc.constantFrom(
      ...'{}[],:"\'\\\n #*/'.split(''),
      '"env"',
      '"settings"',
      '"***"',
      '"__proto__"',
      '"length"',
      '"start_urls"',
      '"rules"',
      '1',
      'null',
    );
    const texts = fc.array(pieces, { maxLength: 30 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(texts, texts, (real, sent) => void edit(real, () => sent)),
      { numRuns: 500 },
    );
    expect(edit(START, () => `[${'1,'.repeat(60_000)}1]`).said).toContain('over 50,000');
    expect(edit(START, (shown) => `\ufeff${shown}`).said).toContain('invisible');
    expect(edit('['.repeat(100_000)).said).toContain('levels deep');
  });
});

test('every error is given at once, each at its line', () => {
  const text = `{
  "start_urls": ["https://shop.example/", "nowhere"],
  "shedule": "every 1 day",
  "priorty": 1
  "sections": [
    { "match": "(" },
    { "extract": { "price": {} } }
  ],
  "settings": { "DOWNLOAD_DELAY": "slow" }
}`;
  expect(edit(text).problems.map(({ line, column, path }) => `${line}:${column} ${path}`)).toEqual([
    '2:43 start_urls[1]',
    '3:3 shedule',
    '4:3 priorty',
    '5:3 ',
    '6:7 sections[0].match[0]',
    '7:20 sections[1].extract.price',
    '9:17 settings.DOWNLOAD_DELAY',
  ]);
});

describe('the limits', () => {
  const changes = [
    { command: 'true' },
    { hooks: { afterRun: 'true' } },
    { env: { A: 'b' } },
    { args: { a: 'b' } },
    { name: 'other' },
    { deliver: { name: 'app', to: 'https://app.example/' } },
    { settings: { SESSION: 'shop' } },
    { settings: { CHROMIUM_PATH: '/bin/true' } },
    { settings: { VERIFY_TLS: 'False' } },
    { settings: { USER_AGENT: `\${HOME}` } },
    { settings: { ALLOW_PRIVATE_ADDRESSES: 1 } },
    { extraUrls: 'http://127.0.0.1/' },
  ];
  test.each(changes)('refuse %j, in a valid file and in a faulty one', (keys) => {
    for (const real of [json(START), json({ ...START, priority: 'high' }), '{ "start_urls": [', '']) {
      const { said, accepted } = edit(real, () => json({ ...START, ...keys }));
      expect(said).toMatch(/^\d+ (?:forbidden_change|private_address) [^\n]+$/);
      expect(accepted).toBeNull();
    }
  });

  test('see through a repeated key, an escape and a comment', () => {
    const real = { command: './job' };
    expect(edit(real, () => '{ "command": "true", "command": "./job" }').said).toContain('given twice');
    expect(edit(real, () => '{ "command": "./job", "\\u0063ommand": "true" }').said).toContain('given twice');
    expect(edit(START, (shown) => shown.replace('{', '{ "\\u0063ommand": "true",')).said).toContain('forbidden_change');
    expect(edit('{\n// "command": "./job"\n}', () => json(real)).said).toContain('forbidden_change command');
  });

  test("let a faulty file be mended around the operator's keys, but not lose them", () => {
    const real = '{ "command": "./job", "priority": "high", "hooks": {} }';
    expect(edit(real, () => '{ "command": "./job" }').lines).toEqual([]);
    expect(edit(real, () => json(START)).said).toContain('forbidden_change command');
    expect(edit({ ...START, deliver: [{ name: 'app' }] }, () => json(START)).said).toContain(
      'forbidden_change deliver',
    );
    expect(edit('{ "settings": { "RETRY_TIMES": 1, "command": "./job" }', () => json(START)).said).toContain(
      'forbidden_change command',
    );
  });

  test("keep an addition's settings, and keep other settings from becoming Scrapy's", () => {
    const [scrapy, addition] = [{ isListed: true }, { settings: { LOG_LEVEL: 'INFO' } }];
    expect(edit(addition, merged({ priority: 3 }), scrapy).lines).toEqual([]);
    for (const keys of [{ settings: { EXTENSIONS: {} } }, { maxUrls: 3 }, { preset: 'articles' }, START])
      for (const real of [addition, `${json(addition)},`])
        expect(edit(real, () => json({ ...addition, ...keys }), scrapy).said).toContain('forbidden_change');
    const withCommand = { ...scrapy, defaults: { command: 'scrapy crawl {} {args}' } };
    expect(edit({ ...START, ...addition }, () => json(addition), withCommand).said).toContain('forbidden_change');
  });

  test('send no kept secret to another host', () => {
    const moved = (shown) => shown.replaceAll('shop.example', 'other.example');
    const form = { template: 'https://shop.example/find', method: 'POST', formdata: { password: 'ZZ' } };
    const ajax = { type: 'ajax_nested_list', selector: 'li', extract: { a: { css: 'a' } }, ajax_data: { token: 'ZZ' } };
    const headers = { DEFAULT_REQUEST_HEADERS: { 'X-Shop': 'ZZ' } };
    for (const real of [
      { ...START, settings: headers },
      { settings: { GENERATED_URLS: [form] } },
      { ...START, settings: { FIELDS: { rows: { ...ajax, ajax_url: 'https://shop.example/rows' } } } },
      { ...START, settings: { FIELDS: { rows: { ...ajax, ajax_url: '/rows' } } } },
    ]) {
      expect(edit(real, merged({ priority: 1 })).lines).toEqual([]);
      expect(edit(real, moved).said).toMatch(/other.example would be sent/);
      expect(edit(`${json(real)},`, (shown) => moved(shown).slice(0, -1)).said).toMatch(/other.example would be sent/);
    }
    const faulty = { settings: { GENERATED_URLS: [{ ...form, follow: 'maybe' }] } };
    expect(edit(faulty, (shown) => moved(shown).replace('maybe', 'true')).said).toMatch(/would be sent/);
    const bare = { start_urls: ['shop.example'], settings: headers };
    expect(edit(bare, merged(START)).lines).toEqual([]);
  });
});
