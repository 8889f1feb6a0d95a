import type { PageNode } from '../../markup/page-tree.js';
import { declarationsOf, hasToken } from './declarations.js';
import { letters } from './lines.js';

const LONGEST_NAME = 45;

/** A test of whether a text is the name of the page's site, by what the page declares and by its address. */
export function siteNameTest(root: PageNode, url: string): (text: string) => boolean {
  const { meta, linked, canonical, related } = declarationsOf(root);
  const hosts = [...new Set([url, canonical, ...meta('og:url')])].flatMap((address) => {
    const host = URL.parse(address ?? '')?.hostname.replace(/^www\./, '');
    return host ? [host, host.replace(/(?:\.com?|\.org)?\.\w+$/, '')] : [];
  });
  const home = related.find((node) => node.name === 'a' && hasToken(node, 'rel', 'home') && node.text().trim());
  const declared = [...meta('og:site_name'), ...meta('application-name'), ...linked.siteNames(), home?.text() ?? ''];
  const written = new Set([...hosts, ...declared, ...declared.map((name) => name.split(/ [-|–] /)[0] ?? '')]);
  const names = new Set([...written].map(letters));
  names.delete('');
  // Some templates put the headline where the site's name belongs.
  for (const title of meta('og:title')) if (title.length > LONGEST_NAME) names.delete(letters(title));
  return (text) => {
    const bare = text.replace(/^www\.|\.[a-z]{2,3}$| \(.*\)$/g, '');
    return names.has(letters(text)) || (bare !== text && names.has(letters(bare)));
  };
}
