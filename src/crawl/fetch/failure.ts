import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { errorCode, errorMessage, UserError } from '../../errors/user-error.js';
import { printable, withoutPasswords } from '../../text/printable.js';
import type { FetchFailure, FetchFault, FetchResponse } from './fetcher.js';

const TRANSIENT_FAULTS: ReadonlySet<FetchFault> = new Set(['dns', 'connection', 'proxy', 'timeout', 'bad-response']);
const MAX_DETAIL_LENGTH = 300;
const NO_DESCRIPTORS = 'the crawler has reached the limit on open files; raise ulimit -n, or lower CONCURRENT_REQUESTS';

const PLAIN_WORDS: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'connection refused',
  ECONNRESET: 'the connection closed before the answer was complete',
  EPIPE: 'the connection closed before the request was sent',
  ETIMEDOUT: 'the connection timed out',
  EHOSTUNREACH: 'no route to the host',
  ENETUNREACH: 'the network is unreachable',
  ENOTFOUND: 'no such host name',
  EAI_AGAIN: 'the name server did not answer',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: 'the certificate comes without its intermediate one, or from an unknown authority',
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: 'the certificate chain is incomplete, or ends at an unknown authority',
  SELF_SIGNED_CERT_IN_CHAIN: 'the certificate is from an unknown authority',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'the certificate is self-signed',
  CERT_HAS_EXPIRED: 'the certificate has expired',
  ERR_TLS_CERT_ALTNAME_INVALID: 'the certificate is for another host name',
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

/** A resolver that cannot open a socket or a file may report only that the name was not found. */
function isOutOfDescriptors(error: unknown): boolean {
  if (errorCode(error) === 'EMFILE' || errorCode(error) === 'ENFILE') return true;
  if ((error as { syscall?: string } | null)?.syscall !== 'getaddrinfo') return false;
  try {
    closeSync(openSync(devNull, 'r'));
    return false;
  } catch (refusal) {
    return isOutOfDescriptors(refusal);
  }
}

/** Ends the crawl for a fault of this machine, which must not be recorded against the page or its site. */
export function unlessLocalFault<Answer extends FetchResponse | FetchFailure>(answer: Answer): Answer {
  if (!answer.ok && answer.fault === 'open-files') throw new UserError(answer.detail);
  return answer;
}

function wordsFor(error: unknown, code: string): string {
  const message = errorMessage(error);
  const fromOpenSsl = /SSL routines:[^:]*:([^:]+)/.exec(message)?.[1];
  return PLAIN_WORDS[code] ?? (fromOpenSsl === undefined ? message : `the TLS handshake failed: ${fromOpenSsl}`);
}

export function failureFrom(error: unknown): FetchFailure {
  if (error instanceof FetchError) return error.failure;
  if (isOutOfDescriptors(error)) return failure('open-files', NO_DESCRIPTORS);
  const code = errorCode(error) ?? '';
  const words = wordsFor(error, code);
  const detail = code === '' ? words : `${words} (${code})`;
  if (code === 'ENOTFOUND' || code.startsWith('EAI_')) return failure('dns', detail);
  if (code.startsWith('HPE_')) return failure('bad-response', detail);
  if (/CERT|SSL|TLS|SIGNATURE|ISSUER|^EPROTO$/.test(code)) return failure('tls', detail);
  return failure('connection', detail);
}
