import { getDomain } from 'tldts';

/** By the Public Suffix List, in which each tenant of a host such as github.io has a domain of its own. */
export function registrableDomain(name: string): string | null {
  return getDomain(name, { allowPrivateDomains: true });
}
