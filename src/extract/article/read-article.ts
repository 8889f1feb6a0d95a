import type { PageNode } from '../../markup/page-tree.js';
import type { NodeTest } from '../../markup/selectors/axes.js';
import { detached } from '../detached.js';
import { createLinkResolver } from '../links/link-resolver.js';
import type { ParsedPage } from '../parse-page.js';
import { type Layout, readLayout } from './layout.js';
import { MARK } from './marks.js';
import { type Metadata, readMetadata } from './metadata.js';
import { closest, contains, isUnread, outlineOf } from './outline.js';
import { plainText } from './plain-text.js';
import { type AttributePicker, simplifiedHtml } from './simplified-html.js';

export interface Article extends Metadata {
  /** Paragraphs with a blank line between them. Empty where the page has none. */
  readonly text: string;
  /** The same as markup, with absolute links and images, for `toMarkdown`. It is not sanitised for display. */
  html(): string;
}

const MAX_TEXT = 2_000_000;

function linksAndImages(page: ParsedPage): AttributePicker {
  const resolve = createLinkResolver(page);
  return (element) => {
    const source = element.name === 'img' ? (element.attribute('data-src') ?? element.attribute('src')) : undefined;
    const href = element.attribute('href');
    const values = { href: href && resolve(href), src: source && resolve(source), alt: element.attribute('alt') };
    return Object.entries(values).flatMap(([name, value]): [string, string][] => (value ? [[name, value]] : []));
  };
}

/** The element around the article's lines, and a test for what in it is no part of them. */
function selectionOf({ root, outline, lines, furniture }: Layout): { frame: PageNode; isDropped: NodeTest } {
  const kept = new Uint8Array(outline.nodes.length);
  for (const { pieces } of lines) {
    for (const piece of pieces) {
      for (let node: PageNode | null = piece; node && !kept[node.index]; node = node.parent) kept[node.index] = 1;
    }
  }
  const [first = root, last = root] = [lines[0]?.block, lines.at(-1)?.block];
  const frame = closest(first, (node) => contains(node, last)) ?? root;
  const holder = closest(lines[lines.length >> 1]?.block.parent ?? root, (node) => node !== first) ?? root;
  const isInside = ({ index }: PageNode): boolean =>
    index >= Math.min(first.index, holder.index) && index < Math.max(last.end, holder.end);
  const isDropped: NodeTest = (node) => {
    if (kept[node.index]) return false;
    if (node.kind === 'text') return outline.length(node) > 0;
    if (isUnread(node) || furniture[node.index] || !isInside(node)) return true;
    // What has no text stays, such as a line break or a picture, and so does a picture without its caption.
    return outline.length(node) > 0 && !(outline.is(node, MARK.picture) && outline.images(node) > 0);
  };
  return { frame, isDropped };
}

/** Throws for a page with too much text. */
export function readArticle(page: ParsedPage): Article {
  if (outlineOf(page.root).length(page.root) > MAX_TEXT) {
    throw new Error(`more than ${MAX_TEXT} characters of text is too much for an article`);
  }
  const layout = readLayout(page);
  const { frame, isDropped } = selectionOf(layout);
  return {
    ...readMetadata(page, layout),
    text: detached(plainText(frame, isDropped)),
    html: () => detached(simplifiedHtml(frame, isDropped, linksAndImages(page))),
  };
}
