import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { LoginError } from '../../errors/login-error.js';
import type { Settings } from '../../model/definition.js';
import { hasExpired, type Login, signInRemedy } from '../../model/login.js';
import { loginFile, readLoginFile } from '../../spiders/logins/login-files.js';
import type { CookieStore } from '../fetch/cookie-store.js';
import type { FetchFailure, FetchResponse } from '../fetch/fetcher.js';
import { type Arrival, signOfExpiry } from './expiry-signs.js';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The saved login that a crawl's SESSION names. */
export class CrawlLogin {
  readonly #name: string;
  readonly #signal: string | undefined;
  readonly #login: Login;
  readonly #key: Buffer;

  constructor(name: string, { SESSION_EXPIRED_SIGNAL }: Settings = {}) {
    const file = loginFile(name);
    if (!existsSync(file)) throw new LoginError(`there is no saved login at ${file}; ${signInRemedy(name)}`);
    this.#name = name;
    this.#signal = SESSION_EXPIRED_SIGNAL;
    this.#login = readLoginFile(file);
    this.#key = hash('sha256', JSON.stringify(this.#login), 'buffer');
  }

  /** The cookies that the site hides from its scripts, and that are too long to be anything but keys. */
  get secrets(): string[] {
    return this.#login.cookies
      .filter(({ httpOnly, value }) => httpOnly && value.length >= 16)
      .map(({ value }) => value);
  }

  /** `holdsCookies` is for a store that a checkpoint has filled, with the login's cookies as the site has since renewed them. */
  async giveTo(store: CookieStore, holdsCookies = false): Promise<void> {
    store.localStorage = this.#login.origins;
    if (holdsCookies) return;
    if (hasExpired(this.#login, Date.now())) throw this.#expired('all its cookies are past their date');
    await store.adopt([], this.#login.cookies);
  }

  /** Throws a LoginError for an answer that shows the login to be over. */
  check(page: Arrival, answer: FetchResponse | FetchFailure): void {
    const sign = answer.ok ? signOfExpiry(page, answer, this.#signal) : null;
    if (sign !== null) throw this.#expired(sign);
  }

  /** For the checkpoint, which more people may read than the login's file, and which crosses a cluster's database. */
  seal(plain: Buffer): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce);
    return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
  }

  /** Null for what another login sealed, so a new login starts without the cookies of the old. */
  unseal(sealed: Buffer): Buffer | null {
    try {
      const decipher = createDecipheriv(CIPHER, this.#key, sealed.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    } catch {
      return null;
    }
  }

  #expired(sign: string): LoginError {
    return new LoginError(`the login ${this.#name} has expired: ${sign}; ${signInRemedy(this.#name)}`);
  }
}
