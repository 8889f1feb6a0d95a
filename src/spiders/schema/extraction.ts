import * as z from 'zod';
import type { Callback, Directive, Json, Processor } from '../../model/definition.js';
import { isObject, quoted } from '../problem.js';
import { asNumber, asWord } from '../spellings.js';
import {
  anyText,
  css,
  exactly,
  flag,
  keys,
  listOf,
  named,
  oneOf,
  pattern,
  text,
  withoutAbsent,
  xpath,
} from './values.js';

const anyJson = z.unknown() as z.ZodType<Json>;

function asProcessor(value: unknown): unknown {
  const given = typeof value === 'string' ? { type: value } : value;
  if (!isObject(given)) return given;
  const type = asWord(given.type);
  return withoutAbsent({ ...(type === 'default' && { default: null }), ...given, type });
}

const processor: z.ZodType<Processor> = z.preprocess(
  asProcessor,
  z.discriminatedUnion('type', [
    exactly({ type: z.literal('strip') }),
    exactly({ type: z.literal('lowercase') }),
    exactly({ type: z.literal('replace'), old: anyText, new: anyText }),
    exactly({
      type: z.literal('regex'),
      pattern,
      group: z.preprocess(asNumber, z.union([z.int().min(0), z.string()])).optional(),
    }),
    exactly({ type: z.literal('cast'), to: oneOf('int', 'float', 'str', 'bool') }),
    exactly({ type: z.literal('join'), separator: anyText.optional() }),
    exactly({ type: z.literal('default'), default: anyJson }),
    exactly({ type: z.literal('parse_datetime'), format: text.optional(), languages: listOf(text).optional() }),
  ]),
);

/** Kept so that the definition stays whole for ScrapAI, whose `ajax_nested_list` reads them. */
const AJAX_KEYS = [
  'ajax_url',
  'ajax_data',
  'ajax_method',
  'ajax_per_page',
  'post_id_css',
  'post_id_regex',
  'response_type',
  'response_json_field',
  'json_path',
  'nest_replies',
  'comment_id_field',
  'parent_id_field',
  'replies_field',
];

const directiveKeys: z.ZodType<Directive> = keys({
  css: css.optional().describe('A CSS selector, with ::text or ::attr(name)'),
  xpath: xpath.optional(),
  from: text.optional().describe('A computed value of the article, such as markdown or top_image'),
  get_all: flag.optional().describe('Every match, as a list'),
  to_text: flag.optional(),
  to_markdown: flag.optional(),
  type: oneOf('nested_list', 'ajax_nested_list').optional(),
  selector: css.optional().describe('The rows of a nested_list'),
  extract: z.lazy(() => fields).optional(),
  processors: listOf(processor).optional(),
  ...Object.fromEntries(AJAX_KEYS.map((key) => [key, z.unknown().optional()])),
}).meta({ id: 'field' });

function wordNoDirective({ input }: { input?: unknown }): string {
  return `is ${quoted(input)}; write a field like { "css": "h1::text" }`;
}

export const directive: z.ZodType<Directive> = z.preprocess((value, context) => {
  if (!isObject(value)) context.addIssue({ code: 'custom', message: wordNoDirective({ input: value }) });
  return value;
}, directiveKeys);

export const fields: z.ZodType<Record<string, Directive>> = named(directive);

export const sectionExtract: z.ZodType<'auto' | Record<string, Directive | 'auto'>> = z.union(
  [z.literal('auto'), named(z.union([z.literal('auto'), directiveKeys], { error: wordNoDirective }))],
  { error: ({ input }) => `is ${quoted(input)}; write "auto", or an object of fields` },
);

export const callback: z.ZodType<Callback> = keys({
  extract: fields.optional(),
  iterate: keys({
    selector: css,
    follow: keys({ url: directive, callback: text }),
    url_context: named(keys({ regex: pattern })).optional(),
  }).optional(),
});
