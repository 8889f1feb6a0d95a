import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { robotsTokenOf } from '../../../src/crawl/fetch/user-agent.js';
import { serve } from '../../support/http-server.js';
import { fetcherFor, html, serveRaw } from './harness.js';

const PAGE = `<p>${'Grüße '.repeat(500)}</p>`;

function sending(body, headers = {}, status = 200) {
  return serve((_request, response) => html(response, body, status, headers));
}

function repeating(chunk, everyMs) {
  return serve((_request, response) => {
    const timer = setInterval(() => response.write(chunk), everyMs);
    response.on('close', () => clearInterval(timer));
  });
}

describe('bodies', () => {
  test.each([
    ['gzip', gzipSync],
    ['X-GZIP', gzipSync],
    ['br', brotliCompressSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['gzip, br', (text) => brotliCompressSync(gzipSync(text))],
    ['UTF-8', Buffer.from],
  ])('reads content-encoding %s, whole or only its start', async (encoding, compress) => {
    const { origin } = await sending(compress(PAGE), { 'content-encoding': encoding });
    const { get, text } = fetcherFor(origin);
    expect(await get(origin)).toMatchObject({ body: Buffer.from(PAGE), transferred: compress(PAGE).length });
    expect(await text(origin, { truncateAt: 1003 })).toBe(Buffer.from(PAGE).toString('utf8', 0, 1003));
  });

  test.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
  ])('stops a %s bomb at the limit', async (encoding, compress) => {
    const { origin } = await sending(compress(Buffer.alloc(2 ** 22)), { 'content-encoding': encoding });
    const result = await fetcherFor(origin, { DOWNLOAD_MAXSIZE: 2 ** 20 }).get(origin);
    expect(result).toMatchObject({ fault: 'too-large', retryable: false, detail: expect.stringContaining('1 MB') });
  });

  test('gives up on an endless body, or keeps its start when asked to', async () => {
    const { origin } = await repeating('x'.repeat(20_000), 1);
    const { get, text } = fetcherFor(origin, { DOWNLOAD_MAXSIZE: 50_000 });
    expect(await get(origin)).toMatchObject({ fault: 'too-large' });
    expect(await text(origin, { truncateAt: 70_000 })).toHaveLength(70_000);
  });

  test('refuses a declared size without waiting for the body', async () => {
    const { origin } = await serve((_, response) => response.writeHead(200, { 'content-length': 1e9 }).flushHeaders());
    expect(await fetcherFor(origin).get(origin)).toMatchObject({ fault: 'too-large' });
  });

  test('times out a body that trickles', async () => {
    const { origin } = await repeating('x', 10);
    const result = await fetcherFor(origin, { DOWNLOAD_TIMEOUT: 0.2 }).get(origin);
    expect(result).toMatchObject({ fault: 'timeout', retryable: true });
  });

  test.each([
    ['its length', 'Content-Length: 100\r\n\r\nhalf'],
    ['its last chunk', 'Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n'],
    ['its gzip stream', `Content-Encoding: gzip\r\n\r\n${gzipSync(PAGE).toString('latin1', 0, 30)}`],
  ])('never passes off a body that stops short of %s', async (_name, rest) => {
    const origin = await serveRaw((socket) =>
      socket.once('data', () => socket.end(`HTTP/1.1 200 OK\r\n${rest}`, 'latin1')),
    );
    expect(await fetcherFor(origin).get(origin)).toMatchObject({ ok: false, retryable: true });
  });
});

