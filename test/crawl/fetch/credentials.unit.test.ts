import { expect, test } from 'vitest';
import { definitionHeaders } from '../../../src/crawl/fetch/request-headers.js';
import { serve } from '../../support/http-server.js';
import { fetcherFor } from './harness.js';

const DEFAULT_REQUEST_HEADERS = { 'X-Api-Key': 'key', Cookie: 'id=1', 'Accept-Language': 'de' };

test("sends a start URL's login and the definition's headers to its own site alone", async () => {
  const [own, other] = [await serve((_, response) => response.end()), await serve((_, response) => response.end())];
  const start = `${own.origin.replace('//', '//me:p%40ss@')}/secret`;
  const { get } = fetcherFor(start, { DEFAULT_REQUEST_HEADERS });
  await get(`${own.origin}/next`);
  await get(other.origin);
  expect(own.requests[0].headers).toMatchObject({
    authorization: `Basic ${btoa('me:p@ss')}`,
    'x-api-key': 'key',
    cookie: 'id=1',
  });
  const { authorization, cookie, 'x-api-key': key, ...rest } = other.requests[0].headers;
  expect([authorization, cookie, key]).toEqual([undefined, undefined, undefined]);
  expect(rest).toMatchObject({ 'accept-language': 'de' });
});

test.each([
  ['https://shop.example/a', true],
  ['https://www.shop.example/a', true],
  ['https://plain.example/a', true],
  ['https://paris.city.example/a', true],
  ['http://shop.example/a', false],
  ['https://shop.example:8443/a', false],
  ['https://users.shop.example/a', false],
  ['https://shop.example.other.example/a', false],
  ['https://cdn.example/a', false],
])('%s gets the key: %s', (url, expected) => {
  const vars = { city: { type: 'list', values: ['rome', 'paris'] }, n: { type: 'range', from: 1, to: 1e9 } };
  const headersFor = definitionHeaders({
    name: 'test',
    start_urls: ['https://shop.example/', 'http://plain.example/'],
    allowed_domains: ['shop.example', 'cdn.example'],
    settings: { DEFAULT_REQUEST_HEADERS, GENERATED_URLS: [{ template: 'https://{city}.city.example/{n}', vars }] },
  });
  expect('x-api-key' in headersFor(new URL(url))).toBe(expected);
});

test('a header that cannot be sent is named, and its value is not', () => {
  const create = () => fetcherFor('http://127.0.0.1/', { DEFAULT_REQUEST_HEADERS: { 'X-Key': 'hunter2\r\nHost: x' } });
  expect(create).toThrow(/^(?!.*hunter2).*"X-Key"/);
});
