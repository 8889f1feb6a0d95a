import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';

/**
 * Why a request is refused for where it comes from, or null. A page elsewhere can point a name of its own at this
 * machine, so a name must be one that the operator gave. An address cannot be rebound.
 */
export function whyForeign({ host, origin }: IncomingHttpHeaders, names: readonly string[]): string | null {
  const target = URL.parse(`http://${host ?? ''}`);
  if (!target) return 'the Host header is missing or malformed';
  const name = target.hostname.replace(/^\[|\]$|\.$/g, '');
  if (!isIP(name) && name !== 'localhost' && !names.includes(name)) {
    return `this server does not answer to the name ${name}; start it with --allow-host ${name}`;
  }
  if (origin === undefined) return null;
  const source = URL.parse(origin);
  // Behind a proxy the scheme is not ours to know, and the Host header may be the proxy's own choice.
  const isOurs = source && (source.host === target.host || (source.port === '' && names.includes(source.hostname)));
  return isOurs ? null : 'requests from pages of another origin are refused';
}
