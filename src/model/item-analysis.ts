import type { CrawlSummary, CrawlView } from './crawl-views.js';

export type ValueType = 'text' | 'number' | 'boolean' | 'list' | 'object';

export interface FieldProfile {
  /** As in `price`, `seller.name` or `reviews[].stars`. */
  readonly field: string;
  /** The items, or for a nested field the objects, that could have had it. */
  readonly of: number;
  readonly filled: number;
  /** Absent, null or blank. */
  readonly missing: number;
  readonly emptyLists: number;
  /** From 0 to 1. */
  readonly fillRate: number;
  readonly earlierFillRate: number | null;
  readonly types: Partial<Record<ValueType, number>>;
  readonly sample: string | null;
}

export interface FieldFinding {
  readonly kind: 'fell' | 'mixed-types' | 'missing' | 'empty-lists';
  readonly field: string;
  readonly message: string;
  /** The page of an item that shows it. */
  readonly url: string | null;
}

export interface ItemAnalysis extends CrawlView {
  readonly items: number;
  /** The last crawl before it that published an item. */
  readonly comparedWith: CrawlSummary | null;
  readonly fields: readonly FieldProfile[];
  /** The gravest first. */
  readonly findings: readonly FieldFinding[];
  /** There were more fields than are tracked. */
  readonly truncated: boolean;
}
