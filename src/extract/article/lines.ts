import type { PageNode } from '../../markup/page-tree.js';
import type { NodeTest } from '../../markup/selectors/axes.js';
import { lettersAndDigits, singleSpaced } from '../../text/letters.js';
import { MARK } from './marks.js';
import type { Outline } from './outline.js';

/** The text between two line breaks of a page as it is shown. */
export class Line {
  /** Its text nodes, without the blank ones. */
  readonly pieces: PageNode[];
  length = 0;
  linked = 0;
  #text: string | undefined;

  constructor(
    /** The innermost block around it. */
    readonly block: PageNode,
    readonly first: PageNode,
  ) {
    this.pieces = [first];
  }

  /** With a space between the texts of different elements, which a style sheet may set apart. */
  get text(): string {
    this.#text ??= this.pieces.length === 1 ? textOf(this.first) : this.pieces.map(textOf).join(' ');
    return this.#text;
  }
}

export const textOf = ({ value }: PageNode): string => singleSpaced(value.trim());

/** The lines inside `root`, without the elements that `isDropped` names. */
export function readLines(outline: Outline, root: PageNode, isDropped?: NodeTest): Line[] {
  const lines: Line[] = [];
  const outerBlocks: PageNode[] = [];
  let block = root;
  let line: Line | undefined;
  for (let index = root.index + 1; index < root.end; index++) {
    const node = outline.nodes[index] as PageNode;
    while (block.end <= index) {
      block = outerBlocks.pop() as PageNode;
      line = undefined;
    }
    if (node.kind === 'text') {
      const length = outline.length(node);
      if (length === 0) continue;
      if (line) line.pieces.push(node);
      else {
        line = new Line(block, node);
        lines.push(line);
      }
      line.length += length;
      line.linked += outline.linked(node);
    } else {
      // A cell that holds more than a few words is a part of the layout rather than of a row.
      const isBlock = outline.is(node, MARK.block) || (node.name === 'td' && outline.length(node) > 200);
      if (isBlock || (node.name === 'br' && line)) line = undefined;
      if (outline.length(node) === 0 || isDropped?.(node)) index = node.end - 1;
      else if (isBlock) {
        outerBlocks.push(block);
        block = node;
      }
    }
  }
  return lines;
}

/** Lower case, and nothing but letters and digits: for comparing two spellings of one text. */
export const letters = (text: string): string => lettersAndDigits(text.toLowerCase());
