import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { connect, createServer } from 'node:net';
import { onTestFinished, vi } from 'vitest';
import { createFetcher } from '../../../src/crawl/fetch/create-fetcher.js';
import { serve } from '../../support/http-server.js';

/** A fetcher for a spider that starts at `start`. It sees no proxy variable but those in `env`. */
export function fetcherFor(start, settings = {}, { env = {}, hooks = {}, ...definition } = {}) {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const turns = [];
  const log = [];
  const fetcher = createFetcher(
    { name: 'test', start_urls: [start].flat(), settings, ...definition },
    {
      waitForTurn: async (url) => void turns.push(url),
      mayVisit: async () => true,
      log: (line) => log.push(line),
      ...hooks,
    },
  );
  onTestFinished(() => fetcher.close());
  const get = (url, extra = {}) => fetcher.fetch({ url, kind: 'page', signal: new AbortController().signal, ...extra });
  const text = async (url, extra) => {
    const result = await get(url, extra);
    return result.ok ? result.body.toString() : `${result.fault}: ${result.detail}`;
  };
  return { fetcher, get, text, turns, log };
}

export function html(response, body, status = 200, headers = {}) {
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
}

/** A server that speaks no HTTP of its own. */
export async function serveRaw(onSocket) {
  const server = createServer((socket) => onSocket(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A proxy that takes every request, whatever host it names, to one loopback port. */
export async function serveProxy(port, login) {
  const isLoggedIn = ({ headers }) => !login || headers['proxy-authorization'] === `Basic ${btoa(login)}`;
  const proxy = await serve((request, response) => {
    if (!isLoggedIn(request)) return void response.writeHead(407).end();
    const { 'proxy-authorization': _login, ...headers } = request.headers;
    const { pathname: path } = new URL(request.url);
    httpRequest({ host: '127.0.0.1', port, path, headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    }).end();
  });
  const tunnels = [];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.on('error', () => {});
    if (!isLoggedIn(request)) return void socket.end('HTTP/1.1 407 No\r\n\r\n');
    const far = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket.pipe(far.on('error', () => socket.destroy())).pipe(socket);
  });
  return { ...proxy, tunnels };
}

/** The same as a SOCKS5 proxy (RFC 1928 and 1929). */
export async function serveSocks(port, login = '') {
  const tunnels = [];
  const origin = await serveRaw(async (socket) => {
    const read = () => new Promise((resolve) => socket.once('data', resolve));
    const reply = (...bytes) => socket.write(Buffer.from(bytes));
    const method = login ? 2 : 0;
    if (!(await read()).subarray(2).includes(method)) return void socket.end(Buffer.from([5, 255]));
    reply(5, method);
    if (login) {
      const sent = await read();
      const given = `${sent.subarray(2, 2 + sent[1])}:${sent.subarray(3 + sent[1])}`;
      if (given !== login) return void socket.end(Buffer.from([1, 1]));
      reply(1, 0);
    }
    const request = await read();
    const host = request[3] === 3 ? request.subarray(5, -2) : request.subarray(4, -2).join('.');
    tunnels.push(`${host}:${request.readUInt16BE(request.length - 2)}`);
    const far = connect(port, '127.0.0.1', () => reply(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    far.on('error', () => socket.end(Buffer.from([5, 5, 0, 1, 0, 0, 0, 0, 0, 0])));
    socket.pipe(far).pipe(socket);
  });
  return { host: new URL(origin).host, tunnels };
}
