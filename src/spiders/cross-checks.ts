// What a schema cannot see: parts that are each well formed, but do not fit together.
import type { Definition } from '../model/definition.js';
import { ARTICLE_CALLBACK } from '../model/definition.js';
import { type FieldPath, type Problem, quoted, suggestion } from './problem.js';
import { type PlacedField, walkFields } from './walk-fields.js';

const MAX_LIST_DEPTH = 3;
const AUTOMATIC_FIELDS = ['title', 'content', 'author', 'published_date'];

function fieldFault({ path, directive, depth }: PlacedField): string | null {
  if (directive === 'auto') {
    if (AUTOMATIC_FIELDS.includes(String(path.at(-1)))) return null;
    return `only ${AUTOMATIC_FIELDS.join(', ')} can be "auto"; give it a "css" or "xpath"`;
  }
  if (directive.type === 'ajax_nested_list') return null;
  if (directive.type === 'nested_list') {
    if (!directive.selector || !directive.extract) return 'a nested_list needs "selector" and "extract"; add them';
    return depth < MAX_LIST_DEPTH ? null : `lists nest at most ${MAX_LIST_DEPTH} deep; flatten it`;
  }
  if (directive.css || directive.xpath || directive.from) return null;
  return directive.selector
    ? '"selector" is for lists; write "css" instead, or add "type": "nested_list"'
    : 'selects nothing; add "css" or "xpath"';
}

function callbackUses({
  rules = [],
  callbacks = {},
  settings,
}: Partial<Definition>): [FieldPath, string | undefined][] {
  type Use = [FieldPath, string | undefined];
  return [
    ...rules.map(({ callback }, index): Use => [['rules', index], callback]),
    ...Object.entries(callbacks).map(
      ([name, { iterate }]): Use => [['callbacks', name, 'iterate', 'follow'], iterate?.follow.callback],
    ),
    ...(settings?.GENERATED_URLS ?? []).map(
      ({ callback }, index): Use => [['settings', 'GENERATED_URLS', index], callback],
    ),
  ];
}

export function crossCheck(definition: Partial<Definition>): Problem[] {
  const problems: Problem[] = [];
  for (const field of walkFields(definition)) {
    const message = fieldFault(field);
    if (message) problems.push({ path: field.path, message });
  }
  const callbacks = definition.callbacks ?? {};
  for (const [name, { extract = {}, iterate }] of Object.entries(callbacks)) {
    if (Object.keys(extract).length === 0 && !iterate) {
      problems.push({ path: ['callbacks', name], message: 'extracts nothing; add "extract" or "iterate"' });
    }
  }
  const known = new Set([ARTICLE_CALLBACK, ...Object.keys(callbacks)]);
  for (const [path, name] of callbackUses(definition)) {
    if (!name || known.has(name)) continue;
    const message = `${quoted(name)} is not in "callbacks"; ${suggestion(name, [...known])}`;
    problems.push({ path: [...path, 'callback'], message });
  }
  return problems;
}
