import type { PathNode } from '../../model/crawl-views.js';
import { withoutPasswords } from '../../text/printable.js';
import type { Dataset } from '../open-dataset.js';
import { FORBIDDEN_REASON } from '../page.js';
import { IS_ERROR } from './url-records.js';

const MOST_PARAMETERS = 4;

export interface TreeShape {
  /** Canonical, or '' for every site. */
  readonly prefix: string;
  /** Levels below the prefix. */
  readonly depth: number;
  /** Children to keep of each node. */
  readonly width: number;
}

type Branch = { -readonly [Key in keyof PathNode]: PathNode[Key] } & { children: PathNode[]; parameters: string[] };
type Row = [
  identity: string,
  requests: number,
  isForbidden: number,
  bytes: number | null,
  items: number,
  isError: number,
];

function branch(prefix: string): Branch {
  return {
    prefix,
    parameters: [],
    urls: 0,
    requests: 0,
    forbidden: 0,
    bytes: 0,
    items: 0,
    errors: 0,
    children: [],
    more: 0,
  };
}

/** The folder of `url` that lies directly below `prefix`, or null. The queries of one path are a folder too. */
function folderBelow(url: string, prefix: string): string | null {
  if (prefix.endsWith('?')) return null;
  const from = Math.max(prefix.length, url.indexOf('//') + 2);
  const end = url.slice(from).search(/[/?#]/);
  return end < 0 || url[from + end] === '#' ? null : url.slice(0, from + end + 1);
}

function noteParameters({ prefix, parameters }: Branch, url: string): void {
  for (const [name] of url.slice(prefix.length).matchAll(/(?<=^|&)[^&=#]+/g)) {
    if (parameters.length < MOST_PARAMETERS && !parameters.includes(name)) parameters.push(name);
  }
}

function trimmed(node: Branch, width: number): Branch {
  if (node.children.length === 0) return node;
  node.children.sort(
    (one, other) => other.requests - one.requests || other.urls - one.urls || other.errors - one.errors,
  );
  node.more += node.children.splice(width).length;
  return node;
}

function masked(node: PathNode): PathNode {
  return { ...node, prefix: withoutPasswords(node.prefix), children: node.children.map(masked) };
}

/** Sorted URLs keep each folder together, so only the folders above the current URL are open at a time. */
export function pathTree(dataset: Dataset, crawl: number, { prefix, depth, width }: TreeShape): PathNode {
  const sql = `SELECT identity, attempts, reason IS @forbidden, bytes, items, ${IS_ERROR} FROM pages
    WHERE crawl = @crawl AND identity >= @prefix AND identity < @prefix || char(1114111) ORDER BY identity`;
  const root = branch(prefix);
  const open = [root];
  const closeLast = (): void => {
    const closed = trimmed(open.pop() as Branch, width);
    const parent = open.at(-1) as Branch;
    // One URL with a query is a page like any other.
    if (closed.urls === 1 && closed.prefix.endsWith('?')) return;
    parent.children.push(closed);
    if (parent.children.length > 2 * width + 100) trimmed(parent, width);
  };
  const rows = dataset.prepare<object, Row>(sql).raw().iterate({ crawl, prefix, forbidden: FORBIDDEN_REASON });
  for (const [url, requests, isForbidden, bytes, items, isError] of rows) {
    while (open.length > 1 && !url.startsWith((open.at(-1) as Branch).prefix)) closeLast();
    while (open.length <= depth) {
      const folder = folderBelow(url, (open.at(-1) as Branch).prefix);
      if (folder === null) break;
      open.push(branch(folder));
    }
    for (const node of open) {
      if (node.prefix.endsWith('?')) noteParameters(node, url);
      node.urls += 1;
      node.requests += requests;
      node.forbidden += isForbidden;
      node.bytes += bytes ?? 0;
      node.items += items;
      node.errors += isError;
    }
  }
  while (open.length > 1) closeLast();
  return masked(trimmed(root, width));
}
