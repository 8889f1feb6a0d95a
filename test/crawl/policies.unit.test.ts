import { expect, onTestFinished, test, vi } from 'vitest';
import { definitionHash, planStart } from '../../src/crawl/checkpoint-plan.js';
import { metaRefreshOf } from '../../src/crawl/frontier/redirects.js';
import { scopeOf } from '../../src/crawl/frontier/scope.js';
import { retryAfterMs } from '../../src/crawl/politeness/retry.js';
import { refererFor } from '../../src/crawl/referer.js';

const HOUR = 3_600_000;
const url = 'https://a.example/news/';

test.each([
  [{}, HOUR, { action: 'resume', rereadStartUrls: false }],
  [{}, HOUR + 1, { action: 'resume', rereadStartUrls: true }],
  [{}, 7 * 24 * HOUR + 1, { action: 'begin', discarded: expect.stringContaining('seven days') }],
  [{ definitionHash: 'other' }, 0, { action: 'begin', discarded: 'the definition changed' }],
  [{ state: 'failed' }, 0, { action: 'begin', discarded: null }],
])('plans the start after a crawl with %j, %i ms later', (crawl, now, plan) => {
  const latest = { state: 'crawling', archivedSince: null, definitionHash: 'same', savedAt: 0, ...crawl };
  expect(planStart(latest, 'same', false, now)).toMatchObject(plan);
});

test('a definition changes with what it crawls, and not with when or how fast', () => {
  const base = { name: 's', start_urls: [url], settings: { DEPTH_LIMIT: 2, USER_AGENT: 'a' } };
  const same = {
    ...base,
    active: false,
    schedule: 'every 1 day',
    settings: { USER_AGENT: 'a', DOWNLOAD_DELAY: 9, DEPTH_LIMIT: 2 },
  };
  expect(definitionHash(same)).toBe(definitionHash(base));
  for (const change of [
    { start_urls: [`${url}2`] },
    { rules: [{}] },
    { settings: { DEPTH_LIMIT: 3, USER_AGENT: 'a' } },
  ]) {
    expect(definitionHash({ ...base, ...change })).not.toBe(definitionHash(base));
  }
});

test.each([
  [
    { allowed_domains: ['A.example:8080'] },
    ['a.example', 'www.a.example', 'a.example.'],
    ['nota.example', 'a.example.b'],
  ],
  [{ allowed_domains: ['bücher.example', '::1'] }, ['xn--bcher-kva.example', '[::1]'], ['example']],
  [{ start_urls: ['https://www.a.example/'] }, ['www.a.example', 'a.example'], ['shop.a.example']],
  [
    { settings: { GENERATED_URLS: [{ template: 'https://{city}-shop.a.example/{n}' }] } },
    ['x-shop.a.example'],
    ['b.example'],
  ],
])('the scope of %j', (definition, inside, outside) => {
  expect([...inside, ...outside].filter(scopeOf(definition))).toEqual(inside);
});

test.each([
  ['https://me:pw@a.example/p?q', 'https://a.example/x', 'https://a.example/p?q'],
  ['https://a.example/p?token', 'https://b.example/', 'https://a.example/'],
  ['https://a.example/p', 'http://a.example/', null],
])('the Referer from %s to %s is %s', (from, to, referer) => {
  expect(refererFor(from, to)).toBe(referer);
});

test.each([
  ['<META HTTP-EQUIV=refresh CONTENT="5;url=a?x=1&amp;y">', `${url}a?x=1&y`],
  ['<base href="/b/"><meta content="0; url=a" http-equiv="refresh">', 'https://a.example/b/a'],
  ['<meta http-equiv="refresh" content="300; url=/a">', null],
  ['<noscript><meta http-equiv="refresh" content="0; url=/a"></noscript>', null],
  ['<!-- <meta http-equiv="refresh" content="0; url=/a"> -->', null],
  ['<meta http-equiv="refresh" content="0; url=file:///a">', null],
])('%s leads to %s', async (html, target) => {
  expect(await metaRefreshOf({ url, headers: {}, body: Buffer.from(html) })).toBe(target);
});

test.each([
  [429, '120', 120_000],
  [503, 'Wed, 01 Jan 2020 00:00:30 GMT', 30_000],
  [429, 'soon', 0],
  [429, '-5', 0],
  [200, '120', 0],
])('HTTP %i with Retry-After: %s asks for %i ms', (status, value, wait) => {
  const headers = { 'retry-after': value, date: 'Wed, 01 Jan 2020 00:00:00 GMT' };
  expect(retryAfterMs({ ok: true, status, headers })).toBe(wait);
});

test.each([
  'Sun Nov  6 08:49:37 1994',
  'Sunday, 06-Nov-94 08:49:37 GMT',
  '1994-11-06T08:49:37',
  '1994-11-06T09:49:37+01:00',
])('a Retry-After of %s is not read as local time', (moment) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  onTestFinished(() => void vi.unstubAllEnvs());
  const headers = { 'retry-after': moment, date: 'Sun, 06 Nov 1994 08:49:07 GMT' };
  expect(retryAfterMs({ ok: true, status: 503, headers })).toBe(30_000);
});
