import type { PageNode } from '../../markup/page-tree.js';
import type { NodeTest } from '../../markup/selectors/axes.js';
import { serialize } from '../../markup/serialize.js';
import { singleSpaced } from '../../text/letters.js';
import { isBlock } from './marks.js';

// Stand for the white space that must outlast the tidying of the rest.
const KEPT_SPACE = '\0s';
const KEPT_LINE = '\0n';
const KEPT = new RegExp(`${KEPT_SPACE}|${KEPT_LINE}`, 'g');
const SOFT_HYPHEN = '\u00ad';

function preformatted(pre: PageNode, isDropped: NodeTest): string {
  const text = serialize(pre, (node) => {
    if (isDropped(node)) return '';
    if (node.kind === 'text') return node.value;
    return node.name === 'br' ? '\n' : ['', node.name === 'div' ? '\n' : ''];
  });
  return text.trim().replace(/\r?\n/g, KEPT_LINE).replaceAll(' ', KEPT_SPACE);
}

/** Paragraphs with a blank line between them. */
export function plainText(root: PageNode, isDropped: NodeTest): string {
  const text = serialize(root, (node) => {
    if (isDropped(node)) return isBlock(node) ? '\n\n' : '';
    if (node.kind === 'text') return singleSpaced(node.value);
    if (node.name === 'br') return '\n';
    if (node.name === 'pre') return `\n\n${preformatted(node, isDropped)}\n\n`;
    if (isBlock(node)) return ['\n\n', '\n\n'];
    return node.name === 'td' || node.name === 'th' ? [' ', ' '] : ['', ''];
  });
  return text
    .replace(/[ \n]{2,}/g, (space) =>
      space.includes('\n') ? (space.indexOf('\n') < space.lastIndexOf('\n') ? '\n\n' : '\n') : ' ',
    )
    .replaceAll(SOFT_HYPHEN, '')
    .trim()
    .replace(KEPT, (kept) => (kept === KEPT_LINE ? '\n' : ' '));
}
