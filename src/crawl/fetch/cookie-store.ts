import type { Cookie, CookieJar } from 'tough-cookie';

// Chromium's limits. Without them a site could grow the jar, and every request, without end.
const MAX_COOKIES_PER_DOMAIN = 180;
const MAX_COOKIE_LENGTH = 4096;

export interface StoredCookie {
  readonly name: string;
  readonly value: string;
  /** Starts with a dot when subdomains get the cookie too. */
  readonly domain: string;
  readonly path: string;
  /** Unix seconds, or -1 for the session. */
  readonly expires: number;
  readonly secure: boolean;
  readonly httpOnly: boolean;
}

function without(cookies: readonly StoredCookie[], others: readonly StoredCookie[]): StoredCookie[] {
  const known = new Set(others.map((cookie) => JSON.stringify(cookie)));
  return cookies.filter((cookie) => !known.has(JSON.stringify(cookie)));
}

/** One crawl's cookies. The library loads with the first of them, since many sites set none. */
export class CookieStore {
  #jar: CookieJar | undefined;
  readonly #byDomain = new Map<string, Map<string, Cookie>>();

  headerFor(url: URL): string {
    return this.#jar?.getCookieStringSync(url.href) ?? '';
  }

  async remember(setCookies: readonly string[], url: string): Promise<void> {
    if (this.#jar === undefined) {
      const { CookieJar } = await import('tough-cookie');
      this.#jar ??= new CookieJar(undefined, { looseMode: true });
    }
    for (const line of setCookies) {
      const cookie = line.length > MAX_COOKIE_LENGTH ? null : this.#jar.setCookieSync(line, url, { ignoreError: true });
      if (cookie) await this.#track(cookie);
    }
  }

  list(): StoredCookie[] {
    return [...this.#byDomain.values()]
      .flatMap((cookies) => [...cookies.values()])
      .map((cookie) => ({
        cookie,
        expiry: cookie.expiryTime(cookie.creation instanceof Date ? cookie.creation : undefined),
      }))
      .filter(({ expiry = Infinity }) => expiry > Date.now())
      .map(({ cookie, expiry = Infinity }) => ({
        name: cookie.key,
        value: cookie.value,
        domain: `${cookie.hostOnly ? '' : '.'}${cookie.domain}`,
        path: cookie.path ?? '/',
        expires: Number.isFinite(expiry) ? Math.floor(expiry / 1000) : -1,
        secure: cookie.secure,
        httpOnly: cookie.httpOnly,
      }));
  }

  /** Takes over what a browser changed: cookies that it holds now and did not before, and the reverse. */
  async adopt(before: readonly StoredCookie[], now: readonly StoredCookie[]): Promise<void> {
    const dropped = without(before, now).map((cookie) => ({ ...cookie, expires: 1 }));
    for (const { name, value, domain, path, expires, secure, httpOnly } of [...dropped, ...without(now, before)]) {
      const attributes = [
        `Path=${path}`,
        domain.startsWith('.') && `Domain=${domain}`,
        expires > 0 && `Expires=${new Date(expires * 1000).toUTCString()}`,
        secure && 'Secure',
        httpOnly && 'HttpOnly',
      ];
      const line = [Buffer.from(`${name}=${value}`).toString('latin1'), ...attributes.filter(Boolean)].join('; ');
      await this.remember([line], `https://${domain.replace(/^\./, '')}/`);
    }
  }

  async #track(cookie: Cookie): Promise<void> {
    const cookies = this.#byDomain.get(cookie.domain ?? '') ?? new Map<string, Cookie>();
    this.#byDomain.set(cookie.domain ?? '', cookies);
    const key = `${cookie.key};${cookie.path}`;
    cookies.delete(key);
    cookies.set(key, cookie);
    for (const [oldestKey, oldest] of cookies) {
      if (cookies.size <= MAX_COOKIES_PER_DOMAIN) break;
      cookies.delete(oldestKey);
      await this.#jar?.store.removeCookie(oldest.domain, oldest.path, oldest.key);
    }
  }
}
