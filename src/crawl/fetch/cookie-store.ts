import type { Cookie, CookieJar } from 'tough-cookie';
import type { OriginStorage, StoredCookie } from '../../model/login.js';

// Chromium's limits. Without them a site could grow the jar, and every request, without end.
const MAX_COOKIES_PER_DOMAIN = 180;
const MAX_COOKIE_LENGTH = 4096;

function without(cookies: readonly StoredCookie[], others: readonly StoredCookie[]): StoredCookie[] {
  const known = new Set(others.map((cookie) => JSON.stringify(cookie)));
  return cookies.filter((cookie) => !known.has(JSON.stringify(cookie)));
}

/** One crawl's cookies. The library loads with the first of them, since many sites set none. */
export class CookieStore {
  /** What a saved login has beside its cookies, which only a browser can use. */
  localStorage: readonly OriginStorage[] = [];
  readonly #changed = new Set<string>();
  #jar: CookieJar | undefined;
  readonly #byDomain = new Map<string, Map<string, Cookie>>();

  headerFor(url: URL): string {
    return this.#jar?.getCookieStringSync(url.href) ?? '';
  }

  remember(setCookies: readonly string[], url: string): Promise<void> {
    return this.#set(
      setCookies.filter((line) => line.length <= MAX_COOKIE_LENGTH),
      url,
    );
  }

  list(): StoredCookie[] {
    return [...this.#byDomain.keys()].flatMap((domain) => this.#listOf(domain));
  }

  /** All the cookies of each domain that has had one set or removed since the last call. */
  takeChanges(): [domain: string, cookies: StoredCookie[]][] {
    const domains = [...this.#changed];
    this.#changed.clear();
    return domains.map((domain) => [domain, this.#listOf(domain)]);
  }

  /** Takes over what a browser changed: cookies that it holds now and did not before, and the reverse. */
  async adopt(before: readonly StoredCookie[], now: readonly StoredCookie[]): Promise<void> {
    const dropped = without(before, now).map((cookie) => ({ ...cookie, expires: 1 }));
    const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
    const changed = [...dropped, ...without(now, before)];
    await this.restore(changed.map((one) => ({ ...one, name: asBytes(one.name), value: asBytes(one.value) })));
  }

  /** Takes cookies as `list` gives them. */
  async restore(cookies: readonly StoredCookie[]): Promise<void> {
    for (const { name, value, domain, path, expires, secure, httpOnly } of cookies) {
      const attributes = [
        `Path=${path}`,
        domain.startsWith('.') && `Domain=${domain}`,
        expires > 0 && `Expires=${new Date(expires * 1000).toUTCString()}`,
        secure && 'Secure',
        httpOnly && 'HttpOnly',
      ];
      const line = [`${name}=${value}`, ...attributes.filter(Boolean)].join('; ');
      await this.#set([line], `https://${domain.replace(/^\./, '')}/`);
    }
  }

  async #set(lines: readonly string[], url: string): Promise<void> {
    if (this.#jar === undefined) {
      const { CookieJar } = await import('tough-cookie');
      this.#jar ??= new CookieJar(undefined, { looseMode: true });
    }
    for (const line of lines) {
      const cookie = this.#jar.setCookieSync(line, url, { ignoreError: true });
      if (cookie) await this.#track(cookie);
    }
  }

  #listOf(domain: string): StoredCookie[] {
    return [...(this.#byDomain.get(domain)?.values() ?? [])]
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

  async #track(cookie: Cookie): Promise<void> {
    const cookies = this.#byDomain.get(cookie.domain ?? '') ?? new Map<string, Cookie>();
    this.#byDomain.set(cookie.domain ?? '', cookies);
    this.#changed.add(cookie.domain ?? '');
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
