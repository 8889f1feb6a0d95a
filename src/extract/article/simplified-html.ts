import type { PageNode } from '../../markup/page-tree.js';
import type { NodeTest } from '../../markup/selectors/axes.js';
import { escapeText, plainTags, serialize } from '../../markup/serialize.js';
import { tagSet } from '../../markup/tag-rules.js';
import { isBlock } from './marks.js';

/** The attributes that are kept, with their values. */
export type AttributePicker = (element: PageNode) => [name: string, value: string][];

// The first three are supplied by the caller. Scrapy's parser takes the rest for containers, and a browser does not.
const UNWRAPPED_TAGS = tagSet('html head body source track wbr embed');

// Turndown recurses, and reads the text of an element again for each of its ancestors.
const MAX_DEPTH = 48;

/** The markup inside `root` without what `isDropped` names. Tags nested very deep give way to line breaks. */
export function simplifiedHtml(root: PageNode, isDropped: NodeTest, pick: AttributePicker): string {
  const depths = new Uint16Array(root.end);
  return serialize(root, (node) => {
    if (node.kind === 'text') return escapeText(node.value);
    if (isDropped(node)) return '';
    const depth = (depths[node.parent?.index ?? 0] ?? 0) + 1;
    depths[node.index] = depth;
    if (UNWRAPPED_TAGS.has(node.name)) return ['', ''];
    if (depth > MAX_DEPTH && node.name !== 'p') return ['', isBlock(node) || node.name === 'br' ? '<br/>' : ''];
    return plainTags(/^[a-z][a-z\d-]*$/.test(node.name) ? node.name : 'span', pick(node));
  });
}
