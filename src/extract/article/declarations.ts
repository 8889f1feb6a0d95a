// What a page says of itself in its meta tags, links, microdata and JSON-LD. One pass collects it all.

import type { PageNode } from '../../markup/page-tree.js';
import { singleSpaced } from '../../text/letters.js';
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

interface Collected {
  readonly metas: Map<string, string[]>;
  readonly items: Map<string, PageNode[]>;
  readonly scripts: PageNode[];
  readonly related: PageNode[];
  title: PageNode | undefined;
}

const MAX_VALUES = 50;
const MAX_LENGTH = 2000;
const NAMING_ATTRIBUTES = new Set(['property', 'name', 'http-equiv']);

/** On one line, and no longer a slice of the page. Null for a blank. */
export function tidy(text: string | null | undefined): string | null {
  const tidied = text && singleSpaced(text.trim().slice(0, MAX_LENGTH)).replaceAll('\u00ad', '');
  return tidied ? detached(tidied) : null;
}

export const firstOf = (texts: readonly (string | null | undefined)[]): string | null =>
  tidy(texts.find((text) => text?.trim()));

/** `token` is in lower case. */
export function hasToken(node: PageNode, attribute: string, token: string): boolean {
  const value = node.attribute(attribute)?.toLowerCase() ?? '';
  return value === token || (value.includes(token) && value.split(/\s+/).includes(token));
}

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

function addMeta(metas: Collected['metas'], meta: PageNode): void {
  const content = meta.attribute('content')?.trim();
  if (!content) return;
  for (const { name, value } of meta.attributes) {
    if (value && NAMING_ATTRIBUTES.has(name)) add(metas, value.toLowerCase(), content);
  }
}

// The loop has a function of its own because V8 compiles all of a function that has a hot loop.
function collect(nodes: readonly PageNode[]): Collected {
  const found: Collected = { metas: new Map(), items: new Map(), scripts: [], related: [], title: undefined };
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as PageNode;
    if (node.name === 'script') found.scripts.push(node);
    else if (node.name === 'title' && node.parent?.name !== 'svg') found.title ??= node;
    else if (node.name === 'meta') addMeta(found.metas, node);
    if (node.attributes.length === 0) continue;
    if (node.attribute('rel')) found.related.push(node);
    const properties = node.attribute('itemprop');
    if (properties) for (const property of properties.split(' ')) add(found.items, property, node);
  }
  return found;
}

function readDeclarations({ tree: { nodes } }: PageNode): Declarations {
  const { metas, items, scripts, related, title } = collect(nodes);
  const root = nodes.find(({ kind }) => kind === 'element');
  const linked = readLinkedData(scripts);
  const meta = (names: string): readonly string[] =>
    metas.get(names.split(' ').find((name) => metas.has(name)) ?? '') ?? [];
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
