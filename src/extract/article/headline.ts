// The headline is the heading that agrees best with the titles that the page declares.

import type { PageNode } from '../../markup/page-tree.js';
import { serialize } from '../../markup/serialize.js';
import { declarationsOf, tidy } from './declarations.js';
import { letters } from './lines.js';
import { MARK } from './marks.js';
import { closest, type Outline, outlineOf } from './outline.js';

export interface Headline {
  readonly text: string | null;
  /** The element that shows it, or something like it. */
  readonly node: PageNode | undefined;
}

type SiteTest = (text: string) => boolean;

interface Heading {
  readonly node: PageNode;
  readonly text: string;
  /** From 0 to 1: how like a declared title it is. */
  readonly likeness: number;
  readonly score: number;
}

const SEPARATOR = / (?:[|\-–—·•»«/:]|::|--) |[|｜]|: /g;
const LONGEST_HEADLINE = 300;
const MAX_HEADINGS = 150;
const MAX_CUTS = 8;
const HOME_ADDRESS = /^(?:(?:https?:)?\/\/[^/?]+\/?|\/)(?:index\.\w+)?$/;
const BARE_DATE = /^\d+[-./]\d+[-./]\d+$/;
const ALIKE = 0.4;

/** Pairs of neighbouring letters, which compare texts in any script. */
function pairsOf(plain: string): Set<number> {
  const pairs = new Set<number>();
  for (let at = 2; at < plain.length; at++)
    pairs.add(
      ((plain.charCodeAt(at - 2) << 20) ^ (plain.charCodeAt(at - 1) << 10) ^ plain.charCodeAt(at)) & 0x3fffffff,
    );
  return pairs;
}

function cutsOf(title: string): { kept: string; dropped: string }[] {
  return [...title.matchAll(SEPARATOR)].slice(0, MAX_CUTS).flatMap(({ index, 0: separator }) => {
    const [before, after] = [title.slice(0, index).trim(), title.slice(index + separator.length).trim()];
    return [
      { kept: before, dropped: after },
      { kept: after, dropped: before },
    ];
  });
}

function withoutSiteName(title: string, isSite: SiteTest): string {
  return cutsOf(title).find(({ kept, dropped }) => kept && isSite(dropped))?.kept ?? title;
}

/** How like the nearest of the titles a text is. A part of a title counts for more the larger it is. */
function likenessTo(titles: readonly string[]): (text: string) => number {
  const known = titles.map((title) => ({
    plain: letters(title),
    pairs: pairsOf(letters(title)),
    parts: new Set([...cutsOf(title).map(({ kept }) => kept), ...title.split(SEPARATOR)].map(letters)),
  }));
  return (text) => {
    const own = letters(text);
    const ownPairs = pairsOf(own);
    let best = 0;
    for (const { plain, pairs, parts } of known) {
      if (plain === own) return 1;
      let shared = 0;
      for (const pair of ownPairs) if (pairs.has(pair)) shared++;
      const overlap = (1.8 * shared) / (pairs.size + ownPairs.size || 1);
      best = Math.max(best, parts.has(own) ? 0.55 + (0.4 * own.length) / plain.length : overlap);
    }
    return best;
  };
}

