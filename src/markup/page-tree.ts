// The tree that selectors run on. Its nodes lie in one array in document order, so a subtree is a range of that
// array and no walk needs recursion.
//
// The tree, its parser and the CSS and XPath evaluators are our own because definitions are written for Scrapy, and
// must select what they select there. htmlparser2 and parse5 repair sloppy HTML differently from Scrapy's libxml2,
// and selectors need parsel's scoping, pseudo-elements and functions. The tests compare all three with Scrapy.

export type NodeKind = 'document' | 'element' | 'text' | 'comment' | 'attribute';

export interface Attribute {
  readonly name: string;
  /** Null where the page gives the name alone. */
  readonly value: string | null;
}

export class PageTree {
  readonly nodes: PageNode[] = [];
  // Kept here because a WeakMap keyed by trees would carry every page into the old generation.
  private readonly results = new Map<unknown, unknown>();

  constructor(readonly isXml: boolean) {}

  /** The first element of this name that passes a test. */
  first(name: string, test: (element: PageNode) => unknown): PageNode | undefined {
    const { nodes } = this;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index] as PageNode;
      if (node.name === name && test(node)) return node;
    }
    return undefined;
  }

  /** The result of `compute`, which runs once for this page. */
  once<Result>(compute: (document: PageNode) => Result): Result {
    if (!this.results.has(compute)) this.results.set(compute, compute(this.nodes[0] as PageNode));
    return this.results.get(compute) as Result;
  }
}

/** Cut from a list of objects, so that V8 takes it for the same kind of array as the others. */
export const NO_ATTRIBUTES: readonly Attribute[] = [{ name: '', value: null }].slice(1);

export class PageNode {
  attributes: readonly Attribute[] = NO_ATTRIBUTES;
  previous: PageNode | null = null;
  lastChild: PageNode | null = null;
  /** The index after the last descendant. */
  end: number;
  /** An attribute shares its element's index, and is told apart by this. */
  slot = 0;

  constructor(
    readonly tree: PageTree,
    readonly parent: PageNode | null,
    readonly index: number,
    readonly kind: NodeKind,
    readonly name: string,
    public value: string,
  ) {
    this.end = index + 1;
  }

  get firstChild(): PageNode | null {
    return this.lastChild && (this.tree.nodes[this.index + 1] ?? null);
  }

  get next(): PageNode | null {
    if (this.kind === 'attribute' || !this.parent || this.end >= this.parent.end) return null;
    return this.tree.nodes[this.end] ?? null;
  }

  attribute(name: string): string | undefined {
    const { attributes } = this;
    for (let at = 0; at < attributes.length; at++) {
      const attribute = attributes[at] as Attribute;
      if (attribute.name === name) return attribute.value ?? '';
    }
    return undefined;
  }

  /** XPath's string value: for an element, all the text inside it. */
  text(): string {
    if (this.kind !== 'element' && this.kind !== 'document') return this.value;
    let text = '';
    for (let index = this.index + 1; index < this.end; index++) {
      const node = this.tree.nodes[index];
      if (node?.kind === 'text') text += node.value;
    }
    return text;
  }
}

/** A match is a node or, from an XPath such as `count(//a)`, a string. */
export type Match = PageNode | string;

/** A compiled selector. It gives its matches in document order. */
export type Query = (context: PageNode) => readonly Match[];
