// How much a line looks like a part of an article.

import type { Line } from './lines.js';
import { type Span, SpanTotals } from './span-totals.js';

/** About one sentence. */
export const LEAST_WORTH = 60;

const SENTENCE_END = /[.!?。！？…:।؟]["'”“’»«)」\]]*$/;
const LONG_LINE = 120;
const SHORTEST_SENTENCE = 25;

export const endsSentence = ({ pieces }: Line): boolean =>
  SENTENCE_END.test(pieces.at(-1)?.value.trimEnd().slice(-4) ?? '');

export function isSentence(line: Line): boolean {
  const own = line.length - line.linked;
  return own * 3 > line.length && (own >= LONG_LINE || (own >= SHORTEST_SENTENCE && endsSentence(line)));
}

/** In characters. Labels and cells count for little, and links for nothing. */
export function worthOf(line: Line): number {
  const own = line.length - line.linked;
  if (isSentence(line) || line.block.name === 'pre') return own;
  return own > line.linked ? own / 4 : 0;
}

export interface Totals {
  /** The worth of the prose in a span. */
  good(span: Span): number;
  /** The length of its links. */
  poor(span: Span): number;
}

/** The sum of a measure over the lines that start in a span. */
export function totalOf(lines: readonly Line[], measure: (line: Line) => number): (span: Span) => number {
  const totals = new SpanTotals();
  for (const line of lines) totals.add(line.first.index, measure(line));
  return totals.within;
}
