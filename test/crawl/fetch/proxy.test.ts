import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { chooseProxies } from '../../../src/crawl/fetch/proxy-choice.js';
import { serve } from '../../support/http-server.js';
import { testWith } from '../../support/programs.js';
import { scratch } from '../../support/scratch.js';
import { fetcherFor, serveProxy } from './harness.js';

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
  const folder = scratch();
  const certify = 'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=localhost';
  await execa('openssl', certify.split(' '), { cwd: folder });
  const pair = { key: readFileSync(join(folder, 'key')), cert: readFileSync(join(folder, 'cert')) };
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

test.each([[undefined], ['http://me:hunter2#@proxy.example'], ['socks5://me:hunter2@proxy.example']])(
  'names the variable, and not its value, when a named proxy is %s',
  (DATACENTER_PROXY_URL) => {
    const choose = () => chooseProxies({ PROXY_TYPE: 'datacenter' }, { DATACENTER_PROXY_URL });
    expect(choose).toThrow(/^(?!.*hunter2).*DATACENTER_PROXY_URL/);
  },
);
