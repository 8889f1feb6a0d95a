// Sites split an article into blocks, with advertisements between them, and manuals into sections.

import type { PageNode } from '../../markup/page-tree.js';
import type { Line } from './lines.js';
import { MARK } from './marks.js';
import { contains, type Outline } from './outline.js';
import { isSentence, LEAST_WORTH, type Totals, totalOf, worthOf } from './prose.js';
import type { Span } from './span-totals.js';

/** Levels with other prose, none of which continues the article. */
const MOST_MISSES = 3;

interface Evidence extends Totals {
  readonly outline: Outline;
  readonly headline: PageNode | undefined;
  /** The worth of the sentences that are marked up like the core's. */
  alike(span: Span): number;
  /** The worth of the sentences that are in <p> elements. */
  plain(span: Span): number;
  /** The length of the text in <pre> elements. */
  code(span: Span): number;
  /** The tag of the heading with which a node begins. */
  openingOf(node: PageNode): string | undefined;
}

/** One step of the climb from the core. */
interface Level {
  /** The element that holds what was found so far. */
  readonly inner: PageNode;
  readonly worth: number;
  /** Nothing was refused below, and the markup does not say that `inner` is the whole body. */
  readonly isOpen: boolean;
}

const kindOf = (node: PageNode | null): string =>
  `${node?.name}.${node?.attribute('class')?.replace(/\d+/g, '').trim() ?? ''}`;
const patternOf = ({ block }: Line): string => `${kindOf(block.parent)}>${kindOf(block)}`;

/** Paragraphs that follow one another are mostly marked up the same. */
const repeatsMarkup = ({ block }: Line, previous: PageNode | undefined): boolean =>
  block.parent === previous?.parent &&
  block.name === previous.name &&
  block.attribute('class') === previous.attribute('class');

/** The sentences that are marked up like one of the core's. */
function alikeSentences(core: PageNode, sentences: readonly Line[]): Line[] {
  let pattern = '';
  const patterns = sentences.map((line, at) => {
    if (!repeatsMarkup(line, sentences[at - 1]?.block)) pattern = patternOf(line);
    return pattern;
  });
  const ofCore = new Set(patterns.filter((_, at) => contains(core, (sentences[at] as Line).first)));
  return sentences.filter((_, at) => ofCore.has(patterns[at] as string));
}

function firstLineFrom(lines: readonly Line[], index: number): Line | undefined {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lines[middle] as Line).first.index < index) low = middle + 1;
    else high = middle;
  }
  return lines[low];
}

function continues(part: PageNode, { inner, worth, isOpen }: Level, evidence: Evidence): boolean {
  const { outline, headline, alike, plain, code, openingOf } = evidence;
  const [good, poor] = [evidence.good(part), evidence.poor(part)];
  if (good === 0 || (headline && part.end <= headline.index)) return false;
  const outer = inner.parent as PageNode;
  const isPastHeadline = !!headline && contains(inner, headline);

  const isChapter = inner.name === 'section' && part.name === 'section' && openingOf(inner) === 'h1';
  const opening = isChapter || (isOpen && !isPastHeadline) ? openingOf(inner) : undefined;
  const isSection =
    opening !== undefined && (openingOf(part) === opening || (part.index < inner.index && openingOf(part)));
  if (isSection && poor < good * 2) return true;
  if (poor > good) return false;

  const isMarkedUpAlike = alike(part) * 2 > good && (!isPastHeadline || good > worth / 5);
  const isInDeclaredBody = isOpen && outline.is(outer, MARK.body);
  const isParagraphs = plain(part) === good && poor * 10 < good && part.index > (headline?.end ?? 0);
  const isBlockOfArticle = outer.name === 'article' && part.name === inner.name && !outline.is(inner, MARK.body);
  const isExample = !isPastHeadline && code(part) > 0;
  if (isMarkedUpAlike || isInDeclaredBody || isExample || (isParagraphs && isBlockOfArticle)) return true;

  const isLarge = good > worth / 4 || ((part.name === 'p' || part.kind === 'text') && good > LEAST_WORTH);
  return isOpen && !isPastHeadline && poor * 3 <= good && isLarge;
}

/** Climbs from the core, and at each level takes in the siblings that continue it, with what lies between them. */
export function withContinuations(
  core: PageNode,
  lines: readonly Line[],
  known: Totals & Pick<Evidence, 'outline' | 'headline'>,
): Span {
  const { outline, headline, good, poor } = known;
  const sentences = lines.filter(isSentence);
  const evidence: Evidence = {
    outline,
    headline,
    good,
    poor,
    alike: totalOf(alikeSentences(core, sentences), worthOf),
    plain: totalOf(sentences, (line) => (line.block.name === 'p' ? worthOf(line) : 0)),
    code: totalOf(lines, ({ block, length }) => (block.name === 'pre' ? length : 0)),
    openingOf(node) {
      const line = firstLineFrom(lines, node.index);
      const isHeading = line && contains(node, line.first) && outline.is(line.block, MARK.heading);
      return isHeading && line.linked * 2 < line.length ? line.block.name : undefined;
    },
  };
  let span: Span = core;
  let misses = 0;
  for (let inner = core; inner.parent && misses < MOST_MISSES; inner = inner.parent) {
    if (inner.name === 'main' || (inner.name === 'article' && (!headline || contains(inner, headline)))) break;
    if (good(inner.parent) === good(inner)) continue;
    const level = { inner, worth: good(span), isOpen: misses === 0 && !outline.is(inner, MARK.body) };
    const before: Span = span;
    for (let part = inner.parent.firstChild; part; part = part.next) {
      if (part === inner || !continues(part, level, evidence)) continue;
      span = { index: Math.min(span.index, part.index), end: Math.max(span.end, part.end) };
    }
    if (span === before) misses++;
  }
  return span;
}
