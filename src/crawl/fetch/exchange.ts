import type { ClientRequest, IncomingMessage } from 'node:http';
import { errorCode } from '../../errors/user-error.js';
import { ABORTED, FetchError, failure } from './failure.js';
import type { FetchFailure, FetchRequest } from './fetcher.js';
import { type Limits, timedOut, tooLarge } from './limits.js';

export interface Exchange {
  readonly response: IncomingMessage;
  readonly wire: Buffer;
  readonly latencyMs: number;
}

const abortWatchers = new WeakMap<AbortSignal, Set<() => void>>();

/** One listener for all requests: Node keeps removed listeners linked, which would keep finished responses in memory. */
function watchersOf(signal: AbortSignal): Set<() => void> {
  const known = abortWatchers.get(signal);
  if (known !== undefined) return known;
  const watchers = new Set<() => void>();
  abortWatchers.set(signal, watchers);
  signal.addEventListener('abort', () => {
    for (const watcher of watchers) watcher();
  });
  return watchers;
}

/** A server may close an idle connection just as it is reused. That says nothing of the page. */
function isStale(request: ClientRequest, error: unknown): boolean {
  return request.reusedSocket && (errorCode(error) === 'ECONNRESET' || errorCode(error) === 'EPIPE');
}

/** A redirect or an error says all in its head, so it counts even if its body is cut or damaged. */
export function needsBody({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode < 300;
}

/** One request and its body as sent, under one deadline that runs from the name's look-up to the last byte. */
export function exchange(
  prepared: Promise<() => ClientRequest>,
  { signal, truncateAt, form }: FetchRequest,
  limits: Limits,
): Promise<Exchange> {
  return new Promise((resolve, reject) => {
    const startedAt = performance.now();
    let current: ClientRequest | undefined;
    let isOver = false;
    const timer = setTimeout(() => giveUp(timedOut(limits)), limits.timeoutMs);
    const onAbort = (): void => giveUp(ABORTED);
    const watchers = watchersOf(signal).add(onAbort);

    function finish(): void {
      isOver = true;
      clearTimeout(timer);
      watchers.delete(onAbort);
    }

    function fail(error: unknown): void {
      if (isOver) return;
      finish();
      current?.destroy();
      reject(error);
    }

    function giveUp(cause: FetchFailure): void {
      fail(new FetchError(cause));
    }

    function read(response: IncomingMessage): void {
      const latencyMs = performance.now() - startedAt;
      const chunks: Buffer[] = [];
      let size = 0;
      const succeed = (): void => {
        finish();
        // The list is emptied, since the response may outlive it in the old generation.
        resolve({ response, wire: Buffer.concat(chunks.splice(0), size), latencyMs });
      };
      response.on('error', needsBody(response) ? fail : succeed).on('end', succeed);
      response.on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        size += chunk.length;
        if (truncateAt === undefined) {
          if (size > limits.maxBytes) giveUp(tooLarge(limits));
        } else if (size >= truncateAt) {
          succeed();
          response.destroy();
        }
      });
      const declared = response.statusCode === 304 ? 0 : Number(response.headers['content-length']);
      if (truncateAt === undefined && declared > limits.maxBytes) giveUp(tooLarge(limits));
    }

    function send(start: () => ClientRequest): void {
      if (isOver) return;
      const request = start();
      let answer: IncomingMessage | undefined;
      current = request;
      request.on('response', (response) => {
        answer = response;
        read(response);
      });
      request.on('upgrade', (_response, socket) => {
        socket.destroy();
        giveUp(failure('bad-response', 'the server switched to another protocol', false));
      });
      request.on('error', (error) => {
        // Stray bytes after a whole answer spoil only the connection.
        if (answer && (answer.complete || !needsBody(answer))) return;
        if (answer === undefined && isStale(request, error)) send(start);
        else fail(error);
      });
      request.end(form);
    }

    prepared.then(send).catch(fail);
    if (signal.aborted) onAbort();
  });
}
