import { constants } from 'node:crypto';
import type { ConnectionOptions } from 'node:tls';
import type { Settings } from '../../model/definition.js';
import { failure } from './failure.js';
import type { FetchFailure } from './fetcher.js';

const CURED_BY_NOT_VERIFYING = /CERT|SIGNATURE|ISSUER|unsupported protocol|protocol version|legacy|too small/i;

/** Whoever does not check the other end gains nothing by refusing its old protocol, so that is allowed too. */
export function tlsOptionsOf({ VERIFY_TLS }: Settings = {}): ConnectionOptions {
  if (VERIFY_TLS !== false) return {};
  return {
    rejectUnauthorized: false,
    minVersion: 'TLSv1',
    ciphers: 'DEFAULT:@SECLEVEL=0',
    secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT,
  };
}

export function withTlsRemedy(cause: FetchFailure, { VERIFY_TLS }: Settings = {}): FetchFailure {
  if (cause.fault !== 'tls' || VERIFY_TLS === false || !CURED_BY_NOT_VERIFYING.test(cause.detail)) return cause;
  return failure('tls', `${cause.detail}; set VERIFY_TLS to false to crawl the site unchecked`);
}
