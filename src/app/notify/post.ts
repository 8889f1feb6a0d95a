import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { failureFrom } from '../../crawl/fetch/failure.js';
import type { FetchResponse } from '../../crawl/fetch/fetcher.js';
import { PATIENT_CONNECT } from '../../crawl/fetch/name-lookup.js';
import { fromUsualVariables } from '../../crawl/fetch/proxy-choice.js';
import { basicAuthorization } from '../../crawl/fetch/request-headers.js';
import { UpstreamProxy } from '../../crawl/fetch/upstream-proxy.js';
import { OWN_USER_AGENT } from '../../crawl/fetch/user-agent.js';
import { retryAfterMs } from '../../crawl/politeness/retry.js';
import { bareHost, portOf } from '../../text/web-url.js';

const MOST_TRIES = 3;
const FIRST_BACK_OFF_MS = 500;
const KEPT_CHARACTERS = 1000;
const BUSY_STATUSES: ReadonlySet<number> = new Set([429, 502, 503, 504]);

export interface Post {
  readonly url: URL;
  readonly contentType: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body: string;
  /** For each try. */
  readonly timeoutMs: number;
  /** For all the waits between tries. */
  readonly mostWaitMs: number;
  readonly mostTries?: number;
  /** How much of the answer is read. */
  readonly keptCharacters?: number;
  readonly signal?: AbortSignal | undefined;
}

export type PostAnswer =
  /** `text` is the start of the body. */
  | (Pick<FetchResponse, 'ok' | 'status' | 'headers'> & { readonly text: string })
  | { readonly ok: false; readonly detail: string; readonly retryable: boolean };

/**
 * Posts to an address that the operator chose, through the environment's proxy, and follows no redirect. It tries
 * again after a broken connection or a busy answer, but not after a timeout, since that post may have arrived.
 */
export async function post(request: Post): Promise<PostAnswer> {
  const { mostTries = MOST_TRIES, signal } = request;
  let waitedMs = 0;
  for (let tries = 1; ; tries += 1) {
    const answer = await postOnce(request);
    const mayPass = answer.ok ? BUSY_STATUSES.has(answer.status) : answer.retryable;
    const waitMs = Math.max(answer.ok ? retryAfterMs(answer) : 0, FIRST_BACK_OFF_MS * tries);
    waitedMs += waitMs;
    if (!mayPass || tries === mostTries || waitedMs > request.mostWaitMs) return answer;
    await sleep(waitMs, undefined, { signal });
  }
}

function postOnce({ url, contentType, headers: own, body, timeoutMs, ...more }: Post): Promise<PostAnswer> {
  const authorization = basicAuthorization(url);
  const headers = {
    host: url.host,
    'user-agent': OWN_USER_AGENT,
    'content-type': contentType,
    ...(authorization && { authorization }),
    ...own,
    'content-length': Buffer.byteLength(body),
  };
  const { keptCharacters = KEPT_CHARACTERS, signal } = more;
  const path = url.pathname + url.search;
  const options = { method: 'POST', host: bareHost(url), port: portOf(url), path, headers, signal };
  // AUTO_PROXY_URL is left out: it is for crawling, and is often paid for by the byte.
  const address = fromUsualVariables(process.env)(url);
  const proxy = address && new UpstreamProxy(address);
  const direct = url.protocol === 'https:' ? https : http;
  const request = proxy
    ? proxy.request(url, options)
    : direct.request({ ...options, ...PATIENT_CONNECT, agent: false });
  let timer: NodeJS.Timeout;
  return new Promise<PostAnswer>((resolve) => {
    const late = { ok: false, detail: `no answer in ${timeoutMs / 1000} s`, retryable: false } as const;
    timer = setTimeout(() => resolve(late), timeoutMs);
    request.on('error', (error) => resolve(failureFrom(error)));
    request.on('response', (response) => {
      let text = '';
      const headers = response.headers as FetchResponse['headers'];
      const answer = (): void => resolve({ ok: true, status: response.statusCode ?? 0, headers, text });
      response.setEncoding('utf8').on('error', answer).on('end', answer);
      response.on('data', (chunk: string) => {
        text += chunk;
        if (text.length >= keptCharacters) answer();
      });
    });
    request.end(body);
  }).finally(() => {
    clearTimeout(timer);
    request.destroy();
    proxy?.close();
  });
}
