// What lies among an article's paragraphs and is known by its text rather than by its markup.

import type { PageNode } from '../../markup/page-tree.js';
import { alongAxis, type NodeTest } from '../../markup/selectors/axes.js';
import { BLOCK_TAGS } from './plain-text.js';
import { measureText, type TextMeasure } from './text-measure.js';

interface Block {
  readonly node: PageNode;
  readonly text: string;
}

const HEADING = /^h[1-6]$/;
const SENTENCE_END = /[.!?。！？…:]["'”’»)]*$/;
const LABEL =
  /^(?:advert(?:isement|ising)?|related(?: \w+)?|you (?:may|might) also like|anzeige|werbung|publicidad|publicidade|publicité|pubblicità|реклама|loading|share(?: this\b.{0,12})?|comments?)\W*$|^.{0,20}\bcontinues? (?:reading )?below\b.{0,20}$/i;
const CREDIT =
  /^(?:©|copyright (?:©|\(c\)|\d{4})|(?:photo|image|picture)s?(?: credits?| source)?:)|\ball rights reserved\b/i;
const INVITATION =
  /^\W*(?:(?:read (?:more|also|next)|also read|see also|related(?: \w+)?|more|watch|recommended)\s*[:|]|(?:click|tap) here\b|sign up (?:for|to|here)\b|subscribe (?:to|now|here)\b|follow\b.{1,60}\bon (?:twitter|facebook|instagram)\b)/i;
const CLOSING_PITCH =
  /\b(?:newsletters?|subscri(?:be|ption)s?|sign up|(?:follow|find) (?:us|him|her|me|them)|be reached at)\b/i;
const SHORTEST_HEADLINE = 30;
const SHORT_LINE = 80;
const LONGEST_NOTICE = 250;
const LARGEST_SHARE = 0.4;

const isBlock: NodeTest = (node) => BLOCK_TAGS.has(node.name);
const isLink: NodeTest = (node) => node.name === 'a';
const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

function innermostBlocks(root: PageNode): Block[] {
  return alongAxis(
    root,
    'descendant',
    (node) => isBlock(node) && alongAxis(node, 'descendant', isBlock, 1).length === 0,
  )
    .map((node) => ({ node, text: node.text().replace(/\s+/g, ' ').trim() }))
    .filter(({ text }) => text !== '');
}

/** A line that is only a link to another page: a headline, not a sentence of this article. */
function isTeaser({ node, text }: Block, measure: TextMeasure): boolean {
  if (node.name === 'tr' || measure.linked(node) < 0.8 * measure.all(node)) return false;
  if (alongAxis(node, 'descendant', isLink).every((link) => link.attribute('href')?.startsWith('#'))) return false;
  return (
    text.length >= SHORTEST_HEADLINE &&
    !/^(?:https?:|www\.|pic\.)|@/.test(text) &&
    !text.endsWith('.') &&
    node.parent?.name !== 'blockquote'
  );
}

function isNotice({ text }: Block): boolean {
  return text.length <= LONGEST_NOTICE && (LABEL.test(text) || CREDIT.test(text) || INVITATION.test(text));
}

function isHeadline({ node, text }: Block, title: string): boolean {
  return node.name === 'h1' || letters(text) === letters(title);
}

function isBylineOrDate({ text }: Block): boolean {
  return text.length < SHORT_LINE && !SENTENCE_END.test(text) && /^by\b|\b(?:19|20)\d\d\b|\d:\d\d/i.test(text);
}

/** A heading with nothing under it, or a linked plea to follow or subscribe, after the last paragraph. */
function isEndMatter({ node, text }: Block, measure: TextMeasure): boolean {
  if (HEADING.test(node.name)) return !node.next?.value.trim() && text.length < SHORT_LINE;
  return text.length <= LONGEST_NOTICE && measure.linked(node) > 0 && CLOSING_PITCH.test(text);
}

export function leftovers(root: PageNode, title: string): Set<PageNode> {
  const measure = measureText(root, () => false);
  const blocks = innermostBlocks(root);
  const dropped = new Set(
    blocks.filter((block) => isNotice(block) || isTeaser(block, measure)).map(({ node }) => node),
  );
  for (const block of blocks) {
    if (isHeadline(block, title) || isBylineOrDate(block)) dropped.add(block.node);
    else if (!dropped.has(block.node) && block.text.length >= SHORT_LINE) break;
    else if (block.node.name === 'li' || block.node.name === 'tr') break;
  }
  for (const block of blocks.toReversed()) {
    if (!dropped.has(block.node) && !isEndMatter(block, measure)) break;
    dropped.add(block.node);
  }
  // An article that is mostly such lines is a list of links, or very short, and they are its content.
  const headlines = blocks.filter(
    (block) => dropped.has(block.node) && isHeadline(block, title) && measure.all(block.node) < measure.all(root),
  );
  const lengthOf = (nodes: Iterable<PageNode>): number => [...nodes].reduce((sum, node) => sum + measure.all(node), 0);
  const certain = new Set(headlines.map(({ node }) => node));
  const doubtfulShare = (lengthOf(dropped) - lengthOf(certain)) / (measure.all(root) - lengthOf(certain));
  return doubtfulShare > LARGEST_SHARE ? certain : dropped;
}