describe('connections', () => {
  test('reuses a connection, and replaces one that the server drops as it is reused', async () => {
    let connections = 0;
    const origin = await serveRaw((socket) => {
      const connection = ++connections;
      let requests = 0;
      socket.on('data', () => {
        if (++requests > 2) socket.destroy();
        else socket.write(`HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\n${connection}`);
      });
    });
    const { text } = fetcherFor(origin);
    expect([await text(origin), await text(origin), await text(origin)]).toEqual(['1', '1', '2']);
  });

  test.each([
    ['bare line feeds', 'HTTP/1.1 200 OK\nContent-Length: 2\n\nok', 'ok'],
    ['bytes after the body', 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nokand more', 'ok'],
    ['no HTTP', 'SSH-2.0\r\n', 'bad-response'],
    ['another protocol', 'HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n', 'bad-response'],
    ['nothing', '', 'connection'],
  ])('copes with a server that sends %s', async (_name, answer, outcome) => {
    const origin = await serveRaw((socket) => socket.once('data', () => socket.end(answer)));
    expect((await fetcherFor(origin).text(origin)).split(':')[0]).toBe(outcome);
  });

  test('tells a failed handshake from a refused connection', async () => {
    const { origin, server } = await sending('');
    const { get } = fetcherFor(origin);
    expect(await get(origin.replace('http', 'https'))).toMatchObject({ fault: 'tls' });
    server.close();
    expect(await get(origin)).toMatchObject({ fault: 'connection', detail: 'connection refused (ECONNREFUSED)' });
  });

  test('stops at once when the crawl does', async () => {
    const stop = new AbortController();
    const { origin } = await serve(() => stop.abort());
    expect(await fetcherFor(origin).get(origin, { signal: stop.signal })).toMatchObject({ fault: 'aborted' });
  });

  test('hands back a redirect, with the bytes of its address intact', async () => {
    const origin = await serveRaw((socket) => socket.end('HTTP/1.1 301 Moved\r\nLocation: /café\r\n\r\n'));
    expect(await fetcherFor(origin).get(origin)).toMatchObject({ status: 301, headers: { location: '/caf%C3%A9' } });
  });
});

describe('cookies', () => {
  const echo = (setCookie) =>
    serve((request, response) => html(response, request.headers.cookie ?? '', 200, { 'set-cookie': setCookie }));

  test("sends them back by path, in place of the definition's own", async () => {
    const { origin } = await echo(['session=new', 'deep=1; Path=/deep', 'foreign=1; Domain=other.test']);
    const { text } = fetcherFor(origin, { DEFAULT_REQUEST_HEADERS: { Cookie: 'session=old; consent=yes' } });
    expect(await text(origin)).toBe('session=old; consent=yes');
    expect(await text(origin)).toBe('consent=yes; session=new');
    expect(await text(`${origin}/deep/page`)).toContain('deep=1');
  });

  test('keeps none when they are off', async () => {
    const { origin } = await echo('a=1');
    const { text } = fetcherFor(origin, { COOKIES_ENABLED: false });
    expect([await text(origin), await text(origin)]).toEqual(['', '']);
  });

  test('keeps only the newest of a flood', async () => {
    const { origin } = await echo(Array.from({ length: 300 }, (_, index) => `c${index}=1`));
    const { text } = fetcherFor(origin);
    await text(origin);
    const sent = (await text(origin)).split('; ');
    expect([sent.length, sent.at(-1)]).toEqual([180, 'c299=1']);
  });
});

describe('identity', () => {
  test('says who it is', async () => {
    const { origin, requests } = await sending('');
    await fetcherFor(origin).get(origin);
    await fetcherFor(origin, { USER_AGENT: 'Newsbot/2' }).get(origin);
    const agents = requests.map(({ headers }) => headers['user-agent']);
    expect(agents).toEqual([expect.stringMatching(/^parallel-crawl\/\d+\.\d+\.\d+$/), 'Newsbot/2']);
  });

  test.each([
    [undefined, 'parallel-crawl'],
    ['Newsbot/2.1 (+https://news.example)', 'Newsbot'],
    ['Mozilla/5.0 (compatible; Newsbot/2.1)', 'Newsbot'],
    ['Mozilla/5.0 (X11; Linux x86_64) Chrome/120', 'parallel-crawl'],
  ])('as %s it reads the robots.txt rules for %s', (USER_AGENT, token) => {
    expect(robotsTokenOf({ name: 'test', settings: { USER_AGENT } })).toBe(token);
  });
});

describe('challenges', () => {
  test.each([
    ['its header', '', { 'cf-mitigated': 'challenge' }, 403],
    ['its script', '<script>window._cf_chl_opt={}</script>', {}, 503],
    ['its title', '<title>Just a moment...</title>', {}, 200],
  ])('knows one by %s, and names the setting that helps', async (_name, body, headers, status) => {
    const { origin } = await sending(body, headers, status);
    expect(await fetcherFor(origin).text(origin)).toMatch(/^challenged: .*CLOUDFLARE_ENABLED/);
  });

  test.each([
    ['an article about them', '<title>Just a moment of your time</title><code>_cf_chl_opt</code>', 200],
    ['an error page behind Cloudflare', '<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>', 403],
  ])('does not take %s for one', async (_name, body, status) => {
    const { origin } = await sending(body, {}, status);
    expect(await fetcherFor(origin).get(origin)).toMatchObject({ ok: true, status });
  });
});
