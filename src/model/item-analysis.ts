import * as z from 'zod';
import { crawlSummary, crawlView } from './crawl-views.js';
import { flag, listOf, maybeNumber, maybeText, number, text, type View } from './view-parts.js';

export type ValueType = keyof FieldProfile['types'];
export type FieldProfile = View<typeof fieldProfile>;
const fieldProfile = z.object({
  field: text.describe('As in `price`, `seller.name` or `reviews[].stars`'),
  of: number.describe('The items, or for a nested field the objects, that could have had it'),
  filled: number,
  missing: number.describe('Absent, null or blank'),
  emptyLists: number,
  fillRate: number.describe('From 0 to 1'),
  earlierFillRate: maybeNumber,
  types: z.partialRecord(z.enum(['text', 'number', 'boolean', 'list', 'object']), number),
  sample: maybeText,
});

export type FieldFinding = View<typeof fieldFinding>;
const fieldFinding = z.object({
  kind: z.enum(['fell', 'mixed-types', 'missing', 'empty-lists']),
  field: text,
  message: text,
  url: maybeText.describe('The page of an item that shows it'),
});

export type ItemAnalysis = View<typeof itemAnalysis>;
export const itemAnalysis = crawlView.extend({
  items: number,
  comparedWith: crawlSummary.nullable().describe('The last crawl before it that published an item'),
  fields: listOf(fieldProfile),
  findings: listOf(fieldFinding).describe('The gravest first'),
  truncated: flag.describe('There were more fields than are tracked'),
});
