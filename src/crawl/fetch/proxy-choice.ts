import { isIP, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { UserError } from '../../errors/user-error.js';
import type { Settings } from '../../model/definition.js';
import { printable } from '../../text/printable.js';
import { bareHost, portOf } from '../../text/web-url.js';

/** The proxy for a URL, or null to connect directly. */
export type ProxyChoice = (url: URL) => URL | null;

const PROTOCOLS: ReadonlySet<string> = new Set(['http:', 'https:', 'socks5:', 'socks5h:']);

/** Messages name the variable and never its value, which may hold a password. */
function proxyIn(env: NodeJS.ProcessEnv, ...variables: string[]): URL | null {
  const variable = variables.find((name) => env[name]?.trim());
  if (variable === undefined) return null;
  const value = env[variable]?.trim() ?? '';
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (!proxy?.hostname || `${proxy.pathname}${proxy.search}${proxy.hash}`.includes('@')) {
    throw new UserError(
      `${variable} is not a proxy address: write http://user:password@host:port, with any / ? # in the password percent-encoded`,
    );
  }
  if (!PROTOCOLS.has(proxy.protocol)) {
    throw new UserError(
      `${variable} must name an http://, https://, socks5:// or socks5h:// proxy: change it, or set PROXY_TYPE to "none"`,
    );
  }
  return proxy;
}

/** ScrapAI's other way to give a proxy: a variable for each part of its address. */
function proxyInParts(env: NodeJS.ProcessEnv, prefix: string): URL | null {
  const proxy = proxyIn(env, `${prefix}_HOST`);
  if (proxy === null) return null;
  const part = (name: string): string => env[`${prefix}_${name}`]?.trim() ?? '';
  const port = part('PORT') || /:(\d+)\/?$/.exec(part('HOST'))?.[1] || '';
  if (!/^[1-9]\d*$/.test(port) || Number(port) > 65_535) {
    throw new UserError(`${prefix}_PORT must be the proxy's port, a number such as 8080: set it in .env`);
  }
  proxy.port = port;
  proxy.username = part('USERNAME') || proxy.username;
  proxy.password = part('PASSWORD') || proxy.password;
  return proxy;
}

function namedProxy(env: NodeJS.ProcessEnv, name: string): URL | null {
  const proxy = proxyIn(env, `${name}_PROXY_URL`) ?? proxyInParts(env, `${name}_PROXY`);
  // In ScrapAI, "static" is the older name of "datacenter".
  return proxy ?? (name === 'STATIC' ? namedProxy(env, 'DATACENTER') : null);
}

function isExcludedBy(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const host = bareHost(url);
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    const address = isIP(host) ? ipaddr.parse(host) : null;
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const port = isIPv6(entry) ? undefined : /:(\d+)$/.exec(entry)?.[1];
  const name = (port === undefined ? entry : entry.slice(0, -port.length - 1)).replace(/^\*?\.|[[\]]/g, '');
  return (port === undefined || Number(port) === portOf(url)) && (host === name || host.endsWith(`.${name}`));
}

/** By `http_proxy` and its kin. */
export function fromUsualVariables(env: NodeJS.ProcessEnv): ProxyChoice {
  const exclusions = (env.no_proxy || env.NO_PROXY || '').toLowerCase().match(/[^\s,]+/g) ?? [];
  return (url) => {
    if (exclusions.some((entry) => isExcludedBy(entry, url))) return null;
    return url.protocol === 'https:'
      ? proxyIn(env, 'https_proxy', 'HTTPS_PROXY', 'all_proxy', 'ALL_PROXY')
      : proxyIn(env, 'http_proxy', 'HTTP_PROXY', 'all_proxy', 'ALL_PROXY');
  };
}

export function chooseProxies(settings: Settings | undefined, env: NodeJS.ProcessEnv): ProxyChoice {
  const type = settings?.PROXY_TYPE?.trim() || 'auto';
  if (type.toLowerCase() === 'none') return () => null;
  const name = type.toUpperCase().replace(/\W/g, '_');
  const named = namedProxy(env, name);
  if (named !== null) return () => named;
  if (type.toLowerCase() === 'auto') return fromUsualVariables({ ...env });
  // Going direct instead would show the site an address that the operator meant to keep from it.
  throw new UserError(
    `PROXY_TYPE is "${printable(type)}", but ${name}_PROXY_URL is not set, nor ${name}_PROXY_HOST: put the proxy's address in .env, or set PROXY_TYPE to "none"`,
  );
}
