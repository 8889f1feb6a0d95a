// Measures a page for `judgePage`, and says where each of its links stands.
import type { PageNode } from '../../markup/page-tree.js';
import type { LinkPlace } from '../../model/page-types.js';
import { letters } from '../article/lines.js';
import { closest, contains } from '../article/outline.js';
import { createLinkResolver, withoutFragment } from '../links/link-resolver.js';
import type { ParsedPage } from '../parse-page.js';
import { hasDatedPath } from './address-hints.js';
import { type Claims, claimsOf } from './claims.js';
import { type Entry, entriesOf } from './entries.js';
import { hasDate, isLinkLine, type Line, linesOf, opensWithDate, type PageLink } from './page-lines.js';
import { zonesOf } from './page-zones.js';
import { pagerPlaces } from './pager.js';

export interface PageTraits extends Pick<Claims, 'type' | 'hasPublicationDate' | 'isManual'> {
  readonly url: string;
  /** Characters of its own text, and of the entries and lists of links around that. */
  readonly ownText: number;
  readonly listText: number;
  readonly entries: number;
  readonly datedEntries: number;
  readonly hasHeadline: boolean;
  /** Its own text has a whole sentence, however short. */
  readonly hasSentence: boolean;
  /** One `<article>` holds its headline and text, and none of its entries. */
  readonly isInArticle: boolean;
  /** A date outside its entries, which is not that of its last change. */
  readonly showsDate: boolean;
  /** The site's menu links to it by its headline. */
  readonly isInMenu: boolean;
  readonly isInSeries: boolean;
}

export interface Survey {
  readonly traits: PageTraits;
  readonly feeds: readonly string[];
  /** By URL, with the most telling places first. Only a listing has a pager. */
  linkPlaces(isListing: boolean): Map<string, LinkPlace>;
}

