// What the checks found, with what shows it.

import * as z from 'zod';
import { flag, listOf, maybeNumber, maybeText, number, text, time, type View } from './view-parts.js';
import { CHECK_NAMES } from './warnings.js';

/** An item, cut to a size that can be taken in. */
export type ShownItem = View<typeof shownItem>;
export const shownItem = z.object({
  url: maybeText,
  fields: listOf(
    z.object({
      name: text,
      value: maybeText.describe('The start of its JSON. Null if the item lacks the field'),
      marked: flag.describe('The finding is about it'),
    }),
  ),
  more: number.describe('How many fields are left out'),
});

export type Specimen = View<typeof specimen>;
const specimen = shownItem.extend({ crawl: number, startedAt: time });

export type FigureHistory = View<typeof figureHistory>;
const figureHistory = z.object({
  label: text,
  unit: z.enum(['count', 'share']).describe('A share is from 0 to 1'),
  points: listOf(
    z.object({
      run: text,
      startedAt: time.nullable(),
      value: maybeNumber.describe('Null where the crawl does not tell'),
      found: flag.describe('The crawl had this finding, and has not been accepted'),
    }),
  ).describe('Up to 14 crawls, oldest first'),
});

export type ExplainedFinding = View<typeof explainedFinding>;
const explainedFinding = z.object({
  check: z.enum(CHECK_NAMES),
  field: maybeText,
  message: text,
  history: figureHistory.nullable().describe('Null for a finding that is about no figure'),
  good: specimen.nullable(),
  bad: specimen.nullable(),
  note: maybeText.describe('Why there is no bad item, for a finding that is about items'),
});

export type SpiderFindings = View<typeof spiderFindings>;
export const spiderFindings = z.object({
  crawl: maybeNumber.describe('The held crawl, or else the last that was judged. Null if that kept its own items'),
  findings: listOf(explainedFinding).describe('Those that still stand, at most 20'),
  total: number,
});
