import { outerHtml } from '../../markup/outer-html.js';
import type { Match, PageNode, Query } from '../../markup/page-tree.js';
import { alongAxis, outermost } from '../../markup/selectors/axes.js';
import { compileCss } from '../../markup/selectors/css.js';
import { compileXpath } from '../../markup/selectors/xpath.js';
import type { Directive, Json } from '../../model/definition.js';
import type { Fields } from '../page-reader.js';
import type { FieldSource } from './field-source.js';
import { compileProcessors } from './processors.js';
import { strip } from './python-text.js';

type Reader<Value> = (node: PageNode, source: FieldSource) => Value;

function stringOf(match: Match): string {
  if (typeof match === 'string') return match;
  return match.kind === 'text' || match.kind === 'attribute' ? match.value : outerHtml(match);
}

function joinedText(matches: readonly Match[]): string | null {
  const texts = outermost(matches.filter((match) => typeof match !== 'string'))
    .flatMap((node) => alongAxis(node, 'descendant-or-self', ({ kind }) => kind === 'text' || kind === 'attribute'))
    .map((node) => node.value);
  const scalars = matches.filter((match) => typeof match === 'string');
  return [...scalars, ...texts].map(strip).filter(Boolean).join(' ') || null;
}

async function compileSelection(directive: Directive, query: Query): Promise<Reader<Json>> {
  if (directive.json_path) {
    const { compileEmbedded } = await import('../json/json-fields.js');
    const read = await compileEmbedded(directive, { compileMarkup: compileDirective });
    return (node, source) => read(query(node), source);
  }
  if (directive.to_text) return (node, { budget }) => budget.spend(joinedText(query(node)));
  const convert = directive.to_markdown ? (await import('../article/markdown.js')).toMarkdown : (html: string) => html;
  if (directive.get_all && !directive.to_markdown) {
    return (node, { budget }) => query(node).map((match) => budget.spend(stringOf(match)));
  }
  return (node, { budget }) => {
    const [first] = query(node);
    return first === undefined ? null : budget.spend(convert(stringOf(first)));
  };
}

async function compileValue(directive: Directive): Promise<Reader<Json>> {
  const { type, selector, extract = {}, from, css, xpath } = directive;
  if (type === 'nested_list' && selector) {
    const [findRows, readRow] = [compileCss(selector), await compileFields(extract)];
    return (node, source) => findRows(node).map((row) => readRow(row, source));
  }
  if (from) return (_, source) => source.computed(from);
  if (css) return compileSelection(directive, compileCss(css));
  return xpath ? compileSelection(directive, compileXpath(xpath)) : () => null;
}

export async function compileDirective(directive: Directive): Promise<Reader<Json>> {
  // It keeps its place in the item, until its own request fills it.
  if (directive.type === 'ajax_nested_list') return () => null;
  const [read, process] = await Promise.all([compileValue(directive), compileProcessors(directive.processors ?? [])]);
  return (node, source) => process(read(node, source), node);
}

export async function compileFields(directives: Record<string, Directive>): Promise<Reader<Fields>> {
  const readers = await Promise.all(
    Object.entries(directives).map(async ([name, directive]) => [name, await compileDirective(directive)] as const),
  );
  return (node, source) => Object.fromEntries(readers.map(([name, read]) => [name, read(node, source)]));
}
