import type { PageNode } from '../../markup/page-tree.js';

/** A range of node indexes, such as a node with all that is inside it. */
export type Span = Pick<PageNode, 'index' | 'end'>;

/** Amounts that stand at some of a page's nodes, to be summed over any span. */
export class SpanTotals {
  private readonly indexes: number[] = [];
  private readonly sums: number[] = [0];

  /** In document order. */
  add(index: number, amount: number): void {
    if (amount === 0) return;
    this.sums.push((this.sums[this.indexes.length] as number) + amount);
    this.indexes.push(index);
  }

  readonly within = ({ index, end }: Span): number => this.before(end) - this.before(index);

  private before(index: number): number {
    let low = 0;
    for (let high = this.indexes.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((this.indexes[middle] as number) < index) low = middle + 1;
      else high = middle;
    }
    return this.sums[low] as number;
  }
}
