import http, { type ClientRequest, type OutgoingHttpHeaders, type RequestOptions } from 'node:http';
import https from 'node:https';
import { connect, isIP, isIPv6, type LookupFunction, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { type ConnectionOptions, connect as connectTls } from 'node:tls';
import { bareHost, portOf } from '../../text/web-url.js';
import { FetchError, failure, failureFrom } from './failure.js';
import { lookupName, PATIENT_CONNECT } from './name-lookup.js';
import { basicAuthorization } from './request-headers.js';
import { withIdleLimit } from './socket-budget.js';

const TUNNEL_TIMEOUT_MS = 60_000;
const SOCKS_PORT = 1080;

export interface ProxyOptions {
  readonly pooling?: http.AgentOptions;
  /** For sites. The proxy's own certificate is always checked. */
  readonly tls?: ConnectionOptions;
  /** For a `socks5:` proxy, which is told a site's address in place of its name. */
  readonly lookup?: LookupFunction;
}

/** An operator's proxy. An HTTP one is handed the plain requests, and all else tunnels through. */
export class UpstreamProxy {
  readonly #address: URL;
  readonly #isSocks: boolean;
  readonly #protocol: typeof http | typeof https;
  readonly #login: OutgoingHttpHeaders;
  readonly #lookup: LookupFunction;
  readonly #plain: http.Agent;
  readonly #secure: https.Agent;
  readonly #opening = new Set<ClientRequest | Socket>();

  constructor(address: URL, { pooling = {}, tls = {}, lookup = lookupName }: ProxyOptions = {}) {
    const authorization = basicAuthorization(address);
    this.#address = address;
    this.#isSocks = address.protocol.startsWith('socks');
    this.#protocol = address.protocol === 'https:' ? https : http;
    this.#login = authorization === undefined ? {} : { 'proxy-authorization': authorization };
    this.#lookup = lookup;
    this.#plain = withIdleLimit(new this.#protocol.Agent(pooling));
    this.#secure = withIdleLimit(new https.Agent(pooling));
    if (this.#isSocks) this.#useTunnels(this.#plain, (socket) => socket);
    this.#useTunnels(this.#secure, (socket, { host, servername }) =>
      connectTls({ ...tls, socket, host: String(host), servername }),
    );
  }

  request(url: URL, options: RequestOptions): ClientRequest {
    if (url.protocol === 'https:') return https.request({ ...options, agent: this.#secure });
    if (this.#isSocks) return http.request({ ...options, agent: this.#plain });
    const headers = { ...options.headers, ...this.#login };
    const path = url.origin + options.path;
    const request = this.#protocol.request({ ...options, ...this.#endpoint(), path, headers, agent: this.#plain });
    // These listeners come first, so the caller hears of the proxy and does not blame the site.
    request.once('error', (error) => {
      if (!(error instanceof FetchError || request.reusedSocket)) request.emit('error', this.#unreachable(error));
    });
    request.once('response', ({ statusCode }) => {
      if (statusCode === 407) request.emit('error', this.#refusal(statusCode));
    });
    return request;
  }

  tunnel(host: string, port: number): Promise<Socket> {
    return this.#isSocks ? this.#socksTunnel(host, port) : this.#httpTunnel(host, port);
  }

  close(): void {
    this.#plain.destroy();
    this.#secure.destroy();
    for (const opening of this.#opening) opening.destroy(new Error('it was closed'));
  }

  #useTunnels(agent: http.Agent, wrap: (socket: Socket, target: https.RequestOptions) => Duplex): void {
    Object.assign(agent, {
      createConnection: (target: https.RequestOptions, done: (error: unknown, socket?: Duplex) => void): void => {
        this.tunnel(String(target.host), Number(target.port)).then((socket) => done(null, wrap(socket, target)), done);
      },
    });
  }

  #httpTunnel(host: string, port: number): Promise<Socket> {
    const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
    const headers = { host: path, ...this.#login };
    const request = this.#protocol.request({ ...this.#endpoint(), method: 'CONNECT', path, headers, agent: false });
    const opened = new Promise<Socket>((resolve, reject) => {
      request.on('error', reject).on('connect', ({ statusCode = 0 }, socket) => {
        if (statusCode >= 200 && statusCode < 300) return resolve(socket);
        socket.destroy();
        reject(this.#refusal(statusCode));
      });
    });
    return this.#inTime(request.end(), opened);
  }

  async #socksTunnel(name: string, port: number): Promise<Socket> {
    const { socksHandshake } = await import('./socks-tunnel.js');
    const host = this.#address.protocol === 'socks5h:' || isIP(name) ? name : await this.#addressOf(name);
    const proxy = { host: bareHost(this.#address), port: Number(this.#address.port) || SOCKS_PORT };
    const socket = connect({ ...proxy, ...PATIENT_CONNECT, noDelay: true });
    return this.#inTime(socket, socksHandshake(socket, this.#address, { host, port }));
  }

  #addressOf(name: string): Promise<string> {
    return new Promise((resolve, reject) => {
      this.#lookup(name, {}, (error, address) => (error ? reject(error) : resolve(String(address))));
    });
  }

  async #inTime(opening: ClientRequest | Socket, opened: Promise<Socket>): Promise<Socket> {
    const timer = setTimeout(() => opening.destroy(new Error('it opened no tunnel')), TUNNEL_TIMEOUT_MS);
    this.#opening.add(opening);
    try {
      return await opened;
    } catch (error) {
      throw error instanceof FetchError ? error : this.#unreachable(error);
    } finally {
      clearTimeout(timer);
      this.#opening.delete(opening);
    }
  }

  /** Without `servername`, Node would check the proxy's certificate against the Host header. */
  #endpoint(): https.RequestOptions {
    const host = bareHost(this.#address);
    return { host, port: portOf(this.#address), servername: isIP(host) ? '' : host, ...PATIENT_CONNECT };
  }

  #unreachable(error: unknown): FetchError {
    const cause = failureFrom(error);
    if (cause.fault === 'open-files') return new FetchError(cause);
    return new FetchError(failure('proxy', `the proxy ${this.#address.host} failed: ${cause.detail}`));
  }

  #refusal(status: number): FetchError {
    const advice = status === 407 ? ': check its user name and password' : '';
    const detail = `the proxy ${this.#address.host} answered ${status}${advice}`;
    return new FetchError(failure('proxy', detail, status === 429 || status >= 500));
  }
}
