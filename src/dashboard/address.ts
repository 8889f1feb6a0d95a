// A view is named wholly by the URL's fragment, so that it can be linked to and survives a reload.

import { useEffect, useState } from 'preact/hooks';
import type { SpiderName } from '../text/names.js';
import { decodedComponent } from '../text/readable-url.js';

export type Query = Readonly<Record<string, string | number | null | undefined>>;

export interface Address {
  readonly path: readonly string[];
  readonly query: Readonly<Record<string, string | undefined>>;
}

export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => ((value ?? '') === '' ? [] : [[name, String(value)]]));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export function linkTo(path: readonly string[], query: Query = {}): string {
  return withQuery(`#/${path.map(encodeURIComponent).join('/')}`, query);
}

export function spiderLink({ project, spider }: SpiderName, tab = '', query: Query = {}): string {
  return linkTo(['spiders', project, spider, ...(tab ? [tab] : [])], query);
}

export function runLink(run: string, query: Query = {}): string {
  return linkTo(['runs', run], query);
}

export function parseAddress(fragment: string): Address {
  const [path = '', ...rest] = fragment.replace(/^#/, '').split('?');
  return {
    path: path.split('/').filter(Boolean).map(decodedComponent),
    query: Object.fromEntries(new URLSearchParams(rest.join('?'))),
  };
}

/** Changes the view's options in place, so that Back leaves the page rather than undoing each keystroke. */
export function setQuery(changes: Query): void {
  const { path, query } = parseAddress(location.hash);
  location.replace(linkTo(path, { ...query, ...changes }));
}

export function useAddress(): Address {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setFragment(location.hash);
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return parseAddress(fragment);
}
