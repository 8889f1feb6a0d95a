import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { findChromium } from '../../../src/machine/chromium.js';
import { serve } from '../../support/http-server.js';
import { testWith } from '../../support/programs.js';
import { scratch } from '../../support/scratch.js';
import { fetcherFor, html, serveProxy } from './harness.js';

const browserTest = testWith('chromium', findChromium() !== null);
const HYBRID = { CLOUDFLARE_ENABLED: true };
const RENDERED = { BROWSER_ENABLED: true };

const isFromBrowser = ({ headers }) => 'upgrade-insecure-requests' in headers;

/** A site that admits only the agent that ran its script, until its pass changes. */
async function guardedSite() {
  const gate = { pass: 'first', title: 'Just a moment...', solved: 0, agent: undefined };
  const site = await serve(({ url, headers }, response) => {
    if (url === '/solve') {
      Object.assign(gate, { solved: gate.solved + 1, agent: headers['user-agent'] });
      return html(response, '', 200, { 'set-cookie': `pass=${gate.pass}; HttpOnly` });
    }
    if (headers.cookie?.includes(`pass=${gate.pass}`) && headers['user-agent'] === gate.agent) {
      return url === '/robots.txt'
        ? response.setHeader('content-type', 'text/plain').end('Allow: /')
        : html(response, `<h1>${url}</h1>`);
    }
    const script = "setTimeout(() => fetch('/solve').then(() => location.reload()), 50)";
    html(response, `<title>${gate.title}</title><script>${script}</script>`, 503);
  });
  return { ...site, gate };
}

function pages(routes) {
  return serve((request, response) => {
    const route = routes[request.url] ?? '';
    return typeof route === 'string' ? html(response, route) : route(response);
  });
}

const redirect = (location) => (response) => response.writeHead(302, { location }).end();

async function browserPids() {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/));
  return rows.filter((row) => Number(row[1]) === process.pid && row.includes('--headless')).map(([pid]) => Number(pid));
}

test.each([
  [
    { PATH: '/nowhere', CHROMIUM_PATH: '/nowhere/chromium' },
    /CHROMIUM_PATH is \/nowhere\/chromium.*(apt|brew) install/,
  ],
  [{ CHROMIUM_PATH: 'false' }, /Chromium \(.*false\) did not start/],
])('a browser spider ends with the remedy when Chromium is unusable: %o', async (env, message) => {
  const { origin } = await pages({});
  await expect(fetcherFor(origin, HYBRID, { env }).get(origin)).rejects.toThrow(message);
});

test('the setting beats the variable, which beats PATH', () => {
  const folder = scratch({ chromium: '#!/bin/sh', variable: '#!/bin/sh', setting: '#!/bin/sh' });
  const env = { PATH: folder, CHROMIUM_PATH: join(folder, 'variable') };
  expect(findChromium(undefined, { PATH: folder })).toBe(join(folder, 'chromium'));
  expect(findChromium(undefined, env)).toBe(join(folder, 'variable'));
  expect(findChromium('setting', env)).toBe(join(folder, 'setting'));
});

