import { type Attribute, type NodeKind, PageNode, PageTree } from './page-tree.js';
import { closingRank, ENDED_BY, FRAME_TAGS, HEAD_TAGS, VOID_TAGS } from './tag-rules.js';

export const MAX_DEPTH = 512;

/** Builds a tree from tags as they come, repairing HTML by the rules in tag-rules.ts. */
export class TreeBuilder {
  readonly tree: PageTree;
  /** Whether elements past MAX_DEPTH were put beside each other instead. */
  flattened = false;
  current: PageNode;
  private depth = 0;
  private head: PageNode | null = null;
  private body: PageNode | null = null;
  private inHead = false;
  private inBody = false;
  /** Misplaced html, head and body tags, whose end tags are ignored too. */
  private ignoredTags = 0;

  constructor(private readonly isXml: boolean) {
    this.tree = new PageTree(isXml);
    this.current = new PageNode(this.tree, null, 0, 'document', '', '');
    this.tree.nodes.push(this.current);
  }

  open(name: string, attributes: readonly Attribute[], selfClosing: boolean): void {
    if (!this.isXml && !this.makeRoomFor(name)) {
      // The slash of an ignored <body/> still closes an element: the one around it.
      if (selfClosing && this.depth > 1) this.pop();
      return;
    }
    if (this.depth >= MAX_DEPTH) {
      this.flattened = true;
      this.pop();
    }
    this.push(name).attributes = attributes;
    if (this.depth > 1 && (selfClosing || (!this.isXml && VOID_TAGS.has(name)))) this.pop();
  }

  close(name: string): void {
    if (this.ignoredTags > 0 && (name === 'html' || name === 'head' || name === 'body')) {
      this.ignoredTags--;
      return;
    }
    let target: PageNode | null = this.current;
    while (target && target.name !== name) target = target.parent;
    if (!target) return;
    for (let inner = this.current; !this.isXml && inner !== target; inner = inner.parent as PageNode) {
      if (closingRank(inner.name) > closingRank(name)) return;
    }
    // The root stays open, so that what follows </html> is kept.
    while (this.current !== target.parent && this.depth > 1) this.pop();
  }

  text(value: string): void {
    const isLoose = !this.isXml && (this.depth <= 1 || this.current === this.head);
    const start = isLoose ? value.search(/[^ \t\n\f\r]/) : -1;
    if (start >= 0) {
      // Words end the head and imply a body. The white space before them stays where it was.
      if (start > 0) this.addText(value.slice(0, start));
      this.makeRoomFor('p');
    }
    this.addText(start > 0 ? value.slice(start) : value);
  }

  comment(value: string): void {
    this.append('comment', '', value);
  }

  /** The root element. */
  finish(): PageNode {
    if (this.depth === 0) this.push('html');
    while (this.depth > 1) this.pop();
    const root = this.current;
    this.pop();
    this.current.end = this.tree.nodes.length;
    return root;
  }

  /** Ends what this start tag ends and opens what it implies. False if the tag itself is to be ignored. */
  makeRoomFor(name: string): boolean {
    while (ENDED_BY.get(this.current.name)?.has(name)) this.pop();
    if (this.depth === 0 && name !== 'html') this.push('html');
    if (name === 'html' || name === 'head' || name === 'body') {
      const fits = name === 'body' ? !this.inBody : this.depth === (name === 'html' ? 0 : 1);
      if (!fits) this.ignoredTags++;
      return fits;
    }
    if (this.body) return true;
    if (this.depth === 1 && HEAD_TAGS.has(name)) {
      if (!this.head) this.push('head');
    } else if (!FRAME_TAGS.has(name) && !this.inHead) {
      this.push('body');
    }
    return true;
  }

  private addText(value: string): void {
    if (this.depth === 0) return;
    const last = this.current.lastChild;
    if (last?.kind === 'text') last.value += value;
    else this.append('text', '', value);
  }

  private append(kind: NodeKind, name: string, value: string): PageNode {
    const { tree, current } = this;
    const node = new PageNode(tree, current, tree.nodes.length, kind, name, value);
    node.previous = current.lastChild;
    current.lastChild = node;
    tree.nodes.push(node);
    return node;
  }

  private push(name: string): PageNode {
    this.current = this.append('element', name, '');
    this.depth++;
    if (name === 'head') this.head = this.current;
    if (name === 'body') this.body = this.current;
    this.mark(true);
    return this.current;
  }

  private pop(): void {
    this.mark(false);
    this.current.end = this.tree.nodes.length;
    this.current = this.current.parent as PageNode;
    this.depth--;
  }

  private mark(isOpen: boolean): void {
    if (this.current === this.head) this.inHead = isOpen;
    else if (this.current === this.body) this.inBody = isOpen;
  }
}
