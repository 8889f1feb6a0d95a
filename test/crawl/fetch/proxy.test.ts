import { once } from 'node:events';
import { createServer } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { chooseProxies } from '../../../src/crawl/fetch/proxy-choice.js';
import { certificate } from '../../support/certificates.js';
import { serve } from '../../support/http-server.js';
import { testWith } from '../../support/programs.js';
import { fetcherFor, serveProxy, serveSocks } from './harness.js';

const withLogin = (proxy, login) => proxy.origin.replace('//', `//${login}@`);

test('goes through the named proxy, logged in, and the site never sees that login', async () => {
  const site = await serve((request, response) => response.end(request.headers.host));
  const proxy = await serveProxy(site.port, 'me:p@ss');
  const env = { RESIDENTIAL_PROXY_URL: withLogin(proxy, 'me:p%40ss') };
  const { text } = fetcherFor('http://localhost:1/', { PROXY_TYPE: 'residential' }, { env });
  expect(await text('http://localhost:1/a?b')).toBe('localhost:1');
  expect(proxy.requests[0].path).toBe('http://localhost:1/a?b');
});

test.each(['http', 'https'])('blames the proxy, without its password, when %s cannot pass it', async (scheme) => {
  const proxy = await serveProxy(1, 'me:right');
  const url = `${scheme}://localhost:1/`;
  const env = { ALL_PROXY: withLogin(proxy, 'me:hunter2') };
  const refused = await fetcherFor(url, {}, { env }).get(url);
  expect(refused).toMatchObject({ fault: 'proxy', retryable: false, detail: expect.stringContaining('407') });
  proxy.server.close();
  const down = await fetcherFor(url, {}, { env }).get(url);
  expect(down).toMatchObject({ fault: 'proxy', retryable: true, detail: expect.stringContaining('refused') });
  expect(refused.detail + down.detail).not.toContain('hunter2');
});

testWith('openssl')('checks certificates, directly and through a tunnel that it reuses', async () => {
  const pair = await certificate('localhost');
  const site = createServer(pair, (request, response) => response.end(String(request.headers['proxy-authorization'])));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  const { port } = site.address();
  const url = `https://localhost:${port}/`;
  expect(await fetcherFor(url).get(url)).toMatchObject({ fault: 'tls' });

  const proxy = await serveProxy(port, 'me:pass');
  const env = { https_proxy: withLogin(proxy, 'me:pass') };
  expect(await fetcherFor(url, {}, { env }).get(url)).toMatchObject({ fault: 'tls' });
  const { text } = fetcherFor(url, {}, { env: { ...env, NODE_TLS_REJECT_UNAUTHORIZED: '0' } });
  expect([await text(url), await text(url)]).toEqual(['undefined', 'undefined']);
  expect(proxy.tunnels).toEqual([`localhost:${port}`, `localhost:${port}`]);
});

test.each([
  ['*', 'http://a.example/', true],
  ['x.example, a.example', 'http://www.a.example/', true],
  ['.A.example', 'http://a.example/', true],
  ['a.example', 'http://aa.example/', false],
  ['a.example:80', 'http://a.example/', true],
  ['a.example:81', 'http://a.example/', false],
  ['10.0.0.0/8', 'http://10.1.2.3/', true],
  ['10.0.0.0/8', 'http://[::1]/', false],
  ['::1', 'http://[::1]:81/', true],
])('with NO_PROXY=%s, %s goes direct: %s', (NO_PROXY, url, isDirect) => {
  const proxy = chooseProxies({}, { HTTP_PROXY: 'proxy.example:3128', NO_PROXY })(new URL(url));
  expect(proxy?.host).toBe(isDirect ? undefined : 'proxy.example:3128');
});

test('PROXY_TYPE none ignores the usual variables', () => {
  expect(
    chooseProxies({ PROXY_TYPE: 'none' }, { http_proxy: 'proxy.example' })(new URL('http://a.example')),
  ).toBeNull();
});

