import type { Attribute, PageNode } from './page-tree.js';
import { escapeText, type Spelling, serialize } from './serialize.js';
import { BOOLEAN_ATTRIBUTES, RAW_TEXT_TAGS, VOID_TAGS } from './tag-rules.js';

function attributeText(element: PageNode, { name, value }: Attribute): string {
  const isHtml = !element.tree.isXml;
  if (value === null || (isHtml && BOOLEAN_ATTRIBUTES.has(name))) return ` ${name}`;
  let text = escapeText(value);
  if (isHtml && (name === 'href' || name === 'src' || name === 'action' || (name === 'name' && element.name === 'a'))) {
    text = text.replace(/^[ \t\r\n]+/, '').replace(/[^\w.!~*'()@/:=?;#%&,+<>\p{Cs}-]+/gu, encodeURIComponent);
  }
  if (isHtml && text.includes('"') && !text.includes("'")) return ` ${name}='${text}'`;
  return ` ${name}="${text.replaceAll('"', '&quot;')}"`;
}

const asLibxml: Spelling = (node) => {
  const { kind, name, value, tree } = node;
  if (kind === 'document') return ['', ''];
  if (kind === 'comment') return `<!--${value}-->`;
  if (kind === 'text') return !tree.isXml && RAW_TEXT_TAGS.has(node.parent?.name ?? '') ? value : escapeText(value);
  const start = `<${name}${node.attributes.map((attribute) => attributeText(node, attribute)).join('')}`;
  if (!node.lastChild && tree.isXml) return `${start}/>`;
  if (!node.lastChild && (VOID_TAGS.has(name) || name === 'li')) return `${start}>`;
  return [`${start}>`, `</${name}>`];
};

/** An element's markup, spelled as Scrapy spells it. */
export function outerHtml(element: PageNode): string {
  return serialize(element, asLibxml);
}
