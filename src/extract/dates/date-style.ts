import type { PageNode } from '../../markup/page-tree.js';
import { declarationsOf } from '../article/declarations.js';
import type { DateStyle } from './find-dates.js';

const MONTH_FIRST = /^(?:en(?:[-_](?:us|ca|ph|en))?|(?:ja|zh|ko|fil)(?:[-_].*)?)$/i;
/** English-speaking countries that put the day first. Their sites often declare American English. */
const DAY_FIRST_HOST = /\.(?:uk|ie|au|nz|za|in|pk|ng|ke|sg|my|eu)$/;
const NUMERIC_DATE = /(?<![\d./])(\d\d?)([/.])(\d\d?)\2(?:19|20)\d\d(?!\d)/;
const ENGLISH_WORD = /^(?:the|and|of|to|is|that|for|with|it|are|this|on|at|by|from|you|we|has|have|its)$/;
const SAMPLED_WORDS = 200;
const FEWEST_WORDS = 12;
const SHORTEST_SENTENCE = 50;
const LEAST_ENGLISH_SHARE = 0.04;

/** Many pages declare no language, or keep the English of their template. */
function isOtherThanEnglish(texts: readonly PageNode[]): boolean {
  const words: string[] = [];
  for (const { value, parent } of texts) {
    if (words.length >= SAMPLED_WORDS) break;
    if (value.length < SHORTEST_SENTENCE || !/^(?:p|div|td)$/.test(parent?.name ?? '')) continue;
    const text = value.slice(0, 1000).toLowerCase();
    if (/[.!?]/.test(text)) words.push(...(text.match(/[a-z\u00df-\u06ff]+/g) ?? []));
  }
  const english = words.filter((word) => ENGLISH_WORD.test(word));
  return words.length >= FEWEST_WORDS && english.length < words.length * LEAST_ENGLISH_SHARE;
}

function orderOfPage(document: PageNode): DateStyle['dayFirst'] {
  const { language, meta, canonical } = declarationsOf(document);
  const [locale] = meta('og:locale');
  const declared = (language === 'en' && locale?.startsWith('en') ? locale : language) ?? 'en';
  const { dayFirst } = styleOfLanguages([declared]);
  if (dayFirst === 'always' || !/^en/i.test(declared)) return dayFirst;
  const texts = document.tree.nodes.filter(({ kind, parent }) => kind === 'text' && parent?.name !== 'script');
  if (isOtherThanEnglish(texts)) return 'always';
  // A date such as 25/12/2019 shows the order of the page's others.
  for (const { value } of texts) {
    const [, first, , second] = NUMERIC_DATE.exec(value) ?? [];
    if (Number(first) > 12 !== Number(second) > 12) return Number(first) > 12 ? 'always' : 'never';
  }
  if (DAY_FIRST_HOST.test(URL.parse(canonical ?? '')?.hostname ?? '')) return 'always';
  // Americans seldom write a date with dots.
  return /us$/i.test(declared) ? 'never' : 'dotted';
}

export function styleOfLanguages(languages: readonly string[]): DateStyle {
  return { languages, dayFirst: MONTH_FIRST.test(languages[0] ?? 'en') ? 'never' : 'always' };
}

// A class, because V8 puts the getter of an object literal in the old generation, from where it would keep the page alive.
class PageDateStyle implements DateStyle {
  readonly languages: readonly string[];

  constructor(private readonly node: PageNode) {
    const { language } = declarationsOf(node);
    this.languages = language ? [language] : [];
  }

  get dayFirst(): DateStyle['dayFirst'] {
    return this.node.tree.once(orderOfPage);
  }
}

/** How the page that holds this node writes dates. Its text is read only once a date's order is in doubt. */
export const dateStyleOf = (node: PageNode): DateStyle => new PageDateStyle(node);
