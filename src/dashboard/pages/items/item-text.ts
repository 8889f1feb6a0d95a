// How items of any shape become the cells of a table.
import { readableUrl } from '../../../text/readable-url.js';
import { shortened } from '../../../text/wording.js';

export type Item = Readonly<Record<string, unknown>>;

const MOST_COLUMNS = 6;
const EXCERPT_LENGTH = 160;
/** What is kept of a long text before the word that was searched for. */
const LEAD_LENGTH = 20;
/** What tells an item from the others comes first, and what every item has alike comes last. */
const RANKS = new Map([
  ['title', -2],
  ['name', -2],
  ['url', -1],
  ['scraped_at', 1],
  ['spider_name', 2],
]);

export function isUrl(value: unknown): value is string {
  return typeof value === 'string' && /^https?:\/\/\S+$/i.test(value);
}

export function valueText(value: unknown): string {
  if (typeof value === 'string') return isUrl(value) ? readableUrl(value) : value;
  const isWords = Array.isArray(value) && value.length > 0 && value.every((part) => typeof part === 'string');
  return isWords ? value.map(valueText).join(', ') : JSON.stringify(value);
}

/** The start of a text, or the part where a search found it. */
export function excerpt(text: string, typed: string): string {
  const lower = typed ? text.toLowerCase() : '';
  const places = typed
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => lower.indexOf(word));
  const at = places.find((place) => place >= 0) ?? 0;
  const isFar = at > 2 * LEAD_LENGTH && text.length > EXCERPT_LENGTH / 2;
  return shortened(isFar ? `…${text.slice(at - LEAD_LENGTH).toWellFormed()}` : text, EXCERPT_LENGTH);
}

/** The fields that get a column, and how many others these items have. */
export function fieldsOf(items: readonly Item[]): { shown: string[]; others: number } {
  const all = [...new Set(items.flatMap((item) => Object.keys(item)))];
  const ranked = all.sort((one, other) => (RANKS.get(one) ?? 0) - (RANKS.get(other) ?? 0));
  const shown = ranked.filter((field) => field !== 'spider_name').slice(0, MOST_COLUMNS);
  return { shown, others: all.length - shown.length };
}
