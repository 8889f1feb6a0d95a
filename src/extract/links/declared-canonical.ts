import type { ParsedPage } from '../parse-page.js';
import { createLinkResolver, withoutFragment } from './link-resolver.js';

/** The address that a page's `<link rel="canonical">` gives. It may well be wrong. */
export function declaredCanonical(page: ParsedPage): string | null {
  const href = page.root.tree
    .first('link', (node) => node.attribute('rel')?.trim().toLowerCase() === 'canonical')
    ?.attribute('href')
    ?.trim();
  const url = href ? createLinkResolver(page)(href) : null;
  return url && withoutFragment(url);
}
