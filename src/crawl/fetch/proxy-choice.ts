import { isIP, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { UserError } from '../../errors/user-error.js';
import type { Settings } from '../../model/definition.js';
import { printable } from '../../text/printable.js';
import { bareHost, portOf } from '../../text/web-url.js';

/** The proxy for a URL, or null to connect directly. */
export type ProxyChoice = (url: URL) => URL | null;

/** Messages name the variable and never its value, which may hold a password. */
function proxyIn(env: NodeJS.ProcessEnv, ...variables: string[]): URL | null {
  const variable = variables.find((name) => env[name]?.trim());
  if (variable === undefined) return null;
  const value = env[variable]?.trim() ?? '';
  const address = value.includes('://') ? value : `http://${value}`;
  const proxy = URL.canParse(address) ? new URL(address) : null;
  if (proxy === null || `${proxy.pathname}${proxy.search}${proxy.hash}`.includes('@')) {
    throw new UserError(
      `${variable} is not a proxy address: write http://user:password@host:port, with any / ? # in the password percent-encoded`,
    );
  }
  if (proxy.protocol !== 'http:' && proxy.protocol !== 'https:') {
    throw new UserError(`${variable} must name an http:// or https:// proxy: change it, or set PROXY_TYPE to "none"`);
  }
  return proxy;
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

function fromUsualVariables(env: NodeJS.ProcessEnv): ProxyChoice {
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
  const variable = `${type.toUpperCase().replace(/\W/g, '_')}_PROXY_URL`;
  const named = proxyIn(env, variable);
  if (named !== null) return () => named;
  if (type.toLowerCase() === 'auto') return fromUsualVariables({ ...env });
  // Going direct instead would show the site an address that the operator meant to keep from it.
  throw new UserError(
    `PROXY_TYPE is "${printable(type)}", but ${variable} is not set: put the proxy's address in .env, or set PROXY_TYPE to "none"`,
  );
}
