import { createHash } from 'node:crypto';

export interface PageContent {
  readonly title: string | null;
  readonly text: string;
  readonly markdown: string | null;
  readonly language: string | null;
}

type Item = Readonly<Record<string, unknown>>;

/** A listing with thousands of items stays one page of bounded size. */
export const MAX_ITEM_TEXT = 2_000_000;
const MAX_NESTING = 20;
const TITLE_FIELDS = ['title', 'headline', 'name'];
const NO_PROSE = new Set(['url', 'spider_name', 'scraped_at', 'markdown', 'html', 'clean_html', 'language']);
const ADDRESS_OR_DATE = /^(?:https?:\/\/\S+|\d{4}-\d\d-\d\d(?:T\S+)?)$/;

export function digestOf({ title, text, markdown }: PageContent): string {
  return createHash('sha256')
    .update(JSON.stringify([title, text, markdown]))
    .digest('base64url')
    .slice(0, 22);
}

function textsIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'number') return [String(value)];
  if (typeof value === 'string') return value.trim() === '' || ADDRESS_OR_DATE.test(value) ? [] : [value.trim()];
  if (typeof value !== 'object' || value === null || depth > MAX_NESTING) return [];
  return Object.values(value).flatMap((inner) => textsIn(inner, depth + 1));
}

/** The items that a spider made of one page, as a page: the first one's title, and the text of every other field. */
export function contentOfItems(items: readonly Item[]): PageContent {
  const [first = {}] = items;
  const textAt = (field: string): string | null => textsIn(first[field])[0] ?? null;
  const titleField = TITLE_FIELDS.find((field) => textAt(field) !== null);
  const texts = items.flatMap((item) =>
    Object.entries(item)
      .filter(([field]) => !NO_PROSE.has(field) && !(item === first && field === titleField))
      .flatMap(([, value]) => textsIn(value)),
  );
  return {
    title: titleField === undefined ? null : textAt(titleField),
    text: texts.join('\n\n').slice(0, MAX_ITEM_TEXT),
    markdown: textAt('markdown'),
    language: textAt('language'),
  };
}
