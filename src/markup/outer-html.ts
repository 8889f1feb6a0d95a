import type { Attribute, PageNode } from './page-tree.js';
import { escapeText, type Spelling, serialize } from './serialize.js';
import { BOOLEAN_ATTRIBUTES, RAW_TEXT_TAGS, VOID_TAGS } from './tag-rules.js';

/** Leading white space and printable ASCII stay as they are. */
function escapeUrl(url: string): string {
  const start = url.search(/[^ \t\n\f\r]|$/);
  return (
    url.slice(0, start) +
    url
      .slice(start)
      .replaceAll('&', '&amp;')
      .replace(/[^!-~\p{Cs}]+/gu, encodeURIComponent)
  );
}

function attributeText(element: PageNode, { name, value }: Attribute): string {
  const isHtml = !element.tree.isXml;
  if (value === null || (isHtml && BOOLEAN_ATTRIBUTES.has(name))) return ` ${name}`;
  const isUrl = name === 'href' || name === 'src' || name === 'action' || (name === 'name' && element.name === 'a');
  const text = isHtml && isUrl ? escapeUrl(value) : escapeText(value);
  return ` ${name}="${text.replaceAll('"', '&quot;')}"`;
}

const asLibxml: Spelling = (node) => {
  const { kind, name, value, tree } = node;
  if (kind === 'document') return ['', ''];
  if (kind === 'comment') return `<!--${value}-->`;
  if (kind === 'text') return !tree.isXml && RAW_TEXT_TAGS.has(node.parent?.name ?? '') ? value : escapeText(value);
  const start = `<${name}${node.attributes.map((attribute) => attributeText(node, attribute)).join('')}`;
  if (!node.lastChild && tree.isXml) return `${start}/>`;
  if (!node.lastChild && VOID_TAGS.has(name)) return `${start}>`;
  return [`${start}>`, `</${name}>`];
};

/** An element's markup, spelled as Scrapy spells it. */
export function outerHtml(element: PageNode): string {
  return serialize(element, asLibxml);
}
