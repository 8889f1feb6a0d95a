import { once } from 'node:events';
import http, { type ClientRequest, type OutgoingHttpHeaders, type RequestOptions } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { ConnectionOptions } from 'node:tls';
import { bareHost, portOf } from '../../text/web-url.js';
import type { AddressGuard } from './address-guard.js';
import { MAX_HEAD_BYTES, mendingAnswer } from './answer-mender.js';
import { PATIENT_CONNECT } from './name-lookup.js';
import type { ProxyChoice } from './proxy-choice.js';
import { withIdleLimit } from './socket-budget.js';
import type { UpstreamProxy } from './upstream-proxy.js';

interface Transport {
  readonly agent: http.Agent;
  request(options: RequestOptions): ClientRequest;
}

// Idle sockets close after `timeout`, or sooner when there are too many.
const POOLING: http.AgentOptions = { keepAlive: true, timeout: 15_000, ...PATIENT_CONNECT };

/** The only way out, for the crawler and its browser alike: through the address guard and the chosen proxy. */
export class Network {
  readonly #guard: AddressGuard;
  readonly #proxyFor: ProxyChoice;
  readonly #tls: ConnectionOptions;
  readonly #plain: Transport;
  #secure: Transport | undefined;
  readonly #proxies = new Map<string, UpstreamProxy>();

  constructor(guard: AddressGuard, proxyFor: ProxyChoice, tls: ConnectionOptions = {}) {
    this.#guard = guard;
    this.#proxyFor = proxyFor;
    this.#tls = tls;
    this.#plain = { agent: withIdleLimit(new http.Agent({ ...POOLING, lookup: guard.lookup })), request: http.request };
  }

  /** Resolves to a function that starts the request at once, so that its caller misses no event. */
  async prepare(url: URL, method: string, headers: OutgoingHttpHeaders): Promise<() => ClientRequest> {
    const options: RequestOptions = {
      host: bareHost(url),
      port: portOf(url),
      path: url.pathname + url.search,
      method,
      headers: { host: url.host, ...headers },
      maxHeaderSize: MAX_HEAD_BYTES,
      // Browsers put up with control characters in headers, so sites send them.
      insecureHTTPParser: true,
    };
    const proxy = await this.#admit(url);
    if (proxy !== null) return () => mendingAnswer(proxy.request(url, options));
    const { agent, request } = url.protocol === 'https:' ? await this.#secureTransport() : this.#plain;
    return () => mendingAnswer(request({ ...options, agent }));
  }

  /** A bare connection to the URL's host and port. */
  async tunnel(url: URL): Promise<Duplex> {
    const proxy = await this.#admit(url);
    if (proxy !== null) return proxy.tunnel(bareHost(url), portOf(url));
    const target = { host: bareHost(url), port: portOf(url), lookup: this.#guard.lookup };
    const socket = connect({ ...target, ...PATIENT_CONNECT, noDelay: true });
    await once(socket, 'connect');
    return socket;
  }

  close(): void {
    this.#plain.agent.destroy();
    this.#secure?.agent.destroy();
    for (const proxy of this.#proxies.values()) proxy.close();
  }

  async #admit(url: URL): Promise<UpstreamProxy | null> {
    this.#guard.checkSpelling(bareHost(url));
    const address = this.#proxyFor(url);
    if (address === null) return null;
    await this.#guard.checkBeforeProxy(bareHost(url));
    const { UpstreamProxy } = await import('./upstream-proxy.js');
    const proxy =
      this.#proxies.get(address.href) ??
      new UpstreamProxy(address, { pooling: POOLING, tls: this.#tls, lookup: this.#guard.lookup });
    this.#proxies.set(address.href, proxy);
    return proxy;
  }

  async #secureTransport(): Promise<Transport> {
    if (this.#secure !== undefined) return this.#secure;
    const https = await import('node:https');
    this.#secure ??= {
      agent: withIdleLimit(new https.Agent({ ...POOLING, ...this.#tls, lookup: this.#guard.lookup })),
      request: https.request,
    };
    return this.#secure;
  }
}
