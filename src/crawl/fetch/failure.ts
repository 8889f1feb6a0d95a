import { errorCode, errorMessage } from '../../errors/user-error.js';
import { printable, withoutPasswords } from '../../text/printable.js';
import type { FetchFailure, FetchFault } from './fetcher.js';

const TRANSIENT_FAULTS: ReadonlySet<FetchFault> = new Set(['dns', 'connection', 'proxy', 'timeout', 'bad-response']);
const MAX_DETAIL_LENGTH = 300;

const PLAIN_WORDS: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'connection refused',
  ECONNRESET: 'the connection closed before the answer was complete',
  EPIPE: 'the connection closed before the request was sent',
  ETIMEDOUT: 'the connection timed out',
  EHOSTUNREACH: 'no route to the host',
  ENETUNREACH: 'the network is unreachable',
  ENOTFOUND: 'no such host name',
  EAI_AGAIN: 'the name server did not answer',
  EPROTO: 'the TLS handshake failed',
};

export function failure(
  fault: FetchFault,
  detail: string,
  retryable: boolean = TRANSIENT_FAULTS.has(fault),
): FetchFailure {
  const line = printable(withoutPasswords(detail.split('\n', 1)[0] ?? '')).slice(0, MAX_DETAIL_LENGTH);
  return { ok: false, fault, detail: line, retryable };
}

export const ABORTED: FetchFailure = failure('aborted', 'the crawl stopped');

/** Carries a failure through code that can only throw, such as a socket's look-up. */
export class FetchError extends Error {
  readonly failure: FetchFailure;

  constructor(cause: FetchFailure) {
    super(cause.detail);
    this.failure = cause;
  }
}

export function failureFrom(error: unknown): FetchFailure {
  if (error instanceof FetchError) return error.failure;
  const code = errorCode(error) ?? '';
  const words = PLAIN_WORDS[code] ?? errorMessage(error);
  const detail = code === '' ? words : `${words} (${code})`;
  if (code === 'ENOTFOUND' || code.startsWith('EAI_')) return failure('dns', detail);
  if (code.startsWith('HPE_')) return failure('bad-response', detail);
  if (/CERT|SSL|TLS|SIGNATURE|ISSUER|^EPROTO$/.test(code)) return failure('tls', detail);
  return failure('connection', detail);
}
