import type { ValueKind } from '../../model/crawl-profile.js';

const LONGEST_SHORT_TEXT = 40;
/** A long text shows its nature early, and reading all of it would cost more than the rest of the checks. */
const READ_CHARACTERS = 500;
const URL_OR_PATH = /^(?:https?:\/)?\/\S*$/;
const PLACEHOLDER = /^(?:n\/a|null|undefined|none|nan|unknown|invalid date|\[object Object\]|loading\W*|[-–—?.…]+)$/i;
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:$|[T ]\d\d:)/;
const MARKUP = /<\/?[a-z][a-z\d]*(?:\s[^<>]{0,200})?\/?>|&(?:[a-z]{2,8}|#\d{2,5}|#x[\da-f]{2,4});|\{\{.{1,60}\}\}/i;
/** Digits, with at most a currency's code or a unit beside them. */
const NUMERAL = /^\P{L}*(?:\p{L}{1,3}\P{L}*)?$/u;

/** What UTF-8's second and later bytes turn into when they are read as Latin-1 or Windows-1252. */
const TRAILING = '[\\u0080-\\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]';
const GARBLED = new RegExp(
  `\\uFFFD|[ÂÃ][\\u0080-\\u00bf]|Ã[œŸ–„]|â[€\\u0080]|[à-ï]${TRAILING}{2}[à-ï]${TRAILING}|(?:[Î-ÑØÙ]${TRAILING}){2}|(?:[РС][\\u0402-\\u040f\\u0452-\\u045f°±µ»‚Ђ]){3}|\\\\u00[a-f\\d]{2}`,
);

export function kindOf(value: unknown): ValueKind {
  if (typeof value !== 'string') return Array.isArray(value) ? 'list' : (typeof value as ValueKind);
  const text = value.slice(0, READ_CHARACTERS);
  if (URL_OR_PATH.test(text)) return text.startsWith('/') ? 'path' : 'url';
  if (PLACEHOLDER.test(text)) return 'placeholder';
  if (MARKUP.test(text)) return 'markup';
  if (text.length > LONGEST_SHORT_TEXT || !/\d/.test(text)) return 'words';
  if (ISO_DATE.test(text)) return 'date';
  return NUMERAL.test(text) ? 'numeral' : 'mixed';
}

/** Whether text was decoded with the wrong character set. */
export function isGarbled(text: string): boolean {
  return GARBLED.test(text.slice(0, READ_CHARACTERS * 4));
}

/** Two steps for each doubling. */
export function sizeStep(size: number): number {
  return Math.round(2 * Math.log2(size));
}

export function sizeAt(step: number): number {
  return 2 ** (step / 2);
}
