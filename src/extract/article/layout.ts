import type { PageNode } from '../../markup/page-tree.js';
import type { ParsedPage } from '../parse-page.js';
import { bodyLines } from './body.js';
import { findFurniture } from './furniture.js';
import { findHeadline, type Headline } from './headline.js';
import { withoutLeftovers } from './leftovers.js';
import { type Line, readLines } from './lines.js';
import { type Outline, outlineOf } from './outline.js';
import { siteNameTest } from './site-names.js';
import { isCookieNotice } from './stock-phrases.js';
import { summaryLines } from './summary.js';

/** Where on a page its article lies. */
export interface Layout {
  readonly root: PageNode;
  readonly outline: Outline;
  readonly headline: Headline;
  /** The article's text, its summary first. */
  readonly lines: readonly Line[];
  /** 1 at the index of each node that is furniture. */
  readonly furniture: Uint8Array;
  isSiteName(text: string): boolean;
}

const LONGEST_SKIP_LINK = 40;
const LONGEST_NOTICE = 800;

const isUnmarkedNotice = (line: Line): boolean =>
  line.length < LONGEST_NOTICE && line.pieces.some(({ value }) => value.includes('ookie')) && isCookieNotice(line.text);

/** A link within the page on a line of its own, such as "Skip to content" or "Back to top". */
const isSkipLink = ({ pieces, block, first, length }: Line): boolean =>
  pieces.length === 1 &&
  length < LONGEST_SKIP_LINK &&
  /^(?:body|div|p)$/.test(block.name) &&
  block.parent?.name !== 'li' &&
  !!first.parent?.attribute('href')?.startsWith('#');

export function readLayout({ root, url }: ParsedPage): Layout {
  const outline = outlineOf(root);
  const isSiteName = siteNameTest(root, url);
  const headline = findHeadline(root, isSiteName);
  let furniture = findFurniture(outline, root, headline.node);
  const aboutCookies = /cookie/i.test(headline.text ?? '');
  let shown = readLines(outline, root, ({ index }) => furniture[index] === 1).filter(
    (line) => !isSkipLink(line) && (aboutCookies || !isUnmarkedNotice(line)),
  );
  if (shown.length === 0) {
    furniture = new Uint8Array(furniture.length);
    shown = readLines(outline, root);
  }
  const body = withoutLeftovers(outline, bodyLines(outline, root, shown, headline.node), headline);
  const summary = headline.node ? summaryLines(outline, headline.node, body) : [];
  return { root, outline, headline, lines: [...summary, ...body], furniture, isSiteName };
}
