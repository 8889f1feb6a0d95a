import type { Match, PageNode } from '../../markup/page-tree.js';
import { parseMarkup } from '../../markup/parse-markup.js';
import { alongAxis } from '../../markup/selectors/axes.js';
import type { Directive, Json } from '../../model/definition.js';
import { compileJsonPath } from '../../text/json-path.js';
import { plainText } from '../article/plain-text.js';
import type { FieldSource } from '../fields/field-source.js';
import { compileProcessors } from '../fields/processors.js';
import type { Fields } from '../page-reader.js';
import { parseEmbedded } from './parse-json.js';

export type JsonReader<Value> = (value: Json, source: FieldSource) => Value;

export interface JsonOptions {
  /** Compiles a directive for the markup that a value holds. */
  compileMarkup(directive: Directive): Promise<(node: PageNode, source: FieldSource) => Json>;
  /** As ScrapAI does for the JSON of an `ajax_nested_list`. */
  readonly stripsTags?: boolean;
}

export const asList = (value: Json): Json[] => (Array.isArray(value) ? value : value === null ? [] : [value]);

const isCode = ({ name }: PageNode): boolean => name === 'script' || name === 'style';
const withoutTags = (text: string): string => (text.includes('<') ? text.replace(/<[^<>]+>/g, '').trim() : text);

async function converterOf(directive: Directive, stripsTags: boolean): Promise<(html: string) => string> {
  if (directive.to_text) return (html) => plainText(parseMarkup(html.replaceAll('\0', '')).root, isCode);
  if (directive.to_markdown) return (await import('../article/markdown.js')).toMarkdown;
  return stripsTags ? withoutTags : (html) => html;
}

/** What becomes of the value at a directive's `json_path`. */
async function compileShape(directive: Directive, options: JsonOptions): Promise<JsonReader<Json>> {
  const { type, selector, extract = {}, css, xpath, get_all } = directive;
  if (css || xpath || selector) {
    const read = await options.compileMarkup({ ...directive, json_path: undefined, processors: [] });
    return (value, source) => read(parseMarkup(typeof value === 'string' ? value : '').root, source);
  }
  if (type === 'nested_list') {
    const readRow = await compileJsonFields(extract, options);
    return (value, source) => asList(value).map((row) => readRow(row, source));
  }
  const convert = await converterOf(directive, options.stripsTags ?? false);
  const converted = (value: Json): Json => (typeof value === 'string' ? convert(value) : value);
  return (value, { budget }) => {
    const found = get_all || Array.isArray(value) ? asList(value).map(converted) : converted(value);
    budget.charge(typeof found === 'string' ? found.length : (JSON.stringify(found)?.length ?? 0));
    return found;
  };
}

export async function compileJsonFields(
  directives: Record<string, Directive>,
  options: JsonOptions,
): Promise<JsonReader<Fields>> {
  const readers = await Promise.all(
    Object.entries(directives).map(async ([name, directive]) => {
      const find = compileJsonPath(directive.json_path ?? '@');
      const [shape, process] = [await compileShape(directive, options), await compileProcessors(directive.processors)];
      return (value: Json, source: FieldSource) => [name, process(shape(find(value), source))] as const;
    }),
  );
  return (value, source) => Object.fromEntries(readers.map((read) => read(value, source)));
}

function textOf(match: Match): string {
  if (typeof match === 'string') return match;
  if (match.kind === 'attribute') return match.value;
  const texts = alongAxis(match, 'descendant-or-self', ({ kind }) => kind === 'text');
  return texts.map(({ value }) => value).join('');
}

/** For JSON inside a page. Of several scripts, the first in which the path finds something counts. */
export async function compileEmbedded(
  directive: Directive,
  options: JsonOptions,
): Promise<(matches: readonly Match[], source: FieldSource) => Json> {
  const find = compileJsonPath(directive.json_path ?? '@');
  const shape = await compileShape({ ...directive, css: undefined, xpath: undefined }, options);
  return (matches, source) => {
    const found: Json[] = [];
    for (const match of matches) {
      const document = parseEmbedded(textOf(match));
      const value = document === null ? null : find(document);
      if (value !== null) found.push(value);
      if (!directive.get_all && asList(value).length > 0) break;
    }
    return shape(directive.get_all ? found.flatMap(asList) : (found.at(-1) ?? null), source);
  };
}