const PLACES: readonly LinkPlace[] = ['dated-entry', 'entry', 'next', 'pager', 'list', 'text', 'menu', 'aside'];
const LAST_CHANGE = /updated?|modified|revised|edited|reviewed|effective|aktualisiert|geändert|stand:|mis à jour|©/i;
const PUBLICATION = /publi|posted|veröffentlicht/i;
/** A date counts within this many lines of the headline, or of the end of the content. */
const NEAR = { above: 4, below: 8, end: 12 };
const LONGEST_MENU_LABEL = 30;
/** A shorter link that opens the title may be the site's name. */
const SHORTEST_LINKED_HEADLINE = 30;
const SHORTEST_SENTENCE = 80;
/** Not the dots of "Loading...". */
const SENTENCE_END = /[^.][.!?。！？]["'”’)]*$/;

const siteOf = (url: string): string => /^\w+:\/\/(?:www\.)?([^/]*)/.exec(url)?.[1] ?? '';
const bare = (url: string): string => url.replace(/^\w+:\/\/(?:www\.)?|\/(?:index\.\w+)?$/g, '');
/** A Chinese or Japanese character says as much as several letters. */
const weightOf = ({ text }: Line): number => text.trim().length + 2 * (text.match(/[\u3040-\u9fff]/g)?.length ?? 0);
const sum = (lines: readonly Line[]): number => lines.reduce((total, line) => total + weightOf(line), 0);

function linksOf(page: ParsedPage): { others: Map<number, PageLink>; toItself: PageNode[] } {
  const resolve = createLinkResolver(page);
  const [others, toItself] = [new Map<number, PageLink>(), [] as PageNode[]];
  const [site, own] = [siteOf(page.url), bare(page.url)];
  for (const node of page.root.tree.nodes) {
    const href = node.name === 'a' || node.name === 'area' ? node.attribute('href') : undefined;
    const written = href === undefined ? null : resolve(href);
    if (written === null) continue;
    const url = withoutFragment(written);
    if (bare(url) !== own) others.set(node.index, { node, url, isInternal: siteOf(url).endsWith(site) });
    else if (url === written && href !== '') toItself.push(node);
  }
  return { others, toItself };
}

/** The heading that the page's title repeats, or else the content's first `<h1>`. */
function headlineOf(lines: readonly Line[], titles: readonly string[]): Line | undefined {
  const wanted = titles.map(letters);
  const headings = lines.filter((line) => line.heading && line.heading.name <= 'h3');
  const isTitle = ({ text }: Line): boolean =>
    letters(text) !== '' && wanted.some((title) => title.includes(letters(text)));
  const opensTitle = ({ text }: Line): boolean => wanted.some((title) => title.startsWith(letters(text)));
  const isOwn = (line: Line): boolean =>
    line.linked * 2 < line.text.length || (line.text.length >= SHORTEST_LINKED_HEADLINE && opensTitle(line));
  const unlinked = headings.filter(isOwn);
  const inContent = unlinked.filter(({ zone }) => zone === 'content');
  return (
    inContent.find((line) => isTitle(line) && opensTitle(line)) ??
    unlinked.find((line) => isTitle(line) && opensTitle(line)) ??
    inContent.find(isTitle) ??
    inContent.find(({ heading }) => heading?.name === 'h1')
  );
}

function showsDate(lines: readonly Line[], own: readonly Line[], listed: ReadonlySet<Line>, headline?: Line): boolean {
  const at = headline ? lines.indexOf(headline) : -1;
  const around = at < 0 ? own.slice(0, NEAR.below) : lines.slice(Math.max(0, at - NEAR.above), at + NEAR.below + 1);
  const content = lines.filter((line) => line.zone === 'content' && !listed.has(line));
  const isDateline = (line: Line): boolean =>
    hasDate(line) &&
    (PUBLICATION.test(line.text) || !LAST_CHANGE.test(line.text)) &&
    (line.hasTime || line.text.length < SHORTEST_SENTENCE || !/\.\s*$/.test(line.text));
  return (
    around.some(
      (line) => !listed.has(line) && (line.zone === 'content' || line.zone === headline?.zone) && isDateline(line),
    ) ||
    own.slice(0, NEAR.above).some(opensWithDate) ||
    content.slice(-NEAR.end).some(isDateline) ||
    content.some((line) => line.hasTime && isDateline(line))
  );
}

function isInArticle(root: PageNode, own: readonly Line[], entries: readonly Entry[], headline?: Line): boolean {
  const nodeOf = ({ index }: Line): PageNode => root.tree.nodes[index] as PageNode;
  const first = headline ?? own[0];
  const article = first && closest(nodeOf(first), ({ name }) => name === 'article');
  if (!article || entries.some(({ link }) => contains(article, link.node))) return false;
  const inside = sum(own.filter((line) => contains(article, nodeOf(line))));
  return inside * 2 > sum(own);
}

const isDated = ({ lines }: Entry): boolean => lines.some(hasDate);

export function surveyPage(page: ParsedPage): Survey {
  const { root, url } = page;
  const { titles, feeds, next, ...declared } = claimsOf(root);
  const zones = zonesOf(root);
  const { others, toItself } = linksOf(page);
  const lines = linesOf(root, zones, others);
  const headline = headlineOf(lines, titles);
  const content = lines.filter(({ zone }) => zone === 'content');
  const claimsArticle = declared.type === 'article' || declared.hasPublicationDate || hasDatedPath(url);
  const entries = entriesOf(root, content, headline, claimsArticle);
  const listed = new Set(entries.flatMap((entry) => entry.lines));
  const rest = content.filter((line) => !listed.has(line));
  const own = rest.filter(
    (line) => !isLinkLine(line) && !line.heading && !(hasDate(line) && line.text.length < SHORTEST_SENTENCE),
  );
  const isMenuLabel = (node: PageNode): boolean => {
    const label = letters(node.text());
    return (
      label !== '' && label.length <= LONGEST_MENU_LABEL && letters(headline?.text ?? titles[0] ?? '').startsWith(label)
    );
  };
  const resolve = createLinkResolver(page);
  return {
    feeds: feeds.flatMap((href) => resolve(href) ?? []),
    traits: {
      ...declared,
      url,
      ownText: sum(own),
      listText:
        sum([...listed]) + sum(rest.filter((line) => isLinkLine(line) && line.links.some((one) => one.isInternal))),
      entries: entries.length,
      datedEntries: entries.filter(isDated).length,
      hasHeadline: headline !== undefined,
      hasSentence: own.some(({ text }) => SENTENCE_END.test(text.trimEnd().slice(-4))),
      isInArticle: isInArticle(root, own, entries, headline),
      showsDate: showsDate(lines, own, listed, headline),
      isInSeries: [...others.values()].some(
        ({ node, isInternal }) => isInternal && /^(?:next|prev)$/i.test(node.attribute('rel') ?? ''),
      ),
      isInMenu: toItself.some((node) => zones[node.index] === 'menu' && isMenuLabel(node)),
    },
    linkPlaces(isListing) {
      const found: [string, LinkPlace][] = entries.map((one) => [one.link.url, isDated(one) ? 'dated-entry' : 'entry']);
      const pager =
        isListing && !declared.isManual ? pagerPlaces(url, [...others.values()], next && resolve(next)) : [];
      for (const line of rest)
        for (const link of line.links) found.push([link.url, isLinkLine(line) ? 'list' : 'text']);
      // The other links of an entry lead to its category, its author and the like.
      for (const { node, url: target } of others.values())
        found.push([target, zones[node.index] === 'menu' ? 'menu' : 'aside']);
      const paged = new Set(pager.map(([target]) => target));
      const ranked = [...pager, ...found.filter(([target]) => !paged.has(target))];
      const places = new Map<string, LinkPlace>();
      for (const wanted of PLACES) {
        for (const [target] of ranked.filter((one) => one[1] === wanted))
          if (!places.has(target)) places.set(target, wanted);
      }
      return places;
    },
  };
}
