import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { failureFrom } from '../failure.js';
import type { FetchFailure } from '../fetcher.js';
import type { Network } from '../network.js';

export interface ProxyWatcher {
  /** Resolves when the browser may connect there, and rejects if it may not. */
  admitTunnel(target: URL): Promise<void>;
  /** The browser sees only a broken connection, so the cause comes this way. */
  noteFailure(target: URL, cause: FetchFailure): void;
}

const ASK_FOR_LOGIN =
  'HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="crawl"\r\nConnection: close\r\nContent-Length: 0\r\n\r\n';
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|transfer-encoding)$/i;
/** After a certificate error Chromium asks Google whether it is behind a captive portal, and uses the page's proxy. */
const PORTAL_CHECK = /^http:\/\/\w+\.gstatic\.com\/generate_204$/;

/**
 * The browser's only way out. It sees every connection of every frame, worker and WebSocket, and makes it through
 * the crawl's own network. The login keeps the machine's other users from borrowing the operator's proxy.
 */
export class GuardProxy {
  readonly login: { username: string; password: string } = { username: 'browser', password: randomUUID() };
  readonly #network: Network;
  readonly #watcher: ProxyWatcher;
  readonly #server: Server;
  readonly #sockets = new Set<Duplex>();

  constructor(network: Network, watcher: ProxyWatcher) {
    this.#network = network;
    this.#watcher = watcher;
    this.#server = createServer({ maxHeaderSize: 256 * 1024, keepAliveTimeout: 0 })
      .on('request', (request, response) => void this.#forward(request, response))
      .on('connect', (request, socket, head) => void this.#tunnel(request, socket, head))
      .on('connection', (socket) => {
        this.#sockets.add(socket);
        socket.on('error', () => socket.destroy()).on('close', () => this.#sockets.delete(socket));
      });
  }

  /** Resolves to the proxy's address. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #targetOf(request: IncomingMessage, address: string): URL | null {
    const { username, password } = this.login;
    if (request.headers['proxy-authorization'] !== `Basic ${btoa(`${username}:${password}`)}`) {
      request.socket.end(ASK_FOR_LOGIN);
      return null;
    }
    if (URL.canParse(address) && !PORTAL_CHECK.test(address)) return new URL(address);
    request.socket.destroy();
    return null;
  }

  async #forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = this.#targetOf(request, request.url ?? '');
    if (target === null) return;
    const fail = (error: unknown): void => {
      if (!response.destroyed) this.#watcher.noteFailure(target, failureFrom(error));
      response.destroy();
    };
    try {
      const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !HOP_BY_HOP.test(name)));
      const outgoing = (await this.#network.prepare(target, request.method ?? 'GET', headers))();
      outgoing.on('error', fail).on('response', (answer) => {
        const kept = Object.entries(answer.headersDistinct).filter(([name]) => !HOP_BY_HOP.test(name));
        try {
          response.writeHead(answer.statusCode ?? 502, Object.fromEntries(kept));
          pipeline(answer, response, () => undefined);
        } catch (error) {
          fail(error);
        }
      });
      response.on('close', () => response.writableFinished || outgoing.destroy());
      request.pipe(outgoing);
    } catch (error) {
      fail(error);
    }
  }

  async #tunnel(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const target = this.#targetOf(request, `https://${request.url}`);
    if (target === null) return;
    try {
      await this.#watcher.admitTunnel(target);
      const far = await this.#network.tunnel(target);
      socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      far.write(head);
      pipeline(socket, far, () => socket.destroyed && far.destroy());
      pipeline(far, socket, () => far.destroy());
    } catch (error) {
      this.#watcher.noteFailure(target, failureFrom(error));
      socket.end('HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n');
    }
  }
}
