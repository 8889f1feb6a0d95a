// Has a Crawl4AI RAG server fetch and store each page, in place of the crawler's own fetcher.
import type { PageContent } from '../../dataset/pages/page-content.js';
import { errorMessage, UserError } from '../../errors/user-error.js';
import type { FetchedPage } from '../../extract/page-reader.js';
import type { ListEntry } from '../../model/page-lists.js';
import { shortened } from '../../text/wording.js';
import { describeStatus } from '../describe-status.js';
import { ABORTED, failure, failureFrom, unlessLocalFault } from '../fetch/failure.js';
import type { FetchFailure, FetchResponse } from '../fetch/fetcher.js';
import { headerValue } from '../fetch/request-headers.js';

/** More than a few URLs' retries, so the server itself is down. */
const MAX_UNANSWERED = 30;
const KEY_NAMES = 'LOCAL_API_KEY, REMOTE_API_KEY or RAG_API_KEY';

/** Any of the three will do. Where several are set, the server's address chooses. */
export function apiKeyFor(route: string, env: NodeJS.ProcessEnv): string | undefined {
  const isLocal = /^(?:localhost|127\.[\d.]+|\[::1\])$/.test(new URL(route).hostname);
  const { LOCAL_API_KEY: local, REMOTE_API_KEY: remote, RAG_API_KEY: general } = env;
  return (isLocal ? [local, remote, general] : [remote, general, local]).find(Boolean);
}

export class RagServer {
  readonly #route: string;
  readonly #timeoutMs: number;
  readonly #headers: Record<string, string> = { 'content-type': 'application/json' };
  #unanswered = 0;

  constructor(route: string, timeoutMs: number) {
    this.#route = route;
    this.#timeoutMs = timeoutMs;
    const key = apiKeyFor(route, process.env);
    if (key !== undefined) this.#headers.authorization = headerValue('Authorization', `Bearer ${key.trim()}`);
  }

  /** Rejects with a UserError for a fault that every other URL would meet too. */
  async post({ url, labels }: ListEntry, stop: AbortSignal): Promise<FetchResponse | FetchFailure> {
    const began = performance.now();
    const request = { url, retention_policy: labels?.policy ?? 'permanent', tags: labels?.tags.join(',') ?? '' };
    const signal = AbortSignal.timeout(this.#timeoutMs);
    let response: Response;
    let body: Buffer;
    try {
      const options = { method: 'POST', headers: this.#headers, redirect: 'manual', signal } as const;
      response = await fetch(this.#route, { ...options, body: JSON.stringify(request) });
      body = Buffer.from(await response.arrayBuffer());
    } catch (error) {
      if (stop.aborted) return ABORTED;
      if (signal.aborted) return failure('timeout', `the API took over ${this.#timeoutMs / 1000} s`);
      return this.#noAnswer((error as Error).cause ?? error);
    }
    this.#unanswered = 0;
    this.#checkStatus(response.status);
    const headers = { 'retry-after': response.headers.get('retry-after') ?? undefined };
    const measures = { transferred: body.length, latencyMs: performance.now() - began };
    return {
      ok: true,
      url,
      status: response.status,
      headers: { ...headers, 'content-type': 'application/json' },
      body,
      ...measures,
    };
  }

  #noAnswer(cause: unknown): FetchFailure {
    const fault = unlessLocalFault(failureFrom(cause));
    this.#unanswered += 1;
    if (this.#unanswered < MAX_UNANSWERED) return { ...fault, detail: `the API did not answer: ${fault.detail}` };
    throw new UserError(`${this.#route} does not answer: ${fault.detail}; start the server, or correct --api`);
  }

  #checkStatus(status: number): void {
    const answered = `${this.#route} answered ${describeStatus(status)}`;
    if (status === 401 || status === 403) throw new UserError(`${answered}; put its key in ${KEY_NAMES}`);
    if (status === 404 || status === 405 || (status >= 300 && status < 400)) {
      throw new UserError(`${answered}; give --api the address of a Crawl4AI RAG server`);
    }
  }
}

export function readReply({ body }: FetchedPage): PageContent {
  let reply: { success?: unknown; title?: unknown; error?: unknown } | null;
  try {
    reply = JSON.parse(body.toString());
  } catch (error) {
    throw new Error(`the API's answer is not JSON: ${shortened(errorMessage(error), 100)}`);
  }
  if (reply?.success !== true) {
    throw new Error(typeof reply?.error === 'string' ? shortened(reply.error, 300) : 'the API did not report success');
  }
  return { title: typeof reply.title === 'string' ? reply.title : null, text: '', markdown: null, language: null };
}
