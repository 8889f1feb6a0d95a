import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorMessage, NotFoundError, UserError } from '../../errors/user-error.js';
import { hasExpired, isLive, type Login } from '../../model/login.js';
import { loginFile, loginsFolder, readLoginFile } from '../../spiders/logins/login-files.js';
import { didYouMean, isValidName } from '../../text/names.js';
import { listed } from '../../text/wording.js';

/** What may be shown of a login. */
export interface LoginView {
  readonly name: string;
  readonly file: string;
  readonly savedAt: string;
  readonly sites: readonly string[];
  /** Those that are not past their date. */
  readonly cookies: number;
  /** Why a crawl could not use it. */
  readonly fault: string | null;
}

const hostOf = ({ domain }: Login['cookies'][number]): string => domain.replace(/^\./, '');

function sitesOf({ cookies, origins }: Login): string[] {
  const hosts = [...cookies.map(hostOf), ...origins.map(({ origin }) => URL.parse(origin)?.hostname ?? origin)];
  return [...new Set(hosts)].sort();
}

function viewOf(name: string): LoginView {
  const file = loginFile(name);
  const known = { name, file, savedAt: statSync(file).mtime.toISOString() };
  try {
    const login = readLoginFile(file);
    const cookies = login.cookies.filter((cookie) => isLive(cookie, Date.now())).length;
    return { ...known, sites: sitesOf(login), cookies, fault: hasExpired(login, Date.now()) ? 'it has expired' : null };
  } catch (error) {
    return { ...known, sites: [], cookies: 0, fault: errorMessage(error) };
  }
}

function savedNames(): string[] {
  const files = existsSync(loginsFolder()) ? readdirSync(loginsFolder()) : [];
  const names = files.filter((file) => file.endsWith('.json')).map((file) => file.slice(0, -'.json'.length));
  return names.filter(isValidName).sort();
}

export function listLogins(): LoginView[] {
  return savedNames().map(viewOf);
}

/** A site takes in its subdomains, and the cookies that a domain above it shares with it. */
function onlyFor(login: Login, typed: readonly string[]): Login {
  const sites = typed.map((site) => URL.parse(site.includes('://') ? site : `http://${site.trim()}`)?.hostname ?? site);
  const isWithin = (host: string): boolean => sites.some((site) => `.${host}`.endsWith(`.${site}`));
  const isShared = (domain: string): boolean => domain.startsWith('.') && sites.some((site) => site.endsWith(domain));
  return {
    cookies: login.cookies.filter((cookie) => isWithin(hostOf(cookie)) || isShared(cookie.domain)),
    origins: login.origins.filter(({ origin }) => isWithin(URL.parse(origin)?.hostname ?? '')),
  };
}

/** Replaces a login of that name, but never with one that is of no use. `source` names it in errors. */
export function saveLogin(name: string, whole: Login, sites: readonly string[], source: string): LoginView {
  const file = loginFile(name);
  const login = sites.length > 0 ? onlyFor(whole, sites) : whole;
  if (sitesOf(login).length === 0) {
    const others = sitesOf(whole);
    const what = others.length > 0 ? `no cookie for ${listed(sites)}, only for ${listed(others)}` : 'no cookie';
    throw new UserError(`${source} has ${what}, so nothing was saved; sign in first`);
  }
  if (hasExpired(login, Date.now())) {
    throw new UserError(`${source} has only cookies that are past their date, so nothing was saved; sign in again`);
  }
  try {
    mkdirSync(loginsFolder(), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(file, `${JSON.stringify(login, null, 2)}\n`, { mode: 0o600 });
  } catch (error) {
    throw explainStorageFault(error, file);
  }
  return viewOf(name);
}

export function importLogin(name: string, path: string, sites: readonly string[]): LoginView {
  if (!existsSync(path)) throw new UserError(`${path}: there is no such file; give the login's name, then the file`);
  return saveLogin(name, readLoginFile(path), sites, path);
}

export function removeLogin(name: string): void {
  const file = loginFile(name);
  if (!existsSync(file)) {
    throw new NotFoundError(
      `there is no login ${name}; ${didYouMean(name, savedNames()) ?? 'see crawlctl session list'}`,
    );
  }
  rmSync(file);
}
