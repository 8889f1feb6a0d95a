import type { PageNode } from './page-tree.js';
import { VOID_TAGS } from './tag-rules.js';

/** What to write for a node: text before and after its children, or one string in place of all of it. */
export type Spelling = (node: PageNode) => string | readonly [before: string, after: string];

export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function serialize(root: PageNode, spell: Spelling): string {
  const pending: { end: number; after: string }[] = [];
  let written = '';
  for (let index = root.index; index < root.end; ) {
    const node = root.tree.nodes[index] as PageNode;
    const spelled = spell(node);
    if (typeof spelled === 'string') {
      written += spelled;
      index = node.end;
    } else {
      written += spelled[0];
      pending.push({ end: node.end, after: spelled[1] });
      index++;
    }
    while (pending.at(-1)?.end === index) written += pending.pop()?.after;
  }
  return written;
}

/** Tags that any HTML or XML parser reads back alike. */
export function plainTags(name: string, attributes: Iterable<readonly [string, string]>): readonly [string, string] {
  let start = `<${name}`;
  for (const [key, value] of attributes) start += ` ${key}="${escapeText(value).replaceAll('"', '&quot;')}"`;
  return VOID_TAGS.has(name) ? [`${start}/>`, ''] : [`${start}>`, `</${name}>`];
}
