// What a page says of itself in its meta tags, links, microdata and JSON-LD. One pass collects it all.

import type { PageNode } from '../../markup/page-tree.js';
import { detached } from '../detached.js';
import { type LinkedData, readLinkedData } from './linked-data.js';

export interface Declarations {
  readonly linked: LinkedData;
  /** The contents of the meta tags of each name, which is in lower case. */
  readonly metas: ReadonlyMap<string, readonly string[]>;
  /** The contents of the first of these names, separated by spaces, that the page has. */
  meta(names: string): readonly string[];
  /** The elements with this microdata property, other than those of comments, pictures and lists. */
  items(property: string): PageNode[];
  readonly title: string | null;
  readonly canonical: string | null;
  readonly language: string | null;
  readonly scripts: readonly PageNode[];
  /** The links that have a `rel`. */
  readonly related: readonly PageNode[];
}

const MAX_VALUES = 50;
const MAX_LENGTH = 2000;
const NAMING_ATTRIBUTES = new Set(['property', 'name', 'http-equiv']);

/** On one line, and no longer a slice of the page. Null for a blank. */
export function tidy(text: string | null | undefined): string | null {
  const tidied = text?.trim().slice(0, MAX_LENGTH).replace(/\s+/g, ' ').replaceAll('\u00ad', '');
  return tidied ? detached(tidied) : null;
}

export const firstOf = (texts: readonly (string | null | undefined)[]): string | null =>
  tidy(texts.find((text) => text?.trim()));

export const hasToken = (node: PageNode, attribute: string, token: string): boolean =>
  node.attribute(attribute)?.toLowerCase().split(/\s+/).includes(token) ?? false;

function add<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (!list) lists.set(key, [value]);
  else if (list.length < MAX_VALUES) list.push(value);
}

function isOfOtherItem(node: PageNode): boolean {
  for (let outer = node.parent; outer; outer = outer.parent) {
    const type = outer.attribute('itemtype');
    if (type !== undefined) return /Comment|ImageObject|ListItem/.test(type);
  }
  return false;
}

function readDeclarations(document: PageNode): Declarations {
  const metas = new Map<string, string[]>();
  const items = new Map<string, PageNode[]>();
  const scripts: PageNode[] = [];
  const related: PageNode[] = [];
  let root: PageNode | undefined;
  let title: PageNode | undefined;
  for (const node of document.tree.nodes) {
    if (node.kind !== 'element') continue;
    root ??= node;
    if (node.name === 'script') scripts.push(node);
    else if (node.name === 'title' && node.parent?.name !== 'svg') title ??= node;
    const content = node.name === 'meta' && node.attribute('content')?.trim();
    for (const { name, value } of node.attributes) {
      if (!value) continue;
      if (name === 'rel') related.push(node);
      else if (name === 'itemprop') for (const property of value.split(' ')) add(items, property, node);
      else if (content && NAMING_ATTRIBUTES.has(name)) add(metas, value.toLowerCase(), content);
    }
  }
  const linked = readLinkedData(scripts);
  const meta = (names: string): readonly string[] =>
    names
      .split(/\s+/)
      .map((name) => metas.get(name))
      .find(Boolean) ?? [];
  const language = firstOf([
    root?.attribute('lang'),
    root?.attribute('xml:lang'),
    ...meta('content-language og:locale dc.language'),
    ...linked.texts('inLanguage'),
  ]);
  return {
    linked,
    metas,
    meta,
    items: (property) => items.get(property)?.filter((node) => !isOfOtherItem(node)) ?? [],
    title: tidy(title?.text()),
    canonical: tidy(
      related.find((node) => node.name === 'link' && hasToken(node, 'rel', 'canonical'))?.attribute('href'),
    ),
    language: language?.replace('_', '-') ?? null,
    scripts,
    related,
  };
}

/** Those of the page that holds this node. */
export const declarationsOf = (node: PageNode): Declarations => node.tree.once(readDeclarations);
