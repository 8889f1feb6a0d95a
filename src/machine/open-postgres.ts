// Reads a PostgreSQL URL as psql does. The driver by itself tries no TLS unless asked, checks certificates that psql
// takes, and lets the URL's `options` replace the caller's.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { errorCode, errorMessage } from '../errors/user-error.js';

/** For a client or pool of `pg`. Add to `options` rather than replace them. */
export interface PostgresConfig {
  readonly connectionString: string;
  readonly ssl: ConnectionOptions | false;
  readonly options?: string;
}

const READ_HERE = /^(?:ssl|sslmode|sslrootcert|sslcert|sslkey|sslpassword|uselibpqcompat|options|dbname)(?:=|$)/;
const MODE_OF_SSL: Readonly<Record<string, string>> = { true: 'require', 1: 'require', 0: 'disable', false: 'disable' };
const NOT_LET_IN = '28000';

/** The ways to connect, in the order to try them. */
function tlsChoices(query: URLSearchParams, env: NodeJS.ProcessEnv): PostgresConfig['ssl'][] {
  const given = (name: string): string | undefined => query.get(name) || env[`PG${name.toUpperCase()}`] || undefined;
  const file = (name: string, usualName: string): Buffer | undefined => {
    const usual = join(homedir(), '.postgresql', usualName);
    const path = given(name) ?? (existsSync(usual) ? usual : undefined);
    return path === undefined || path === 'system' ? undefined : readFileSync(path);
  };
  const ssl = query.get('ssl');
  const implied = given('sslrootcert') === 'system' ? 'verify-full' : query.has('sslrootcert') ? 'require' : 'prefer';
  const mode = query.get('sslmode') || (ssl && (MODE_OF_SSL[ssl] ?? ssl)) || env.PGSSLMODE || implied;
  if (mode === 'disable') return [false];

  const [cert, key] = [file('sslcert', 'postgresql.crt'), file('sslkey', 'postgresql.key')];
  const own = { cert, key, passphrase: query.get('sslpassword') ?? undefined };
  const unchecked = { ...own, rejectUnauthorized: false };
  if (mode === 'prefer') return [unchecked, false];
  if (mode === 'allow') return [false, unchecked];
  if (mode === 'no-verify') return [unchecked];
  if (!/^(?:require|verify-ca|verify-full)$/.test(mode)) {
    throw new Error('sslmode must be disable, allow, prefer, require, verify-ca or verify-full');
  }
  const ca = file('sslrootcert', 'root.crt');
  if (mode === 'require' && ca === undefined) return [unchecked];
  // A public authority vouches for anyone, so without one of the operator's the name is checked too.
  const checksName = mode === 'verify-full' || ca === undefined;
  return [checksName ? { ...own, ca } : { ...own, ca, checkServerIdentity: () => undefined }];
}

function configsOf(url: string, env: NodeJS.ProcessEnv): PostgresConfig[] {
  const [, server = '', path = '', search = ''] = /^(\w+:\/\/[^/?]*)([^?]*)\??(.*)$/s.exec(url) ?? [];
  const query = new URLSearchParams(search);
  const database = query.get('dbname');
  const rest = search.split('&').filter((pair) => !READ_HERE.test(pair));
  const connectionString = `${server}${database ? `/${encodeURI(database)}` : path || '/'}?${rest.join('&')}`;
  const options = query.get('options');
  const isLocalSocket = query.get('host')?.startsWith('/') || /[/@]%2f[^@]*$/i.test(server);
  const choices = isLocalSocket ? [false as const] : tlsChoices(query, env);
  return choices.map((ssl) => ({ connectionString, ssl, ...(options && { options }) }));
}

function isAboutTls(error: unknown): boolean {
  return errorCode(error) === NOT_LET_IN || /\b(?:SSL|TLS)\b/.test(errorMessage(error));
}

/**
 * Calls `open` with the settings that the URL means. Where `sslmode` leaves TLS to the server, as it does by default,
 * a refusal leads to a second call. So `open` must clean up after itself, and throw the driver's own error.
 */
export async function openPostgres<Connection>(
  url: string,
  open: (config: PostgresConfig) => Promise<Connection>,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Connection> {
  const [first, second] = configsOf(url, env) as [PostgresConfig, PostgresConfig?];
  try {
    return await open(first);
  } catch (error) {
    if (second === undefined || !isAboutTls(error)) throw error;
    return open(second).catch((again: unknown) => {
      throw errorCode(error) === NOT_LET_IN && errorCode(again) === NOT_LET_IN ? error : again;
    });
  }
}
