import type { Definition } from '../model/definition.js';
import { quoted, suggestion, wordPath } from './problem.js';
import { walkFields } from './walk-fields.js';

const COMPUTED_VALUES = [
  'title',
  'content',
  'author',
  'published_date',
  'markdown',
  'clean_html',
  'top_image',
  'description',
  'site_name',
  'language',
  'canonical_url',
  'modified_date',
  'tags',
];

/** Only a warning, since an external command may know other names. */
export function unknownFromWarnings(definition: Partial<Definition>): string[] {
  return [...walkFields(definition)].flatMap(({ path, directive }) => {
    const from = directive === 'auto' ? undefined : directive.from;
    if (!from || COMPUTED_VALUES.includes(from)) return [];
    return `${wordPath([...path, 'from'])}: ${quoted(from)} is unknown and gives null; ${suggestion(from, COMPUTED_VALUES)}`;
  });
}
