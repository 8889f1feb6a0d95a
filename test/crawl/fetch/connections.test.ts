import { once } from 'node:events';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { AddressGuard } from '../../../src/crawl/fetch/address-guard.js';
import { createFetcher } from '../../../src/crawl/fetch/create-fetcher.js';
import { findChromium } from '../../../src/machine/chromium.js';
import { certificate } from '../../support/certificates.js';
import { testWith } from '../../support/programs.js';
import { fetcherFor, html, serveProxy, serveSocks } from './harness.js';

const UNCHECKED = { VERIFY_TLS: false };

async function serveTls(options) {
  const site = createServer(options, (_request, response) => html(response, '<h1>Secure</h1>'));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  const { port } = site.address();
  return { port, url: `https://localhost:${port}/` };
}

testWith('openssl')('a chain without its intermediate names the cause and VERIFY_TLS, which reads it', async () => {
  const { port, url } = await serveTls(await certificate('localhost', await certificate('Intermediate')));
  const socks = `socks5h://${(await serveSocks(port)).host}`;
  for (const https_proxy of ['', (await serveProxy(port)).origin, socks]) {
    const env = { https_proxy };
    expect(await fetcherFor(url, {}, { env }).text(url)).toMatch(/^tls: .*intermediate.*VERIFY_TLS/);
    expect(await fetcherFor(url, UNCHECKED, { env }).text(url)).toBe('<h1>Secure</h1>');
  }
});

testWith('openssl')('VERIFY_TLS also opens a site that speaks only TLS 1.0', async () => {
  const old = { minVersion: 'TLSv1', maxVersion: 'TLSv1', ciphers: 'DEFAULT:@SECLEVEL=0' };
  const { url } = await serveTls({ ...(await certificate('localhost')), ...old });
  expect(await fetcherFor(url).text(url)).toMatch(/^tls: .*protocol.*VERIFY_TLS/);
  expect(await fetcherFor(url, UNCHECKED).text(url)).toBe('<h1>Secure</h1>');
});

testWith('chromium', findChromium() !== null)('the browser heeds VERIFY_TLS, and a SOCKS login', async () => {
  const { port, url } = await serveTls(await certificate('localhost'));
  const proxy = await serveSocks(port, 'me:pass');
  const options = { env: { ALL_PROXY: `socks5h://me:pass@${proxy.host}` } };
  expect(await fetcherFor(url, { BROWSER_ENABLED: true }, options).text(url)).toMatch(/^tls: .*VERIFY_TLS/);
  expect(await fetcherFor(url, { BROWSER_ENABLED: true, ...UNCHECKED }, options).text(url)).toContain('Secure');
  expect(new Set(proxy.tunnels)).toEqual(new Set([`localhost:${port}`]));
});

// While its thread is blocked and its backlog is full, the kernel drops a handshake, which is sent again after a second.
const DISTANT_SERVER = `
  const { parentPort, workerData } = require('node:worker_threads');
  const server = require('node:http').createServer((_request, response) => response.end('far away'));
  server.listen({ port: 0, host: '127.0.0.1', backlog: 1 }, () => {
    parentPort.postMessage(server.address().port);
    Atomics.wait(workerData, 0, 0);
  });`;

test('reads a dual-stack host whose IPv4 handshake is slow, and whose IPv6 address does not answer', async () => {
  const gate = new Int32Array(new SharedArrayBuffer(4));
  const server = new Worker(DISTANT_SERVER, { eval: true, workerData: gate });
  onTestFinished(() => server.terminate());
  const [port] = await once(server, 'message');
  const backlog = [1, 2].map(() => connect(port, '127.0.0.1').on('error', () => {}));
  await Promise.race(backlog.map((socket) => once(socket, 'connect')));

  const url = `http://localhost:${port}/`;
  const definition = { name: 'far', start_urls: [url], settings: { PROXY_TYPE: 'none' } };
  const addresses = [
    { address: '127.0.0.1', family: 4 },
    { address: '::1', family: 6 },
  ];
  const guard = new AddressGuard(definition, (_host, _options, done) => done(null, addresses));
  const fetcher = createFetcher(definition, {}, guard);
  onTestFinished(() => fetcher.close());
  const answer = fetcher.fetch({ url, kind: 'page', signal: new AbortController().signal });
  await sleep(400);
  Atomics.store(gate, 0, 1);
  Atomics.notify(gate, 0);
  expect(await answer).toMatchObject({ body: Buffer.from('far away') });
});
