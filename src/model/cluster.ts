import { UserError } from '../errors/user-error.js';

export const CLUSTER_VARIABLE = 'PARALLEL_CRAWL_CLUSTER';

export interface ClusterAddress {
  readonly url: string;
  /** The URL without its passwords, fit to be stored. */
  readonly publicUrl: string;
  /** The server and the database, for people. */
  readonly label: string;
}

/** What a worker says of itself. */
export interface WorkerFacts {
  readonly name: string;
  readonly version: string;
  readonly slots: number;
  /** How many of its slots may hold Cloudflare spiders: none without Chromium. */
  readonly browserSlots: number;
  readonly runsCommands: boolean;
  readonly draining: boolean;
  /** Why it takes no jobs for now, such as a full disk. */
  readonly fault?: string | undefined;
}

export function requireClusterUrl(env: NodeJS.ProcessEnv): string {
  const url = env[CLUSTER_VARIABLE];
  if (url) return url;
  throw new UserError(`--cluster: give the URL of the cluster's PostgreSQL database, or set ${CLUSTER_VARIABLE}`);
}

/** No error repeats what was typed, since a URL that cannot be parsed may hide its password anywhere. */
export function parseClusterAddress(typed: string, option = '--cluster'): ClusterAddress {
  const url = typed.trim();
  if (!/^postgres(ql)?:\/\//i.test(url)) {
    throw new UserError(
      `${option}: that is not a PostgreSQL URL; write it like postgres://USER:PASSWORD@HOST/DATABASE`,
    );
  }
  const parsed = URL.parse(url);
  if (!parsed || `${parsed.pathname}${parsed.hash}`.includes('@') || /^\?[^=]*@/.test(parsed.search)) {
    throw new UserError(
      `${option}: the URL cannot be read; check its port, and write / ? # and % in a password as %2F %3F %23 and %25`,
    );
  }
  parsed.password = '';
  for (const secret of ['password', 'sslpassword']) parsed.searchParams.delete(secret);
  return { url, publicUrl: parsed.href, label: `${parsed.host || 'localhost'}${parsed.pathname}` };
}