browserTest('hybrid waits out an interstitial, goes on over HTTP, and returns once when challenged again', async () => {
  const { origin, requests, gate } = await guardedSite();
  const TMPDIR = scratch();
  const deadPid = 2 ** 22 + 1;
  mkdirSync(join(TMPDIR, `parallel-crawl-browser-${deadPid}-left`));
  const { text, turns } = fetcherFor(origin, HYBRID, { env: { TMPDIR } });

  expect(await text(`${origin}/first`)).toContain('<h1>/first</h1>');
  expect(gate.agent).toMatch(/Chrome.* parallel-crawl\//);
  expect(await browserPids()).toEqual([]);
  expect(readdirSync(TMPDIR)).toEqual([]);
  expect(await text(`${origin}/second`)).toBe('<h1>/second</h1>');
  expect(isFromBrowser(requests.at(-1))).toBe(false);

  Object.assign(gate, { pass: 'second', title: 'An interstitial of another make' });
  const paths = ['/a', '/b', '/c', '/d'];
  requests.length = 0;
  turns.length = 0;
  const bodies = await Promise.all(paths.map((path) => text(origin + path)));
  expect(bodies).toEqual(paths.map((path) => expect.stringContaining(`<h1>${path}</h1>`)));
  expect(gate.solved).toBe(2);
  expect(turns).toHaveLength(requests.length - paths.length);
});

browserTest('a challenged robots.txt comes back as it was sent', async () => {
  const { origin } = await guardedSite();
  const hooks = { mayVisit: () => new Promise(() => {}) };
  expect(await fetcherFor(origin, HYBRID, { hooks }).text(`${origin}/robots.txt`, { kind: 'file' })).toBe('Allow: /');
});

browserTest('a page that stays challenged is never returned, and its site soon costs no more visits', async () => {
  const { origin, requests } = await serve((_, response) =>
    html(response, '<title>Just a moment...</title><script>location.reload()</script>', 403),
  );
  const { get } = fetcherFor(origin, RENDERED);
  for (const path of ['/1', '/2', '/3', '/4']) {
    expect(await get(origin + path)).toMatchObject({ fault: 'challenged', retryable: false });
  }
  expect([...new Set(requests.map(({ path }) => path))]).toEqual(['/1', '/2', '/3']);
});

browserTest('browser_only renders scripts, follows moves, and keeps cookies across contexts', async () => {
  const { origin, requests } = await pages({
    '/app': `<img src="/photo.png"><script>document.cookie = 'seen=1'; alert('hello');
      fetch('/data').then((answer) => answer.text()).then((text) => document.body.append(text))</script>`,
    '/halted': '<p>kept<script>open("/popup"); stop()</script>',
    '/data': 'Grüße',
    '/moved': redirect('/scripted'),
    '/scripted': '<script>location = "/end"</script>',
    '/out': redirect('/forbidden'),
    '/loop': redirect('/loop'),
    '/json': (response) => response.setHeader('content-type', 'application/json').end('{"a":1}'),
    '/gone': (response) => html(response, '', 404),
    '/login': (response) => html(response, 'Who are you?', 401, { 'www-authenticate': 'Basic realm="x"' }),
    '/cut': (response) =>
      response.writeHead(200, { 'content-length': 9999 }).write('<html><p>half', () => response.destroy()),
    '/bomb': (response) => html(response, gzipSync(' '.repeat(3e6)), 200, { 'content-encoding': 'gzip' }),
  });
  const hooks = { mayVisit: async (url) => !url.endsWith('/forbidden') };
  const { get, text } = fetcherFor(origin, { ...RENDERED, DOWNLOAD_MAXSIZE: 1e6 }, { hooks });
  expect(await text(`${origin}/app`)).toContain('Grüße</body>');
  expect(await get(`${origin}/moved`)).toMatchObject({ status: 200, url: `${origin}/end` });
  expect(await get(`${origin}/out`)).toMatchObject({ status: 302, headers: { location: `${origin}/forbidden` } });
  expect(await text(`${origin}/halted`)).toContain('kept');
  expect(await text(`${origin}/json`)).toBe('{"a":1}');
  expect(await get(`${origin}/gone`)).toMatchObject({ status: 404 });
  expect(await get(`${origin}/login`)).toMatchObject({ status: 401 });
  expect(await get(`${origin}/loop`)).toMatchObject({ fault: 'bad-response', retryable: false });
  expect(await get(`${origin}/cut`)).toMatchObject({ fault: 'connection' });
  expect(await get(`${origin}/bomb`)).toMatchObject({ fault: 'too-large' });
  expect(requests.at(-1).headers.cookie).toBe('seen=1');
  expect(requests.filter(({ path }) => /forbidden|photo|favicon|popup/.test(path))).toEqual([]);
});

browserTest('waits for the selector, then scrolls as often as it may', async () => {
  const { origin } = await pages({
    '/': `<body><script>
      const add = () => document.body.insertAdjacentHTML('beforeend', '<' + 'article style="height:2000px">');
      setTimeout(add, 700); addEventListener('scroll', add)</script>`,
  });
  const scrolling = { INFINITE_SCROLL: true, MAX_SCROLLS: 2, SCROLL_DELAY: 0.4 };
  const { text } = fetcherFor(origin, { ...RENDERED, ...scrolling, PLAYWRIGHT_WAIT_SELECTOR: 'article' });
  expect((await text(origin)).match(/<article/g)).toHaveLength(3);
});

browserTest('the guard, the rate and the scope of credentials hold for all that a page does', async () => {
  const forbidden = await pages({});
  let intrusions = 0;
  forbidden.server.on('connection', () => intrusions++);
  const inside = `localhost:${forbidden.port}`;
  const other = await pages({});
  const own = await pages({
    '/': `<iframe src="http://${inside}/frame"></iframe><script src="/hop-inside"></script><script src="/hop-aside"></script>
      <script>
        const socket = (url) => new Promise((done) => { new WebSocket(url).onclose = done; });
        const worker = new Worker(URL.createObjectURL(new Blob(['fetch("http://${inside}/").catch(() => postMessage(1))'])));
        Promise.allSettled([fetch('https://${inside}/'), socket('ws://${inside}/'), socket('ws://' + location.host + '/live'),
          new Promise((done) => { worker.onmessage = done; })]).then(() => { document.body.id = 'done'; });
      </script>`,
    '/hop-inside': redirect(`http://${inside}/script`),
    '/hop-aside': (response) =>
      response.writeHead(302, { location: `${other.origin}/script`, 'set-cookie': 'own=1; Path=/own' }).end(),
    '/away': redirect(`http://${inside}/page`),
    '/aside': redirect(`${other.origin}/page`),
  });
  const start = own.origin.replace('//', '//me:pass@');
  const DEFAULT_REQUEST_HEADERS = { 'X-Api-Key': 'key', Cookie: 'id=1' };
  const { get, text, turns } = fetcherFor(start, {
    ...RENDERED,
    DEFAULT_REQUEST_HEADERS,
    PLAYWRIGHT_WAIT_SELECTOR: '#done',
  });

  expect(await text(start)).toContain('id="done"');
  const turnsAt = (port) => turns.filter((url) => url.includes(`:${port}`)).length;
  expect([turnsAt(own.port), turnsAt(other.port)]).toEqual([own.requests.length, other.requests.length]);
  expect(own.requests.map(({ path }) => path)).toContain('/live');
  expect(await get(`${own.origin}/away`)).toMatchObject({ fault: 'private-address' });
  expect(await get(`${own.origin}/aside`)).toMatchObject({ url: `${other.origin}/page` });
  expect(intrusions).toBe(0);

  await get(`${own.origin}/own`);
  const secrets = ({ headers }) => [headers.authorization, headers['x-api-key'], headers.cookie];
  expect(secrets(own.requests.at(-1))).toEqual([`Basic ${btoa('me:pass')}`, 'key', 'id=1; own=1']);
  expect(other.requests.flatMap(secrets)).toEqual(Array(6).fill(undefined));
});

browserTest("the browser uses the operator's proxy, and for nothing but the page", async () => {
  const site = await pages({
    '/': '<form><input name="email"><input name="address"><input type="password"></form><script></script>',
  });
  const proxy = await serveProxy(site.port, 'me:pass');
  const env = { ALL_PROXY: proxy.origin.replace('//', '//me:pass@') };
  expect(await fetcherFor(site.origin, RENDERED, { env }).text(site.origin)).toContain('<form>');
  expect([...proxy.requests.map(({ path }) => path), ...proxy.tunnels]).toEqual([`${site.origin}/`]);
});

browserTest('a hanging page or a dead browser costs one page, and stopping leaves nothing behind', async () => {
  const stop = new AbortController();
  const { origin } = await pages({
    '/hang': '<script>for (;;);</script>',
    '/kill': async () => process.kill((await browserPids())[0], 'SIGKILL'),
    '/stop': () => stop.abort(),
    '/fine': '<p>fine</p>',
  });
  const listeners = process.listenerCount('SIGTERM');
  const { fetcher, get, text } = fetcherFor(origin, { ...RENDERED, DOWNLOAD_TIMEOUT: 4 });
  expect(await get(`${origin}/hang`)).toMatchObject({ fault: 'timeout' });
  expect(await get(`${origin}/kill`)).toMatchObject({ fault: 'connection', retryable: true });
  expect(await text(`${origin}/fine`)).toContain('fine');
  expect(process.listenerCount('SIGTERM')).toBe(listeners);
  expect(await get(`${origin}/stop`, { signal: stop.signal })).toMatchObject({ fault: 'aborted' });
  await fetcher.close();
  expect(await browserPids()).toEqual([]);
});

browserTest('closes even while a page waits for a turn that never comes', async () => {
  const { origin } = await pages({});
  const waitForTurn = vi.fn(() => new Promise(() => {}));
  const { fetcher, get } = fetcherFor(origin, HYBRID, { hooks: { waitForTurn } });
  const result = get(origin);
  await expect.poll(() => waitForTurn).toHaveBeenCalled();
  await fetcher.close();
  expect([(await result).fault, await browserPids()]).toEqual(['aborted', []]);
});
