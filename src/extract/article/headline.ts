// The headline is the heading that agrees best with the titles that the page declares.

import type { PageNode } from '../../markup/page-tree.js';
import { serialize } from '../../markup/serialize.js';
import { declarationsOf, tidy } from './declarations.js';
import { letters } from './lines.js';
import { MARK } from './marks.js';
import { closest, isUnread, type Outline, outlineOf } from './outline.js';
import { cutsOf, likenessTo } from './title-likeness.js';

export interface Headline {
  readonly text: string | null;
  /** The element that shows it. */
  readonly node: PageNode | undefined;
}

type SiteTest = (text: string) => boolean;

interface Heading {
  readonly node: PageNode;
  readonly text: string;
  readonly likeness: number;
  readonly score: number;
}

const LONGEST_HEADLINE = 300;
const LONGEST_SITE_NAME = 40;
const MAX_HEADINGS = 150;
const HOME_ADDRESS = /^(?:(?:https?:)?\/\/[^/?]+\/?|\/)(?:index\.\w+)?$/;
const BARE_DATE = /^\d+[-./]\d+[-./]\d+$/;
const CUT_SHORT = /(?:\.\.\.|…)$/;
const ALIKE = 0.4;
/** Added to a heading's likeness to the titles. */
const SCORES = { h1: 0.5, h2: 0.15, named: 0.05, inArticle: 0.1, link: -0.05, hidden: -0.2, foreign: -0.5, site: -1.5 };
const UNBEATABLE = 1.3;
const BESIDE_HEADLINE = MARK.furniture | MARK.hidden | MARK.date | MARK.summary;

const isTop = ({ name }: PageNode): boolean => name === 'h1';
const isLink = ({ name }: PageNode): boolean => name === 'a';
const articleOf = (node: PageNode): PageNode | undefined =>
  closest(node, ({ name }) => name === 'article' || name === 'main');

function shownText(outline: Outline, heading: PageNode): string {
  const text = serialize(heading, (node) => {
    if (node.kind === 'text') return node.value;
    if (node === heading) return ['', ''];
    const isAside = outline.is(node, BESIDE_HEADLINE) && outline.length(node) * 3 < outline.length(heading) * 2;
    if (isAside || isUnread(node)) return '';
    return node.name === 'br' || outline.is(node, MARK.block | MARK.title) ? [' ', ' '] : ['', ''];
  });
  return tidy(text) ?? '';
}

function addressOf(outline: Outline, node: PageNode): string | undefined {
  if (outline.linked(node) * 2 <= outline.length(node)) return undefined;
  const link = closest(node, isLink, 2) ?? outline.nodes.slice(node.index, node.end).find(isLink);
  return link?.attribute('href')?.trim();
}

const holdsMostProse = (outline: Outline, node: PageNode): boolean =>
  outline.prose(node) * 2 > outline.prose(outline.nodes[0] as PageNode);

/** The heading with which the page's main <article> or <main> begins. */
function openingHeading(outline: Outline, headings: readonly PageNode[]): PageNode | undefined {
  return headings.find((node) => {
    const article = isTop(node) || (node.name === 'h2' && outline.is(node, MARK.title)) ? articleOf(node) : undefined;
    const isFirst = !!article && outline.length({ index: article.index, end: node.index }) < LONGEST_SITE_NAME;
    return isFirst && holdsMostProse(outline, article);
  });
}

/** What a heading's tag and place say for or against it. */
function standing(outline: Outline, node: PageNode, isSiteName: boolean): number {
  const isIn = (marks: number, levels?: number): boolean =>
    !!closest(node, (outer) => outline.is(outer, marks) && !holdsMostProse(outline, outer), levels);
  const address = addressOf(outline, node);
  const signs = [
    isTop(node) && SCORES.h1,
    node.name === 'h2' && SCORES.h2,
    outline.is(node, MARK.title) && SCORES.named,
    articleOf(node) && SCORES.inArticle,
    address !== undefined && SCORES.link,
    isIn(MARK.hidden) && SCORES.hidden,
    isIn(MARK.foreign | MARK.footer | MARK.comments | MARK.consent) && SCORES.foreign,
    (isSiteName || HOME_ADDRESS.test(address ?? '') || isIn(MARK.logo, 2)) && SCORES.site,
  ];
  return signs.reduce<number>((sum, sign) => sum + (sign || 0), 0);
}

function bestHeading(outline: Outline, titles: readonly string[], isSite: SiteTest): Heading | undefined {
  const likenessOf = likenessTo(titles);
  const nodes = outline.marked.filter(
    (node) => outline.is(node, MARK.heading | MARK.title) && outline.length(node) < LONGEST_HEADLINE,
  );
  const headings = [...nodes.filter(isTop), ...nodes.filter((node) => !isTop(node))].slice(0, MAX_HEADINGS);
  const opening = openingHeading(outline, headings);
  const isBanner = (node: PageNode): boolean =>
    !!opening && node.index < opening.index && outline.length(node) < LONGEST_SITE_NAME && !articleOf(node);
  let best: Heading | undefined;
  for (const node of headings) {
    if (best && !isTop(node) && best.score > UNBEATABLE) break;
    const text = shownText(outline, node);
    const likeness = likenessOf(text);
    const isCandidate = likeness >= ALIKE || isTop(node) || node === opening || titles.length === 0;
    if (text === '' || !isCandidate || (BARE_DATE.test(text) && likeness < 1)) continue;
    const score = likeness + standing(outline, node, isSite(text) || isBanner(node));
    if (score > (best?.score ?? 0.1)) best = { node, text, likeness, score };
  }
  return best;
}

/** A heading may add a topic to the stated headline, or be cut short. */
function wordingOf({ text, likeness }: Heading, stated: readonly string[]): string {
  if (likeness === 1) return text;
  const plain = letters(text);
  const fits = CUT_SHORT.test(text)
    ? (one: string) => letters(one).startsWith(plain)
    : (one: string) => plain.includes(letters(one)) && one.length * 2 > text.length && !CUT_SHORT.test(one);
  return stated.find(fits) ?? text;
}

export function findHeadline(root: PageNode, isSite: SiteTest): Headline {
  const { linked, meta, items, title } = declarationsOf(root);
  const withoutSite = (texts: readonly (string | null | undefined)[]): string[] =>
    [...new Set(texts.map(tidy))]
      .filter((text): text is string => text !== null && !isSite(text))
      .map((text) => cutsOf(text).find(({ kept, dropped }) => kept && isSite(dropped))?.kept ?? text);
  const [item] = items('headline');
  const stated = withoutSite([
    linked.articleTexts('headline')[0],
    meta('og:title')[0],
    meta('twitter:title dc.title citation_title')[0],
    item?.attribute('content') ?? item?.text(),
    linked.articleTexts('name')[0],
  ]);
  const titles = [...new Set([...stated, ...withoutSite([title])])];
  const heading = bestHeading(outlineOf(root), titles, isSite);
  if (!heading) return { text: titles[0] ?? title, node: undefined };
  const { node, text, likeness } = heading;
  // A word or two that are like no title name a section, if the page states a headline.
  const [first = ''] = stated;
  const isSection = likeness < ALIKE && text.length * 2 < first.length && !(text.includes(' ') && articleOf(node));
  return isSection ? { text: first, node: undefined } : { text: wordingOf(heading, stated), node };
}
