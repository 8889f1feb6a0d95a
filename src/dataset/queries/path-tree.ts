import type { PathNode } from '../../model/crawl-views.js';
import { withoutPasswords } from '../../text/printable.js';
import type { Dataset } from '../open-dataset.js';

export interface TreeShape {
  /** Canonical, or '' for every site. */
  readonly prefix: string;
  /** Levels below the prefix. */
  readonly depth: number;
  /** Children to keep of each node. */
  readonly width: number;
}

type Branch = { -readonly [Key in keyof PathNode]: PathNode[Key] } & { children: PathNode[] };
type Row = [identity: string, bytes: number | null, items: number, isError: number];

function branch(prefix: string): Branch {
  return { prefix, urls: 0, bytes: 0, items: 0, errors: 0, children: [], more: 0 };
}

/** The folder of `url` that lies directly below `prefix`, or null. */
function folderBelow(url: string, prefix: string): string | null {
  const slash = url.indexOf('/', Math.max(prefix.length, url.indexOf('//') + 2));
  return slash < 0 || url.lastIndexOf('?', slash) >= 0 ? null : url.slice(0, slash + 1);
}

function trimmed(node: Branch, width: number): Branch {
  if (node.children.length === 0) return node;
  node.children.sort((one, other) => other.urls - one.urls || other.errors - one.errors);
  node.more += node.children.splice(width).length;
  return node;
}

function masked(node: PathNode): PathNode {
  return { ...node, prefix: withoutPasswords(node.prefix), children: node.children.map(masked) };
}

/** Sorted URLs keep each folder together, so only the folders above the current URL are open at a time. */
export function pathTree(dataset: Dataset, crawl: number, { prefix, depth, width }: TreeShape): PathNode {
  const sql = `SELECT identity, bytes, items, result IN ('failed', 'refused', 'junk', 'blank') FROM pages
    WHERE crawl = @crawl AND identity >= @prefix AND identity < @prefix || char(1114111) ORDER BY identity`;
  const root = branch(prefix);
  const open = [root];
  const closeLast = (): void => {
    const closed = trimmed(open.pop() as Branch, width);
    const parent = open.at(-1) as Branch;
    parent.children.push(closed);
    if (parent.children.length > 2 * width + 100) trimmed(parent, width);
  };
  for (const [url, bytes, items, isError] of dataset.prepare<object, Row>(sql).raw().iterate({ crawl, prefix })) {
    while (open.length > 1 && !url.startsWith((open.at(-1) as Branch).prefix)) closeLast();
    while (open.length <= depth) {
      const folder = folderBelow(url, (open.at(-1) as Branch).prefix);
      if (folder === null) break;
      open.push(branch(folder));
    }
    for (const node of open) {
      node.urls += 1;
      node.bytes += bytes ?? 0;
      node.items += items;
      node.errors += isError;
    }
  }
  while (open.length > 1) closeLast();
  return masked(trimmed(root, width));
}
