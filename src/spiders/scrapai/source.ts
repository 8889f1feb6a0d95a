import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../../errors/user-error.js';

/** Where a ScrapAI database is. `label` names it in messages, and holds no password. */
export type ScrapaiSource =
  | { readonly kind: 'sqlite'; readonly label: string; readonly path: string }
  | { readonly kind: 'postgres'; readonly label: string; readonly url: string };

export type Row = Record<string, unknown>;

/** One consistent, read-only view of a database. A query has at most one parameter, written `$1`. */
export interface Snapshot {
  /** Empty when there is no such table. */
  columns(table: string): Promise<string[]>;
  rows(sql: string, parameter?: string): Promise<Row[]>;
}

const URL_FORM = /^([a-z][a-z\d]*)(?:\+\w+)?:\/\/(.*)$/is;
const FORMS = 'write a path, sqlite:///relative.db, sqlite:////absolute.db or postgresql://user:password@host/database';

export function isDatabaseUrl(typed: string): boolean {
  return URL_FORM.test(typed.trim());
}

/** SQLAlchemy lets a password hold characters that end that part of an ordinary URL. */
function postgresSource(rest: string): ScrapaiSource {
  const [, user, password, place] = /^([^:/@]*):(.*)@([^@]*)$/s.exec(rest) ?? [];
  const escaped = password?.replace(/[/?#@\s]|%(?![\da-f]{2})/gi, encodeURIComponent);
  const url = `postgresql://${password === undefined ? rest : `${user}:${escaped}@${place}`}`;
  // An empty host, which means a local socket, is not allowed after a user.
  const parsable = url.replace('@/', '@localhost/');
  if (!URL.canParse(parsable)) throw new UserError(`the PostgreSQL URL is malformed; ${FORMS}`);
  const { host, pathname } = new URL(parsable);
  return { kind: 'postgres', url, label: `postgresql://${host}${pathname}` };
}

/** Reads a path or a SQLAlchemy URL. A relative path starts at `base`. */
export function scrapaiSource(typed: string, base: string): ScrapaiSource {
  const [, scheme, rest = ''] = URL_FORM.exec(typed.trim()) ?? [];
  if (scheme === undefined) {
    const path = resolve(base, typed);
    // A mistyped URL is not repeated as a missing file's name, since it may hold a password.
    if (typed.trim() === '' || (/:.*@|password=/is.test(typed) && !existsSync(path))) {
      throw new UserError(`the ScrapAI database is neither a file nor a URL; ${FORMS}`);
    }
    return { kind: 'sqlite', path, label: typed };
  }
  if (/^postgres(?:ql)?$/i.test(scheme)) return postgresSource(rest);
  if (scheme.toLowerCase() !== 'sqlite') throw new UserError(`a ${scheme}:// database cannot be read; ${FORMS}`);
  const file = /^\/([^?]+)/.exec(rest)?.[1];
  if (file === undefined) throw new UserError(`a sqlite: URL needs three slashes and then the file; ${FORMS}`);
  return { kind: 'sqlite', path: resolve(base, file), label: file };
}
