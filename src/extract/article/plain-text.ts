import type { PageNode } from '../../markup/page-tree.js';
import { serialize } from '../../markup/serialize.js';
import { tagSet } from '../../markup/tag-rules.js';

export const BLOCK_TAGS: ReadonlySet<string> = tagSet(
  'address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tr ul',
);

// Stand for the white space that must outlast the tidying of the rest.
const KEPT_SPACE = '\0s';
const KEPT_LINE = '\0n';

/** Paragraphs with a blank line between them. */
export function plainText(root: PageNode, dropped: ReadonlySet<PageNode>): string {
  const text = serialize(root, (node) => {
    if (node.kind === 'text') return node.value.replace(/\s+/g, ' ');
    if (dropped.has(node)) return '\n\n';
    if (node.name === 'br') return '\n';
    if (node.name === 'pre') {
      return `\n\n${node.text().trim().replace(/\r?\n/g, KEPT_LINE).replaceAll(' ', KEPT_SPACE)}\n\n`;
    }
    if (BLOCK_TAGS.has(node.name)) return ['\n\n', '\n\n'];
    return node.name === 'td' || node.name === 'th' ? [' ', ' '] : ['', ''];
  });
  return text
    .replace(/ {2,}/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
    .replaceAll(KEPT_LINE, '\n')
    .replaceAll(KEPT_SPACE, ' ');
}