test.each([[undefined], ['http://me:hunter2#@proxy.example'], ['socks4://me:hunter2@proxy.example']])(
  'names the variable, and not its value, when a named proxy is %s',
  (DATACENTER_PROXY_URL) => {
    const choose = () => chooseProxies({ PROXY_TYPE: 'datacenter' }, { DATACENTER_PROXY_URL });
    expect(choose).toThrow(/^(?!.*hunter2).*DATACENTER_PROXY_URL/);
  },
);

const PARTS = { DATACENTER_PROXY_HOST: 'proxy.example', DATACENTER_PROXY_PORT: '10000' };

test.each([
  [PARTS, 'http://proxy.example:10000/'],
  [
    { ...PARTS, DATACENTER_PROXY_USERNAME: 'me', DATACENTER_PROXY_PASSWORD: 'p@ss/#:' },
    'http://me:p%40ss%2F%23%3A@proxy.example:10000/',
  ],
  [{ ...PARTS, DATACENTER_PROXY_HOST: 'socks5h://proxy.example' }, 'socks5h://proxy.example:10000'],
  [{ DATACENTER_PROXY_HOST: 'proxy.example:80' }, 'http://proxy.example/'],
  [{ ...PARTS, DATACENTER_PROXY_URL: 'http://whole.example:1' }, 'http://whole.example:1/'],
])("takes a proxy from ScrapAI's variables: %j", (env, address) => {
  for (const PROXY_TYPE of ['datacenter', 'static']) {
    expect(chooseProxies({ PROXY_TYPE }, env)(new URL('http://a.example')).href).toBe(address);
  }
});

test.each(['', 'abc', '70000'])('does not guess the port of a proxy for which it is "%s"', (DATACENTER_PROXY_PORT) => {
  const choose = () => chooseProxies({ PROXY_TYPE: 'datacenter' }, { ...PARTS, DATACENTER_PROXY_PORT });
  expect(choose).toThrow('DATACENTER_PROXY_PORT must be');
});

test.each([
  ['socks5', '', '127.0.0.1:81'],
  ['socks5h', 'me:p%40ss@', 'localhost:81'],
])('goes through a %s proxy, on one connection', async (scheme, login, target) => {
  const site = await serve((request, response) => response.end(`${request.headers.host} ${request.url}`));
  const proxy = await serveSocks(site.port, login && 'me:p@ss');
  const { text } = fetcherFor('http://localhost:81/', {}, { env: { ALL_PROXY: `${scheme}://${login}${proxy.host}` } });
  expect([await text('http://localhost:81/a'), await text('http://localhost:81/b')]).toEqual([
    'localhost:81 /a',
    'localhost:81 /b',
  ]);
  expect(proxy.tunnels).toEqual([target]);
});

test('says what went wrong at a SOCKS proxy, without its password', async () => {
  const closed = await serve(() => {});
  closed.server.close();
  const { host } = await serveSocks(closed.port, 'me:hunter2');
  const url = 'http://localhost:81/';
  const through = (address) => fetcherFor(url, {}, { env: { ALL_PROXY: `socks5h://${address}` } }).get(url);
  const results = [
    await through(`me:hunter2x@${host}`),
    await through(host),
    await through(`me:hunter2@${host}`),
    await through(`me:hunter2@127.0.0.1:${closed.port}`),
  ];
  expect(results).toMatchObject([
    { fault: 'proxy', retryable: false, detail: expect.stringContaining('check its user name and password') },
    { fault: 'proxy', retryable: false, detail: expect.stringContaining('check its user name and password') },
    { fault: 'proxy', retryable: true, detail: expect.stringContaining('could not reach the site') },
    { fault: 'proxy', retryable: true, detail: expect.stringContaining('connection refused') },
  ]);
  expect(JSON.stringify(results)).not.toContain('hunter2');
});

test('keeps the address guard in front of a SOCKS proxy', async () => {
  const site = await serve((_request, response) => response.end());
  const proxy = await serveSocks(site.port);
  const { get } = fetcherFor('http://localhost:81/', {}, { env: { ALL_PROXY: `socks5h://${proxy.host}` } });
  expect(await get(site.origin)).toMatchObject({ fault: 'private-address' });
  expect(proxy.tunnels).toEqual([]);
});
