import http, { type ClientRequest, type OutgoingHttpHeaders, type RequestOptions } from 'node:http';
import https from 'node:https';
import { isIP, isIPv6, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import { bareHost, portOf } from '../../text/web-url.js';
import { FetchError, failure, failureFrom } from './failure.js';
import { basicAuthorization } from './request-headers.js';
import { withIdleLimit } from './socket-budget.js';

const TUNNEL_TIMEOUT_MS = 60_000;

/** An operator's HTTP proxy. Plain requests are handed to it, and https ones tunnel through it. */
export class UpstreamProxy {
  readonly #address: URL;
  readonly #protocol: typeof http | typeof https;
  readonly #login: OutgoingHttpHeaders;
  readonly #toProxy: http.Agent;
  readonly #throughProxy: https.Agent;
  readonly #opening = new Set<ClientRequest>();

  constructor(address: URL, pooling: http.AgentOptions) {
    const authorization = basicAuthorization(address);
    this.#address = address;
    this.#protocol = address.protocol === 'https:' ? https : http;
    this.#login = authorization === undefined ? {} : { 'proxy-authorization': authorization };
    this.#toProxy = withIdleLimit(new this.#protocol.Agent(pooling));
    this.#throughProxy = Object.assign(withIdleLimit(new https.Agent(pooling)), {
      createConnection: (target: https.RequestOptions, done: (error: unknown, socket?: Duplex) => void): void => {
        const host = String(target.host);
        this.tunnel(host, Number(target.port)).then(
          (socket) => done(null, connectTls({ socket, host, servername: target.servername })),
          done,
        );
      },
    });
  }

  request(url: URL, options: RequestOptions): ClientRequest {
    if (url.protocol === 'https:') return https.request({ ...options, agent: this.#throughProxy });
    const headers = { ...options.headers, ...this.#login };
    const path = url.origin + options.path;
    const request = this.#protocol.request({ ...options, ...this.#endpoint(), path, headers, agent: this.#toProxy });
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
    const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
    const headers = { host: path, ...this.#login };
    const request = this.#protocol.request({ ...this.#endpoint(), method: 'CONNECT', path, headers, agent: false });
    this.#opening.add(request);
    const timer = setTimeout(() => request.destroy(new Error('it opened no tunnel')), TUNNEL_TIMEOUT_MS);
    return new Promise<Socket>((resolve, reject) => {
      request.on('error', (error) => reject(this.#unreachable(error)));
      request.on('connect', ({ statusCode = 0 }, socket) => {
        if (statusCode >= 200 && statusCode < 300) return resolve(socket);
        socket.destroy();
        reject(this.#refusal(statusCode));
      });
      request.end();
    }).finally(() => {
      clearTimeout(timer);
      this.#opening.delete(request);
    });
  }

  close(): void {
    this.#toProxy.destroy();
    this.#throughProxy.destroy();
    for (const request of this.#opening) request.destroy();
  }

  /** Without `servername`, Node would check the proxy's certificate against the Host header. */
  #endpoint(): https.RequestOptions {
    const host = bareHost(this.#address);
    return { host, port: portOf(this.#address), servername: isIP(host) ? '' : host };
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
