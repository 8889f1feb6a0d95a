import type { PageNode } from '../../markup/page-tree.js';
import { declarationsOf } from '../article/declarations.js';
import type { DateStyle } from './find-dates.js';

const MONTH_FIRST = /^(?:en(?:[-_](?:us|ca|ph|en))?|(?:ja|zh|ko|fil)(?:[-_].*)?)$/i;
const ENGLISH_WORD = /^(?:the|and|of|to|is|that|for|with|it|are|this|on|at|by|from|you|we|has|have|its)$/;
const SAMPLED_WORDS = 200;
const FEWEST_WORDS = 12;
const SHORTEST_SENTENCE = 50;
const LEAST_ENGLISH_SHARE = 0.04;

/** Many pages declare no language, or keep the English of their template. */
function isOtherThanEnglish({ tree }: PageNode): boolean {
  const words: string[] = [];
  for (const { kind, value, parent } of tree.nodes) {
    if (words.length >= SAMPLED_WORDS) break;
    if (kind !== 'text' || value.length < SHORTEST_SENTENCE || !/^(?:p|div|td)$/.test(parent?.name ?? '')) continue;
    const text = value.slice(0, 1000).toLowerCase();
    if (/[.!?]/.test(text)) words.push(...(text.match(/[a-z\u00df-\u06ff]+/g) ?? []));
  }
  const english = words.filter((word) => ENGLISH_WORD.test(word));
  return words.length >= FEWEST_WORDS && english.length < words.length * LEAST_ENGLISH_SHARE;
}

export function styleOfLanguages(languages: readonly string[]): DateStyle {
  return { languages, dayFirst: MONTH_FIRST.test(languages[0] ?? 'en') ? 'never' : 'always' };
}

function readStyle(document: PageNode): DateStyle {
  const { language, meta } = declarationsOf(document);
  const [locale] = meta('og:locale');
  const declared = language === 'en' && locale?.startsWith('en') ? locale : language;
  const style = styleOfLanguages(declared ? [declared] : []);
  if (style.dayFirst === 'always' || !/^(?:en|$)/i.test(declared ?? '')) return style;
  if (isOtherThanEnglish(document)) return { ...style, dayFirst: 'always' };
  // Americans seldom write a date with dots.
  return /us$/i.test(declared ?? '') ? style : { ...style, dayFirst: 'dotted' };
}

/** How the page that holds this node writes dates, judged by its language. */
export const dateStyleOf = (node: PageNode): DateStyle => node.tree.once(readStyle);