function shownText(outline: Outline, heading: PageNode): string {
  const text = serialize(heading, (node) => {
    if (node.kind === 'text') return node.value;
    if (node === heading) return ['', ''];
    const isAside =
      outline.is(node, MARK.furniture | MARK.hidden | MARK.date | MARK.summary) &&
      outline.length(node) * 3 < outline.length(heading) * 2;
    if (isAside || node.kind === 'comment' || outline.is(node, MARK.textless)) return '';
    if (node.name === 'a' && /^\s*[¶#§🔗]\s*$/u.test(node.text())) return '';
    return node.name === 'br' || outline.is(node, MARK.block | MARK.title) ? [' ', ' '] : ['', ''];
  });
  return tidy(text) ?? '';
}

function linkOf(outline: Outline, node: PageNode): string | undefined {
  const isLink = ({ name }: PageNode): boolean => name === 'a';
  const link = closest(node, isLink, 2) ?? outline.nodes.slice(node.index, node.end).find(isLink);
  return outline.linked(node) * 2 > outline.length(node) ? link?.attribute('href')?.trim() : undefined;
}

/** What a heading's tag and place say for or against it. */
function standing(outline: Outline, node: PageNode, text: string, isSite: SiteTest): number {
  const isAround = (outer: PageNode): boolean => outline.prose(outer) * 2 > outline.prose(outline.nodes[0] as PageNode);
  const isIn = (marks: number, levels?: number): boolean =>
    !!closest(node, (outer) => outline.is(outer, marks) && !isAround(outer), levels);
  const link = linkOf(outline, node);
  let score = node.name === 'h1' ? 0.5 : node.name === 'h2' ? 0.15 : outline.is(node, MARK.heading) ? 0.05 : 0;
  if (outline.is(node, MARK.title)) score += 0.05;
  if (closest(node, ({ name }) => name === 'article' || name === 'main')) score += 0.1;
  if (link !== undefined) score -= HOME_ADDRESS.test(link) ? 1 : 0.05;
  if (isSite(text) || isIn(MARK.logo, 2)) score -= 1;
  if (isIn(MARK.foreign | MARK.footer | MARK.comments | MARK.consent)) score -= 0.5;
  if (isIn(MARK.hidden)) score -= 0.2;
  return score;
}

function bestHeading(outline: Outline, titles: readonly string[], isSite: SiteTest): Heading | undefined {
  const likenessOf = likenessTo(titles);
  const nodes = outline.elements.filter(
    (node) =>
      outline.is(node, MARK.heading | MARK.title) &&
      outline.length(node) > 0 &&
      outline.length(node) < LONGEST_HEADLINE,
  );
  const isTop = ({ name }: PageNode): boolean => name === 'h1';
  let best: Heading | undefined;
  for (const node of [...nodes.filter(isTop), ...nodes.filter((one) => !isTop(one))].slice(0, MAX_HEADINGS)) {
    // No lesser heading can beat a top one that is much like a title.
    if (best && !isTop(node) && best.score > 1.3) break;
    const text = shownText(outline, node);
    const likeness = likenessOf(text);
    if (BARE_DATE.test(text) && likeness < 1) continue;
    if (text === '' || (likeness < ALIKE && !isTop(node) && titles.length > 0)) continue;
    const score = likeness + standing(outline, node, text, isSite);
    if (score > (best?.score ?? 0.1)) best = { node, text, likeness, score };
  }
  return best;
}

export function findHeadline(root: PageNode, isSite: SiteTest): Headline {
  const { linked, meta, items, title } = declarationsOf(root);
  const own = (texts: readonly (string | null | undefined)[]): string[] =>
    texts.flatMap((text) => tidy(text) ?? []).flatMap((text) => (isSite(text) ? [] : withoutSiteName(text, isSite)));
  const stated = own([
    linked.articleTexts('headline')[0],
    meta('og:title')[0],
    meta('twitter:title dc.title citation_title')[0],
    ...items('headline')
      .slice(0, 1)
      .map((node) => node.attribute('content') ?? node.text()),
    linked.articleTexts('name')[0],
  ]);
  const titles = [...new Set([...stated, ...own([title])])];
  const heading = bestHeading(outlineOf(root), titles, isSite);
  if (!heading) return { text: titles[0] ?? title, node: undefined };
  const { node, text, likeness } = heading;
  // A few words that are like no title name a section, if the page states a headline.
  const isSection =
    likeness < ALIKE &&
    text.length * 2 < (stated[0]?.length ?? 0) &&
    !(text.includes(' ') && closest(node, ({ name }) => name === 'article' || name === 'main'));
  if (isSection) return { text: stated[0] ?? text, node: undefined };
  // A heading may add a topic line to the stated headline.
  const inner =
    likeness < 1
      ? stated.find((one) => letters(text).includes(letters(one)) && one.length * 2 > text.length)
      : undefined;
  const whole = /(?:\.\.\.|…)$/.test(text)
    ? titles.find((one) => one.length > text.length && letters(one).startsWith(letters(text)))
    : undefined;
  return { text: whole ?? inner ?? text, node };
}
