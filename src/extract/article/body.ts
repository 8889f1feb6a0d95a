// Finds the lines of the article: the element that is densest in prose, and the parts beside it that continue it.

import type { PageNode } from '../../markup/page-tree.js';
import { tagSet } from '../../markup/tag-rules.js';
import { withContinuations } from './continuation.js';
import type { Line } from './lines.js';
import { MARK } from './marks.js';
import { closest, contains, type Outline } from './outline.js';
import { LEAST_WORTH, type Totals, totalOf, worthOf } from './prose.js';

/** These give their parent all their worth. Any other element with several parts gives it DECAY. */
const TEXT_TAGS = tagSet('p pre ul ol li dl dt dd blockquote h1 h2 h3 h4 h5 h6 table tbody tr');
const DECAY = 0.5;
const WEIGHTS = { declaredBody: 1.5, beforeHeadline: 0.3 };
/** With this much prose between the headline and an element, the element counts half. */
const HALVING_DISTANCE = 1500;
/** On a page with less prose, any sidebar could outweigh the article. */
const SHORT_PAGE = 1000;

function weightOf(node: PageNode, outline: Outline, { good, poor }: Totals, headline?: PageNode): number {
  const weight =
    (good(node) / (good(node) + poor(node) / 2)) * (outline.is(node, MARK.body) ? WEIGHTS.declaredBody : 1);
  if (!headline || contains(node, headline)) return weight;
  if (node.index < headline.index) return weight * WEIGHTS.beforeHeadline;
  return weight / (1 + good({ index: headline.index, end: node.index }) / HALVING_DISTANCE);
}

/** The element with most prose close beneath it. */
function findCore(outline: Outline, lines: readonly Line[], totals: Totals, headline?: PageNode): PageNode | undefined {
  const scores = new Float64Array(outline.nodes.length);
  const parts = new Uint32Array(outline.nodes.length);
  const add = ({ index }: PageNode, score: number): void => {
    scores[index] = (scores[index] as number) + score;
    parts[index] = (parts[index] as number) + 1;
  };
  for (const line of lines) add(line.block, worthOf(line));
  let core: PageNode | undefined;
  let best = 0;
  for (let at = outline.elements.length - 1; at >= 0; at--) {
    const node = outline.elements[at] as PageNode;
    const score = scores[node.index] as number;
    if (score === 0) continue;
    const isText = TEXT_TAGS.has(node.name);
    if (node.parent) add(node.parent, isText || parts[node.index] === 1 ? score : score * DECAY);
    const weighted = isText && node.name !== 'li' ? 0 : score * weightOf(node, outline, totals, headline);
    if (weighted > best) {
      core = node;
      best = weighted;
    }
  }
  return core;
}

/** The <article> or <main> around the headline, or else the whole page. */
function declaredPart(outline: Outline, root: PageNode, headline?: PageNode): PageNode {
  const isPart = (node: PageNode): boolean =>
    (node.name === 'article' || node.name === 'main' || node.attribute('role') === 'main') &&
    outline.length(node) > (headline ? outline.length(headline) : 0);
  return (headline ? closest(headline, isPart) : outline.elements.find(isPart)) ?? root;
}

/** Of the lines that are not furniture, those of the article's body. */
export function bodyLines(outline: Outline, root: PageNode, lines: readonly Line[], headline?: PageNode): Line[] {
  const good = totalOf(lines, worthOf);
  const totals = { good, poor: totalOf(lines, (line) => line.linked) };
  const core = findCore(outline, lines, totals, headline);
  const part = declaredPart(outline, root, headline);
  const isOutweighed = !!core && !!headline && !contains(part, core) && good(root) < SHORT_PAGE;
  const span =
    core && good(core) >= LEAST_WORTH && !isOutweighed
      ? withContinuations(core, lines, { ...totals, outline, headline })
      : part;
  return lines.filter(({ first }) => contains(span, first));
}
