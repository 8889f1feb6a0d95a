// Divides a page into its content, its menus, and what stands beside the content.
import type { PageNode } from '../../markup/page-tree.js';
import { isTextless } from '../article/marks.js';
import { isUnread } from '../article/outline.js';

export type Zone = 'content' | 'menu' | 'aside' | 'unread';

const MENU_ROLE = /^(?:navigation|banner|contentinfo|menu|menubar)$/;
const ASIDE_ROLE = /^(?:complementary|search|dialog|alertdialog)$/;
const MENU_NAME = /(?:^|[\s_-])(?:menu|nav|navbar|navheader|navfooter|navigation|masthead|topbar)(?:[\s_-]|$)/;
const FRAME_NAME = /(?:^|\s)(?:(?:site|global|main)[_-]?)?(?:header|footer)(?:\s|$)/;
const ASIDE_NAME =
  /(?:^|[\s_-])(?:sidebar|widget-area|related|relatedposts|recommended|popular|trending|breadcrumbs?|comments|commentlist|comment-list|respond|cookies?|consent|share|sharing|newsletter|modal)(?:[\s_-]|$)/;
/** Such a class describes the content, and does not name a part of the page. */
const DESCRIPTIVE_CLASS = /(?:^|\s)(?:tag|category|has|with|no|is)[-_]\S*/g;
const SHORTEST_SENTENCE = 40;
/** An element with more of the page's sentences than this is a wrapper, whatever its name. */
const LARGEST_SHARE = 0.5;

export const namesOf = (node: PageNode): string =>
  node.attributes.length === 0 ? '' : `${node.attribute('class') ?? ''} ${node.attribute('id') ?? ''}`.toLowerCase();

const isMain = (node: PageNode): boolean => node.name === 'main' || node.attribute('role') === 'main';

/** For each node, the sum of `weigh` over the nodes before it. */
function runningTotals(nodes: readonly PageNode[], weigh: (node: PageNode) => number): (node: PageNode) => number {
  const totals = new Uint32Array(nodes.length + 1);
  for (let at = 0; at < nodes.length; at++) totals[at + 1] = (totals[at] as number) + weigh(nodes[at] as PageNode);
  return ({ index, end }) => (totals[end] ?? 0) - (totals[index] ?? 0);
}

function sentenceLength({ kind, value, parent }: PageNode): number {
  if (
    kind !== 'text' ||
    value.length < SHORTEST_SENTENCE ||
    (parent && parent.name !== 'noscript' && isTextless(parent))
  )
    return 0;
  const { length } = value.trim();
  return length < SHORTEST_SENTENCE || parent?.name === 'a' ? 0 : length;
}

function declaredZone(node: PageNode, isInContent: boolean): Zone | null {
  const { name } = node;
  const role = node.attribute('role') ?? '';
  const names = namesOf(node).replace(DESCRIPTIVE_CLASS, '');
  if (name === 'aside' || name === 'dialog' || ASIDE_ROLE.test(role) || ASIDE_NAME.test(names)) return 'aside';
  if (name === 'nav' || MENU_ROLE.test(role) || MENU_NAME.test(names)) return 'menu';
  if (name === 'form') return 'aside';
  return !isInContent && (name === 'header' || name === 'footer' || FRAME_NAME.test(names)) ? 'menu' : null;
}

/** The zone of each node, by its index. */
export function zonesOf(root: PageNode): Zone[] {
  const { nodes } = root.tree;
  const sentences = runningTotals(nodes, sentenceLength);
  const mains = runningTotals(nodes, (node) => Number(isMain(node)));
  const headlines = runningTotals(nodes, ({ name }) => Number(name === 'h1'));
  const isWrapper = (node: PageNode): boolean => {
    if (/^(?:html|head|body)$/.test(node.name) || mains(node) > 0) return true;
    if (node.name === 'nav' || node.name === 'footer') return false;
    const isLarge = sentences(node) > sentences(root) * LARGEST_SHARE;
    // A short post may have long comments, and a bare listing a wordy sidebar.
    return isLarge && (headlines(node) > 0 || (mains(root) === 0 && !/comment/.test(namesOf(node))));
  };
  const main = nodes.find((node) => mains(node) > 0 && isMain(node) && node.text().trim() !== '');
  const hasContent = main !== undefined && (headlines(main) > 0 || sentences(main) * 5 >= sentences(root));
  const zones = new Array<Zone>(nodes.length).fill(hasContent ? 'aside' : 'content');
  if (hasContent) zones.fill('content', main.index, main.end);
  let contentEnd = 0;
  let zoneEnd = 0;
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as PageNode;
    if (node.kind !== 'element') continue;
    if (isUnread(node)) {
      zones.fill('unread', index, node.end);
      index = node.end - 1;
    } else if (index >= zoneEnd) {
      if (node.name === 'article' || node.name === 'section' || isMain(node))
        contentEnd = Math.max(contentEnd, node.end);
      const zone = declaredZone(node, index < contentEnd);
      if (zone === null || isWrapper(node)) continue;
      zones.fill(zone, index, node.end);
      zoneEnd = node.end;
    }
  }
  return zones;
}
