import type { Definition } from '../../model/definition.js';
import { canonicalUrl } from '../canonical-url.js';

/** Names that never choose a page. Those that do on some sites, such as `ref`, `source` and `ocid`, are left out. */
const NOISE = new RegExp(
  `^(?:${String.raw`utm_\w+ mtm_\w+ hsa_\w+ guce_\w+ (?:pk|piwik)_(?:campaign|kwd|keyword|source|medium|content|cid)
  at_(?:medium|campaign\w*|custom\d|link_\w+|format|ptr_name|bbc_team) ns_(?:mchannel|source|campaign|linkname|fee)
  (?:fb|g|d|y|ys|tw|tt)clid msclkid gclsrc [gw]braid gad_(?:source|campaignid) srsltid li_fat_id igsh(?:id)?
  mibextid mc_[ce]id _hs(?:enc|mi) __hs(?:tc|sc|fp) hsctatracking mkt_tok _g[al] vero_(?:id|conv) oly_(?:anon|enc)_id
  xtor wt_z?mc wt\.mc_id s_kwcid _openstat ref_src __twitter_impression guccounter fb_action_(?:ids|types)
  jsessionid phpsessid aspsessionid[a-z]* asp\.net_sessionid cftoken oscsid zenid`.replace(/\s+/g, '|')})(?:=|$)`,
  'i',
);
/** These also name a story, or a session of a parliament, so the value must look drawn at random. */
const LIKELY_SESSION = /^(?:sid|sess(?:ion)?(?:[_-]?id)?)=(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16,}$/i;
const SESSION_IN_PATH = /^(?:sid|sess(?:ion)?[_-]?id)=/i;
const ASP_NET_SESSION = /\/\((?:[AFSX]\([\w-]+\))*S\([a-z\d]{24}\)(?:[AF]\([\w-]+\))*\)(?=\/)/;
/** A last segment such as `view` or `story.php` says nothing of which page it is. */
const NAMES_NO_PAGE = /\/[a-z_]+(?:\.\w+)?$/i;

function cleanPath(path: string): string {
  return path
    .replace(ASP_NET_SESSION, '')
    .replace(/[;&]([^/;&=]+=[^/;&]*)/g, (whole, pair) => (NOISE.test(pair) || SESSION_IN_PATH.test(pair) ? '' : whole));
}

/** Each part keeps the sign before it. Sloppy links join parameters with `;`, `&amp;` or a second `?`. */
function cleanQuery(query: string, path: string): string {
  const parts = query.match(/(?:&amp;|[?&;])[^?&;]*/g) ?? [];
  const pairOf = (part: string): string => part.replace(/^(?:&amp;|.)/, '');
  const isColdFusion = /[?&;]cftoken=/i.test(query);
  const useful = parts.filter((part) => !NOISE.test(pairOf(part)) && !(isColdFusion && /^cfid=/i.test(pairOf(part))));
  const others = useful.filter((part) => !LIKELY_SESSION.test(pairOf(part)));
  const kept = others.length === 0 && NAMES_NO_PAGE.test(path) ? useful : others;
  if (kept.length === parts.length) return query;
  const [first, ...rest] = kept.filter((part) => pairOf(part) !== '');
  return first === undefined ? '' : `?${pairOf(first)}${rest.join('')}`;
}

/** An absolute URL without its tracking parameters and session ids, and otherwise spelled as it was. */
export function cleanUrl(url: string): string {
  if (!/[?;&(]/.test(url)) return url;
  const [, origin, path = '', query = '', fragment] = /^(\w+:\/\/[^/?#]*)([^?#]*)([^#]*)(.*)$/s.exec(url) ?? [];
  if (origin === undefined) return url;
  const cleanedPath = cleanPath(path);
  return origin + cleanedPath + cleanQuery(query, cleanedPath) + fragment;
}

export function cleanIdentity(url: string): string {
  return canonicalUrl(cleanUrl(url));
}

export function cleansUrls({ settings }: Pick<Definition, 'settings'>): boolean {
  return settings?.CLEAN_URLS !== false;
}

export function urlCleanerOf(definition: Pick<Definition, 'settings'>): (url: string) => string {
  return cleansUrls(definition) ? cleanUrl : (url) => url;
}
