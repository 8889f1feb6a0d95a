// What a schema cannot see: parts that are each well formed, but do not fit together.
import type { Definition, Directive } from '../model/definition.js';
import { ARTICLE_CALLBACK } from '../model/definition.js';
import { type FieldPath, type Problem, quoted, suggestion } from './problem.js';
import { type PlacedField, walkFields } from './walk-fields.js';

const MAX_LIST_DEPTH = 3;
const AUTOMATIC_FIELDS = ['title', 'content', 'author', 'published_date'];

function ajaxFault(directive: Directive): string | null {
  const { ajax_url, ajax_data, extract, selector, post_id_css, response_type = 'json_html' } = directive;
  if (!ajax_url || !extract) return 'an ajax_nested_list needs "ajax_url" and "extract"; add them';
  if (!selector && response_type === 'json_html') return 'needs "selector" for its rows, or another "response_type"';
  const needsId = JSON.stringify([ajax_url, ajax_data]).includes('{post_id}');
  return needsId && !post_id_css ? 'has {post_id}; add "post_id_css" to say where the page has it' : null;
}

function fieldFault({ path, directive, depth, inJson }: PlacedField): string | null {
  if (directive === 'auto') {
    if (inJson) return 'cannot be "auto" in JSON; give it a "json_path"';
    if (AUTOMATIC_FIELDS.includes(String(path.at(-1)))) return null;
    return `only ${AUTOMATIC_FIELDS.join(', ')} can be "auto"; give it a "css" or "xpath"`;
  }
  if (directive.type === 'ajax_nested_list') return ajaxFault(directive);
  const { json_path, css, xpath, selector } = directive;
  if (inJson && !json_path) return 'reads JSON, so it needs "json_path"; add it';
  if (!inJson && json_path && !css && !xpath && !selector) {
    return 'needs "css" for the script that holds its JSON; for a page that is all JSON, add "json": {} beside "extract"';
  }
  if (directive.type === 'nested_list') {
    if (!(selector || json_path) || !directive.extract) return 'a nested_list needs "selector" and "extract"; add them';
    return depth < MAX_LIST_DEPTH ? null : `lists nest at most ${MAX_LIST_DEPTH} deep; flatten it`;
  }
  if (css || xpath || directive.from || (json_path && !selector)) return null;
  return selector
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
  for (const [index, { json, extract }] of (definition.sections ?? []).entries()) {
    const message = 'cannot be "auto" in JSON; give each field a "json_path", or leave it out to keep whole entries';
    if (json && extract === 'auto') problems.push({ path: ['sections', index, 'extract'], message });
  }
  const callbacks = definition.callbacks ?? {};
  for (const [name, { extract = {}, iterate, json }] of Object.entries(callbacks)) {
    if (json && iterate) {
      problems.push({ path: ['callbacks', name, 'iterate'], message: 'is for HTML; use "follow" in "json" instead' });
    } else if (Object.keys(extract).length === 0 && !iterate && !json) {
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
