import { readFileSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KEYLESS_REQUESTS_PER_MINUTE, MAX_BODY_BYTES } from '../../src/server/limits.js';
import { whyForeign } from '../../src/server/same-site.js';
import { crawlctl } from '../support/commands.js';
import { fleet, project } from '../support/fleet.js';
import { scratch } from '../support/scratch.js';
import { KEY, serve } from '../support/server.js';

/** fetch would tidy the path and set its own Host. */
const statusOf = (url, options) =>
  new Promise((resolve, reject) => {
    get(url, options, (response) => resolve(response.resume().statusCode)).on('error', reject);
  });

test('every described route needs the key, and bad requests are refused with a reason', async () => {
  const { home, started } = fleet(project(['a'], { command: './job {}' }));
  const server = await serve(home);
  const { paths } = (await server.get('/api/openapi.json')).body;
  const routes = Object.entries(paths).flatMap(([path, methods]) => Object.keys(methods).map((verb) => [verb, path]));
  expect(routes.length).toBeGreaterThan(28);
  for (const [verb, path] of [...routes, ['get', '/api/openapi.json']]) {
    const headers = { authorization: `Bearer ${KEY}x` };
    const { status } = await server.request(verb.toUpperCase(), path.replace(/{\w+}/g, 'p'), undefined, headers);
    expect([path, status]).toEqual([path, path === '/healthz' ? 200 : 401]);
  }
  expect((await server.get('/api/v1/status', { authorization: `Basic ${btoa(`me:${KEY}`)}` })).status).toBe(200);
  expect((await server.get('/api/v1/status', { origin: 'http://elsewhere.example' })).status).toBe(403);
  expect(await statusOf(`${server.url}/healthz`, { headers: { host: 'rebound.example' } })).toBe(403);
  expect(await statusOf(server.url, { path: '/..%2fcrawlctl%2fmain.js' })).toBeGreaterThanOrEqual(400);
  expect((await server.get('/healthz')).headers.get('content-security-policy')).toContain("default-src 'none'");

  const runs = '/api/v1/projects/p/runs';
  for (const [reply, status, words] of [
    [server.post(runs, { exec: 'touch x' }), 400, 'exec'],
    [server.post(runs, { spiders: ['--exec=touch x'] }), 400, 'not a name'],
    [server.post(runs, { spiders: [] }), 400, 'body.spiders'],
    [server.post(runs, { spiders: ['b'] }), 404, 'has no spider'],
    [server.post(runs, { spiders: ['x'.repeat(MAX_BODY_BYTES)] }), 413, '2 MB'],
    [server.post(runs, {}, { 'content-type': 'text/plain' }), 415, 'JSON'],
    [server.post('/api/v1/projects/p/pause'), 409, 'not running'],
    [server.get('/api/v1/fleet?limit=5001'), 400, 'query.limit'],
    [server.get('/api/v1/fleet?project=q'), 404, 'no project q'],
    [server.get('/api/v1/projects/p/spiders/..%2F..%2Fa/stats'), 400, 'not a name'],
    [server.get('/api/v1/runs/20300101-000000-abcd'), 404, 'no run'],
  ]) {
    expect(await reply).toMatchObject({ status, body: { error: { message: expect.stringContaining(words) } } });
  }
  expect((await server.get('/api/v1/projects/p/spiders/a/activity')).body.error.code).toBe('no_crawl');
  expect(started()).toEqual([]);

  for (let sent = 0; sent < KEYLESS_REQUESTS_PER_MINUTE; sent += 1) await statusOf(`${server.url}/healthz`, {});
  const limited = await server.get('/healthz', { authorization: '' });
  expect([limited.status, Number(limited.headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect((await server.get('/api/v1/status')).status).toBe(200);
});

test('makes a private key that it never logs, names a busy port, and stops cleanly with a stream open', async () => {
  const home = scratch();
  const server = await serve(home, { env: { PARALLEL_CRAWL_API_KEY: '' } });
  const file = join(home, 'data/.api-key');
  const key = readFileSync(file, 'utf8').trim();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const stream = await fetch(`${server.url}/api/v1/events`, { headers: { authorization: `Bearer ${key}` } });
  expect(stream.headers.get('content-type')).toBe('text/event-stream');

  const second = await crawlctl(home, ['serve', '--port', new URL(server.url).port]);
  expect([second.exitCode, second.stderr]).toEqual([1, expect.stringMatching(/^crawlctl: port \d+ .* in use.*$/)]);
  expect(readFileSync(file, 'utf8').trim()).toBe(key);
  expect(await server.stop()).toMatchObject({ exitCode: 0, stderr: '' });
  expect(server.said()).not.toContain(key);
});

test.each([
  [{ host: 'localhost:8080', origin: 'http://localhost:8080' }, true],
  [{ host: '[::1]:8080' }, true],
  [{ host: 'CRAWL.lan', origin: 'https://crawl.lan' }, true],
  [{ host: '127.0.0.1:8080', origin: 'https://crawl.lan' }, true],
  [{ host: 'localhost:8080', origin: 'http://localhost:3000' }, false],
  [{ host: 'localhost:8080', origin: 'null' }, false],
  [{ host: 'localhost.example:8080', origin: 'http://localhost.example:8080' }, false],
  [{}, false],
])('takes %j for its own: %s', (headers, isOwn) => {
  expect(whyForeign(headers, ['crawl.lan']) === null).toBe(isOwn);
});
