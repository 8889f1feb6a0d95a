// A saved login is Playwright's storage state.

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

export interface OriginStorage {
  readonly origin: string;
  readonly localStorage: readonly { readonly name: string; readonly value: string }[];
}

export interface Login {
  readonly cookies: readonly (StoredCookie & { readonly sameSite: 'Strict' | 'Lax' | 'None' })[];
  readonly origins: readonly OriginStorage[];
}

export const isLive = ({ expires }: StoredCookie, now: number): boolean => expires < 0 || expires * 1000 > now;

/** Every cookie that it had is past its date. */
export function hasExpired({ cookies }: Login, now: number): boolean {
  return cookies.length > 0 && !cookies.some((cookie) => isLive(cookie, now));
}

export function signInRemedy(name: string): string {
  return `sign in with: crawlctl session login ${name}`;
}
