import { interned } from '../../markup/names.js';
import type { PageNode, Query } from '../../markup/page-tree.js';
import { outermost } from '../../markup/selectors/axes.js';
import { compileCss } from '../../markup/selectors/css.js';
import { compileXpath } from '../../markup/selectors/xpath.js';
import type { Rule } from '../../model/definition.js';
import { compilePattern } from '../../text/pattern.js';
import type { Link, Visit } from '../page-reader.js';
import { type LinkResolver, withoutFragment } from './link-resolver.js';

export interface LinkRule {
  readonly visit: Visit;
  readonly tags: readonly string[];
  /** Where on a page to look. None means everywhere. */
  readonly regions: readonly Query[];
  matches(url: string): boolean;
  denies(url: string): boolean;
  readonly onlyDenies: boolean;
  /** It has patterns to allow. */
  readonly isChoosy: boolean;
}

// Scrapy's list: archives, images, audio, video, office files and programs.
const IGNORED_EXTENSIONS =
  `7z 7zip bz2 rar tar tar.gz xz zip mng pct bmp gif jpg jpeg png pst psp tif tiff ai drw dxf eps ps svg cdr ico webp
  mp3 wma ogg wav ra aac mid au aiff 3gp asf asx avi mov mp4 mpg qt rm swf wmv m4a m4v flv webm xls xlsm xlsx xltm
  xltx potm potx ppt pptm pptx pps doc docb docm docx dotm dotx odt ods odg odp css pdf exe bin rss dmg iso apk jar
  hta cpl msi msp`.split(/\s+/);
export const FILE_URL: RegExp = new RegExp(
  `^[^?#]*\\.(?:${IGNORED_EXTENSIONS.join('|').replace('.', '\\.')})(?:;[^/?#]{0,200})?(?:[?#]|$)`,
  'i',
);

/** A link's fragment makes no other page of it, so only a pattern that has a `#` gets to see it. */
export function compileUrlPattern(source: string): Pick<RegExp, 'test'> {
  const pattern = compilePattern(source);
  return source.includes('#') ? pattern : { test: (url) => pattern.test(withoutFragment(url)) };
}

function compileRule(rule: Rule): LinkRule {
  const allow = (rule.allow ?? []).map(compileUrlPattern);
  const deny = (rule.deny ?? []).map(compileUrlPattern);
  const denies = (url: string): boolean => deny.some((pattern) => pattern.test(url));
  return {
    denies,
    isChoosy: allow.length > 0,
    onlyDenies: allow.length === 0 && deny.length > 0,
    visit: { callback: rule.callback ?? null, follow: rule.follow ?? true },
    tags: rule.tags?.length ? rule.tags.map((tag) => interned(tag.toLowerCase())) : ['a', 'area'],
    regions: [...(rule.restrict_xpaths ?? []).map(compileXpath), ...(rule.restrict_css ?? []).map(compileCss)],
    matches: (url) => (allow.length === 0 || allow.some((pattern) => pattern.test(url))) && !denies(url),
  };
}

/** In the order in which they apply. */
export function compileRules(rules: readonly Rule[]): LinkRule[] {
  return rules.toSorted((left, right) => (right.priority ?? 0) - (left.priority ?? 0)).map(compileRule);
}

function regionsOf(rule: LinkRule, root: PageNode): PageNode[] {
  if (rule.regions.length === 0) return [root];
  return rule.regions.flatMap((query) => outermost(query(root).filter((match) => typeof match !== 'string')));
}

/** Adds to `links`, which is keyed by URL, what the rules take. The first rule to take a link owns it. */
export function takeLinks(
  rules: readonly LinkRule[],
  root: PageNode,
  resolve: LinkResolver,
  links: Map<string, Link>,
  unwanted: RegExp = FILE_URL,
): void {
  const { nodes } = root.tree;
  // Each link is resolved once, however many rules look at it. Null is a link that no later rule can take.
  const urls = new Array<string | null | undefined>(nodes.length);
  for (const rule of rules) {
    for (const region of regionsOf(rule, root)) {
      for (let index = region.index; index < region.end; index++) {
        const node = nodes[index] as PageNode;
        if (node.attributes.length === 0 || urls[index] === null || !rule.tags.includes(node.name)) continue;
        const href = node.attribute('href');
        const url = urls[index] ?? (href === undefined ? null : resolve(href));
        const isTaken = url !== null && rule.matches(url);
        urls[index] = isTaken ? null : url;
        if (!isTaken || unwanted.test(url)) continue;
        const address = withoutFragment(url);
        if (!links.has(address)) links.set(address, { url: address, visit: rule.visit });
      }
    }
  }
}
