import { expect, test } from 'vitest';
import { CookieStore } from '../../src/crawl/fetch/cookie-store.js';
import { parseLogin } from '../../src/spiders/logins/parse-login.js';
import { maskSecrets } from '../../src/spiders/mask-secrets.js';

const LINE = '.news.example\tTRUE\t/\tTRUE\t4000000000\tid\tsecret x';
const COOKIE = { name: 'id', value: 'secret x', domain: '.news.example', path: '/', expires: 4e9, secure: true };

test.each(
  Object.entries({
    'a header and CRLF': `# Netscape HTTP Cookie File\r\n\r\n${LINE}\r\n`,
    "curl's mark for HttpOnly": `#HttpOnly_${LINE}`,
    'spaces for tabs': `  ${LINE.replaceAll('\t', '    ')}`,
    'other letter case and no dot': LINE.replace('.news', 'News').replaceAll('TRUE', 'true'),
    milliseconds: LINE.replace('4000000000', '4000000000000'),
    "Chromium's own clock": LINE.replace('4000000000', '15644473600000000'),
    "Playwright's storage state": JSON.stringify({ cookies: [COOKIE], origins: [] }),
    "an extension's list": JSON.stringify([{ ...COOKIE, expires: undefined, expirationDate: 4e9, hostOnly: false }]),
  }),
)('reads cookies with %s', (_name, text) => expect(parseLogin(text, 'f').cookies).toMatchObject([COOKIE]));

test('a cookie may lack its expiry or its value, and have a space in its name', () => {
  expect(
    parseLogin(
      'a.example\tFALSE\t/\tFALSE\t\t7\t8\na.example\tFALSE\t/\tFALSE\t0\tb\t\na.example\tFALSE\t/\tFALSE\t0\tc d\te',
      'f',
    ).cookies,
  ).toMatchObject([
    { name: '7', value: '8', expires: -1 },
    { name: 'b', value: '', expires: -1 },
    { name: 'c d', value: 'e' },
  ]);
});

test.each([
  [`${LINE}\nCookie: id=secret`, /f: line 2 is no cookie/],
  [`${LINE}; Domain=other.example`, /line 1 has a semicolon/],
  ['{"cookies": [{"name": "id", "value": secret', /not valid JSON/],
  ['{"id": "secret"}', /no list of "cookies"/],
  ['[{"name": "id", "value": "secret"}]', /cookie 1 lacks/],
])('names the fault in %j without quoting it', (text, message) => {
  expect(() => parseLogin(text, 'f')).toThrow(message);
  expect(() => parseLogin(text, 'f')).not.toThrow(/secret/);
});

test('each cookie goes only to its own hosts, path and scheme', async () => {
  const store = new CookieStore();
  const others = ['shop.example\tFALSE\t/cart\tFALSE\t0\tcart\t1', '.com\tTRUE\t/\tFALSE\t0\tall\t1'];
  await store.adopt([], parseLogin([LINE, ...others, '.co.uk\tTRUE\t/\tFALSE\t0\tall\t1'].join('\n'), 'f').cookies);
  const sent = (url) => store.headerFor(new URL(url));
  expect(['https://www.news.example/', 'http://shop.example/cart/1'].map(sent)).toEqual(['id=secret x', 'cart=1']);
  const strangers = ['http://news.example/', 'https://badnews.example/', 'http://a.shop.example/cart'];
  expect([...strangers, 'http://shop.example/', 'https://a.com/', 'https://a.co.uk/'].map(sent).join('')).toBe('');
});

test("a login's name is no secret, so the remedy can give it", () => {
  const settings = { SESSION: 'news_example', SESSION_EXPIRED_SIGNAL: 'Sign in' };
  expect(maskSecrets({ ...settings, SESSION_KEY: 'x' })).toEqual({ ...settings, SESSION_KEY: '***' });
});
