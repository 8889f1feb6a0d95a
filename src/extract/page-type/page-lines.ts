// A page's text as a reader sees it: in lines, some of which are only there for their links.
import type { PageNode } from '../../markup/page-tree.js';
import { tagSet } from '../../markup/tag-rules.js';
import { singleSpaced } from '../../text/letters.js';
import { isBlock } from '../article/marks.js';
import type { Zone } from './page-zones.js';

export interface PageLink {
  readonly node: PageNode;
  /** Without a fragment. */
  readonly url: string;
  /** To another page of the same site. */
  readonly isInternal: boolean;
}

export interface Line {
  /** Of its first text. */
  readonly index: number;
  readonly zone: Zone;
  /** The heading that it is, or is in. */
  readonly heading: PageNode | null;
  text: string;
  /** Characters in links to other pages. */
  linked: number;
  readonly links: PageLink[];
  /** It has an element that marks a date. */
  hasTime: boolean;
  readonly isCode: boolean;
}

const WRITTEN_DATE =
  /(?<!\d)(?:(?:19|20)\d\d ?[-/.年년] ?\d\d? ?[-/.月월] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:19|20)\d\d|[0-3]\d[/.][0-3]\d[/.][0-3]\d(?![./]\d)|\d\d?(?:\p{L}{2}|[.º])?[ -](?:de |of )?\p{L}[\p{L}\p{M}]{2,11}\.?,?[ -](?:de )?(?:19|20)\d\d|\p{L}{3,10}\.? \d\d?(?:\p{L}{2})?,? (?:19|20)\d\d)(?!\d)/u;
/** Far quicker, and true of every written date. */
const MAY_HAVE_DATE = /(?:19|20)\d\d|\d[/.]\d\d[/.]\d/;
const HEADINGS = tagSet('h1 h2 h3 h4 h5 h6');
const OPENING_DATE = new RegExp(String.raw`^\s*(?:[\p{L}/ ]{2,25}, |\()?${WRITTEN_DATE.source}\s*[-–—:|).]`, 'u');
/** Some generators date a page that has no date to the year 1. */
const NO_DATE = /(?:^|\s)0001\b/;
const LONGEST_DATELINE = 160;
/** Beside a link, this much text is a label, such as a date or a count. */
const LONGEST_LABEL = 30;

export const hasDate = ({ text, hasTime, isCode }: Line): boolean =>
  text.length <= LONGEST_DATELINE && !isCode && (hasTime || (MAY_HAVE_DATE.test(text) && WRITTEN_DATE.test(text)));

/** As in "Leeds, 4 October 2025 – The council has…". */
export const opensWithDate = ({ text }: Line): boolean => {
  const opening = text.slice(0, LONGEST_DATELINE);
  return MAY_HAVE_DATE.test(opening) && OPENING_DATE.test(opening);
};

export function isLinkLine({ text, linked }: Line): boolean {
  return linked > 0 && (text.length - linked <= LONGEST_LABEL || linked >= text.length * 0.7);
}

/** `links` are by the index of their element, and leave out those that lead within the page. */
export function linesOf(root: PageNode, zones: readonly Zone[], links: ReadonlyMap<number, PageLink>): Line[] {
  const lines: Line[] = [];
  const openBlocks: number[] = [];
  const open = { link: null as PageLink | null, heading: null as PageNode | null, timeEnd: 0, codeEnd: 0 };
  let line: Line | null = null;
  let endsInSpace = false;
  for (const node of root.tree.nodes) {
    const { index, name } = node;
    const zone = zones[index] as Zone;
    while (index >= (openBlocks.at(-1) ?? Number.POSITIVE_INFINITY)) {
      openBlocks.pop();
      line = null;
    }
    if (zone === 'unread') continue;
    if (node.kind === 'element') {
      if (isBlock(node) || name === 'br') {
        openBlocks.push(node.end);
        line = null;
      }
      if (HEADINGS.has(name)) open.heading = node;
      else if (name === 'time' && !NO_DATE.test(node.attribute('datetime') ?? node.text())) open.timeEnd = node.end;
      else if (name === 'pre') open.codeEnd = node.end;
      else if (name === 'a') open.link = links.get(index) ?? null;
    } else if (node.kind === 'text') {
      const isBlank = node.value !== '' && node.value.trim() === '';
      if (isBlank && (line === null || endsInSpace)) continue;
      const text = isBlank ? ' ' : singleSpaced(node.value);
      endsInSpace = text.endsWith(' ');
      if (line === null || line.zone !== zone) {
        const heading = open.heading && index < open.heading.end ? open.heading : null;
        line = { index, zone, heading, text: '', linked: 0, links: [], hasTime: false, isCode: index < open.codeEnd };
        lines.push(line);
      }
      line.text += text;
      line.hasTime ||= index < open.timeEnd;
      if (open.link === null || index >= open.link.node.end) continue;
      line.linked += text.length;
      if (line.links.at(-1) !== open.link) line.links.push(open.link);
    }
  }
  return lines;
}
