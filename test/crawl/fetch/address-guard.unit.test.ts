import { once } from 'node:events';
import { expect, test } from 'vitest';
import { AddressGuard, isPrivateAddress } from '../../../src/crawl/fetch/address-guard.js';
import { Network } from '../../../src/crawl/fetch/network.js';
import { serve } from '../../support/http-server.js';
import { fetcherFor } from './harness.js';

const PUBLIC_SPIDER = { name: 'test', start_urls: ['http://site.test/'] };
const toLoopback = (_host, options, done) =>
  options.all ? done(null, [{ address: '127.0.0.1', family: 4 }]) : done(null, '127.0.0.1', 4);

test.each(
  `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 224.0.0.1 255.255.255.255
   :: ::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1::`.split(
    /\s+/,
  ),
)('%s is private', (address) => {
  expect(isPrivateAddress(address)).toBe(true);
});

test.each(['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808'])(
  '%s is public',
  (address) => {
    expect(isPrivateAddress(address)).toBe(false);
  },
);

test.each([
  '127.0.0.1',
  '2130706433',
  '0x7f.1',
  '0177.0.0.1',
  '127.1',
  '[::ffff:127.0.0.1]',
  'localhost',
  'LOCALHOST.',
  'a.localhost',
])('a public spider cannot reach loopback as %s', async (host) => {
  const { port, requests } = await serve((_, response) => response.end());
  const result = await fetcherFor('http://site.test/').get(`http://${host}:${port}/`);
  expect([result.fault, result.retryable, requests]).toEqual(['private-address', false, []]);
});

test.each([
  ['a start URL', 'http://127.0.0.1:1/', {}, {}],
  ['allowed_domains', 'http://site.test/', {}, { allowed_domains: ['127.0.0.1'] }],
  [
    'a template',
    [],
    { GENERATED_URLS: [{ template: 'http://127.0.0.1:{p}/', vars: { p: { type: 'list', values: [1] } } }] },
    {},
  ],
  ['ALLOW_PRIVATE_ADDRESSES', 'http://site.test/', { ALLOW_PRIVATE_ADDRESSES: true }, {}],
])('%s can admit a private address', async (_name, start, settings, definition) => {
  const { origin } = await serve((_, response) => response.end('inside'));
  expect(await fetcherFor(start, settings, definition).text(origin)).toBe('inside');
});

test('admitting one private host admits no other', async () => {
  const { origin, port } = await serve((_, response) => response.end());
  expect(await fetcherFor(origin).get(`http://localhost:${port}/`)).toMatchObject({ fault: 'private-address' });
});

test("a name that resolves to a private address is refused, even the spider's own and even by proxy", async () => {
  const { origin, port, requests } = await serve((_, response) => response.end());
  const url = new URL(`http://site.test:${port}/`);
  const guard = new AddressGuard(PUBLIC_SPIDER, toLoopback);
  const direct = new Network(guard, () => null);
  const refusal = /site.test leads to the private address 127.0.0.1/;
  await expect(once((await direct.prepare(url, 'GET', {}))().end(), 'response')).rejects.toThrow(refusal);
  await expect(direct.tunnel(url)).rejects.toThrow(refusal);
  await expect(new Network(guard, () => new URL(origin)).prepare(url, 'GET', {})).rejects.toThrow(refusal);
  expect(requests).toEqual([]);
});
