// Reads cookies as browsers, their extensions and curl export them. No message quotes the file, which is all secrets.
import { isIP } from 'node:net';
import { UserError } from '../../errors/user-error.js';
import type { Login, OriginStorage } from '../../model/login.js';
import { isObject } from '../problem.js';

type Cookie = Login['cookies'][number];
type Written = Readonly<Record<string, unknown>>;

const FORMS = "give Playwright's storage state, a JSON list of cookies or a cookies.txt";
const HTTP_ONLY = /^#HttpOnly_/i;
const SAME_SITE: Record<string, Cookie['sameSite']> = { strict: 'Strict', none: 'None', no_restriction: 'None' };
/** The domain, subdomains, path, secure and expiry, then the name and value. Pasting turns the tabs into spaces. */
const COOKIE_LINE = /^(\S+)\s+(true|false)\s+(\/[^\t]*?)\s+(true|false)\s+(-?[\d.]+(?:e\+?\d+)?)\s(.*)$/i;
/** Python leaves the expiry of a session cookie empty. */
const NO_EXPIRY = /^((?:[^\t]+\t){3}[^\t]+)\t(?=\t[^\t]*(?:\t[^\t]*)?$)/;
const SECONDS_FROM_1601 = 11_644_473_600;
const LAST_SECOND = 253_402_300_799;

/** Some exports count in milliseconds, and some in microseconds from 1601, as Chromium does. NaN if it is no time. */
function expiryOf(written: unknown): number {
  const time = Number(written ?? 0);
  if (time <= 0) return -1;
  const seconds = time > 1e16 ? time / 1e6 - SECONDS_FROM_1601 : time > 1e12 ? time / 1000 : time;
  return Math.min(Math.ceil(seconds), LAST_SECOND);
}

const isTrue = (flag: unknown): boolean => /^(?:true|1)$/i.test(String(flag).trim());

function cookieOf(written: Written, place: string): Cookie {
  const { name, value, domain, path, hostOnly } = written;
  if (typeof name !== 'string' || !/^(?:string|number)$/.test(typeof value) || typeof domain !== 'string') {
    throw new UserError(`${place} lacks a cookie's name, value or domain; ${FORMS}`);
  }
  const bare = domain.trim().replace(/^\./, '');
  const host = /[\s/@?#;]/.test(bare) ? undefined : URL.parse(`http://${bare}`)?.hostname;
  const expires = expiryOf(written.expires ?? written.expirationDate ?? written.expiry);
  const fault =
    (!host && 'a domain that is no host name') ||
    (Number.isNaN(expires) && 'an expiry that is not in seconds since 1970') ||
    (/[;\p{Cc}]/u.test(`${name}${value}${path}`) && 'a semicolon or a control character in it');
  if (fault || !host) throw new UserError(`${place} has ${fault}; remove that cookie, or export the file again`);
  const isForSubdomains = hostOnly === undefined ? domain.trim().startsWith('.') : !isTrue(hostOnly);
  return {
    name: name.trim(),
    value: String(value).trim(),
    domain: isForSubdomains && host.includes('.') && !isIP(host) ? `.${host}` : host,
    path: typeof path === 'string' && path.startsWith('/') ? path : '/',
    expires,
    secure: isTrue(written.secure),
    httpOnly: isTrue(written.httpOnly),
    sameSite: SAME_SITE[String(written.sameSite).toLowerCase()] ?? 'Lax',
  };
}

function cookiesInText(text: string, label: string): Cookie[] {
  return text.split(/\r\n?|\n/).flatMap((untrimmed, index) => {
    const line = untrimmed.trim();
    if (line === '' || (line.startsWith('#') && !HTTP_ONLY.test(line))) return [];
    const place = `${label}: line ${index + 1}`;
    const [, domain, subdomains, path, secure, expires, rest] =
      COOKIE_LINE.exec(line.replace(HTTP_ONLY, '').replace(NO_EXPIRY, '$1\t0')) ?? [];
    if (rest === undefined) {
      const columns = 'domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value';
      throw new UserError(`${place} is no cookie, which has ${columns}, with tabs between them; ${FORMS}`);
    }
    const [, name = '', value = ''] = (rest.includes('\t') ? /^([^\t]*)\t+(.*)$/ : /^ *(\S*) *(.*)$/).exec(rest) ?? [];
    const flags = { secure, httpOnly: HTTP_ONLY.test(line), hostOnly: !isTrue(subdomains) };
    return cookieOf({ name, value, domain, path, expires, ...flags }, place);
  });
}

function storageOf(written: unknown, place: string): OriginStorage {
  const { origin, localStorage = [] } = isObject(written) ? written : {};
  const isEntry = (entry: unknown): boolean =>
    isObject(entry) && typeof entry.name === 'string' && typeof entry.value === 'string';
  const url = typeof origin === 'string' ? URL.parse(origin) : null;
  if (url && Array.isArray(localStorage) && localStorage.every(isEntry)) return { origin: url.origin, localStorage };
  throw new UserError(`${place} is not an origin with its localStorage; export the file again`);
}

function loginInJson(text: string, label: string): Login {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw new UserError(`${label}: is not valid JSON, and may have been cut or edited; export it again`);
  }
  const { cookies, origins } = isObject(parsed) ? parsed : { cookies: parsed, origins: [] };
  if (!Array.isArray(cookies) || !Array.isArray(origins ?? [])) {
    throw new UserError(`${label}: has no list of "cookies"; ${FORMS}`);
  }
  return {
    cookies: cookies.map((one, index) => cookieOf(isObject(one) ? one : {}, `${label}: cookie ${index + 1}`)),
    origins: ((origins ?? []) as unknown[]).map((one, index) => storageOf(one, `${label}: origin ${index + 1}`)),
  };
}

/** `label` names the file in errors. */
export function parseLogin(text: string, label: string): Login {
  if (/^\s*(?:\{|\[\s*[{\]])/.test(text)) return loginInJson(text, label);
  return { cookies: cookiesInText(text, label), origins: [] };
}
