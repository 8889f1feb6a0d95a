// What is kept of a page's items, to tell later whether it has changed and whether another page is the same one.
import { hash } from 'node:crypto';
import { lettersAndDigits, singleSpaced } from '../../text/letters.js';
import { similarity, sketchOf } from './text-sketch.js';

type Item = Readonly<Record<string, unknown>>;

export interface Fingerprint {
  /** Of all that counts as a change. */
  readonly digest: string;
  /** In lower case. */
  readonly title: string | null;
  /** A digest of an article's letters and digits, or of the whole of any other item. */
  readonly text: string;
  /** A digest of the fields that the definition adds to an article. */
  readonly rest: string | null;
  readonly sketch: Buffer | null;
  /** The item's `published_date`, in milliseconds. */
  readonly datedAt: number | null;
}

export const FINGERPRINT_COLUMNS = 'digest, title, text, rest, sketch, dated_at';
export const FINGERPRINT = 'digest, title, text, rest, sketch, dated_at AS datedAt';

const STAMPS = new Set(['url', 'spider_name', 'scraped_at']);
/** They repeat the text, come from around it, or move without it, as a date read from "2 hours ago" does. */
const ARTICLE_FIELDS = new Set([
  ...STAMPS,
  ...['title', 'content', 'author', 'published_date', 'modified_date', 'canonical_url', 'content_hash', 'language'],
  ...['tags', 'markdown', 'html', 'clean_html', 'top_image', 'description', 'site_name'],
]);
const COUNTER =
  /\b(?:\d[\d.,]*k?|an?) (?:(?:sec(?:ond)?|min(?:ute)?|hour|day|week|month)s? ago|(?:view|comment|share|like|read)s?)\b/gi;
const SHORT_LINE = /^.{1,50}$/gm;
const LONGEST_TITLE = 200;
const LEAST_FOR_COPY = 0.75;
const LEAST_FOR_EDIT = 0.5;
/** Two readings of one date may differ by a time zone. */
const SAME_DATE_MS = 14 * 3_600_000;

const hashed = (value: unknown): string => hash('sha256', JSON.stringify(value), 'base64url').slice(0, 16);
const tidy = (value: unknown): string => (typeof value === 'string' ? singleSpaced(value).trim() : '');

function fieldsOf(item: Item, leftOut: ReadonlySet<string>): [string, unknown][] {
  return Object.entries(item)
    .filter(([name]) => !leftOut.has(name))
    .sort(([one], [other]) => (one < other ? -1 : 1));
}

/** A line such as "Updated 5 minutes ago" or "312 views" is furniture, even inside the article. */
function steadyText(content: string): string {
  return tidy(content.replace(SHORT_LINE, (line) => (/[.!?]$/.test(line) ? line : line.replace(COUNTER, ''))));
}

export function fingerprintOf(items: readonly Item[]): Fingerprint {
  const [first = {}] = items;
  const headline = tidy(first.title ?? first.headline ?? first.name);
  const title = headline.toLowerCase().slice(0, LONGEST_TITLE) || null;
  const date = tidy(first.published_date);
  const datedAt = (/\d{4}/.test(date) && Date.parse(date)) || null;
  if (items.length > 1 || typeof first.content !== 'string') {
    const digest = hashed(items.map((item) => fieldsOf(item, STAMPS)));
    return { digest, title, text: digest, rest: null, sketch: null, datedAt };
  }
  const content = steadyText(first.content);
  const [text, rest] = [hashed(lettersAndDigits(content)), hashed(fieldsOf(first, ARTICLE_FIELDS))];
  return {
    digest: hashed([headline, first.author, content, rest]),
    title,
    text,
    rest,
    sketch: sketchOf(content),
    datedAt,
  };
}

/** Another release or definition may read a title or a byline otherwise, and that is no change of the page. */
export function hasChanged(before: Fingerprint, now: Fingerprint, isSameRecipe: boolean): boolean {
  if (isSameRecipe) return before.digest !== now.digest;
  const [old, title] = [before.title ?? '', now.title ?? ''];
  return before.text !== now.text || before.rest !== now.rest || !(old.includes(title) || title.includes(old));
}

/** Whether nothing is lost by keeping only one of the two. */
export function isCopy(one: Fingerprint, other: Fingerprint): boolean {
  const areDaysApart = one.datedAt && other.datedAt && Math.abs(one.datedAt - other.datedAt) > SAME_DATE_MS;
  if (areDaysApart || one.title !== other.title || one.rest !== other.rest) return false;
  return one.text === other.text || similarity(one.sketch, other.sketch) >= LEAST_FOR_COPY;
}

/** For a page that redirects to another: whether the other is the same page, perhaps edited. */
export function isEdition(one: Fingerprint, other: Fingerprint): boolean {
  if (one.text === other.text || (one.title !== null && one.title === other.title)) return true;
  return similarity(one.sketch, other.sketch) >= LEAST_FOR_EDIT;
}
