// How much a line looks like a part of an article.

import type { Line } from './lines.js';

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
