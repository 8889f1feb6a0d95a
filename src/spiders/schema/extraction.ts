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
    exactly({ type: z.literal('strip').describe('Trim the space around a text') }),
    exactly({ type: z.literal('lowercase').describe('Put a text in lower case') }),
    exactly({
      type: z.literal('replace').describe('Replace every occurrence of old with new'),
      old: anyText.describe('The text to find'),
      new: anyText.describe('What takes its place'),
    }),
    exactly({
      type: z.literal('regex').describe('Keep one group of a match'),
      pattern: pattern.describe('A Python regular expression'),
      group: z
        .preprocess(asNumber, z.union([z.int().min(0), z.string()]))
        .optional()
        .describe('By number or name; 1 by default'),
    }),
    exactly({
      type: z.literal('cast').describe('Convert the value; null if that fails'),
      to: oneOf('int', 'float', 'str', 'bool').describe('The type to give'),
    }),
    exactly({
      type: z.literal('join').describe('Make one text of a list'),
      separator: anyText.optional().describe('A space by default'),
    }),
    exactly({
      type: z.literal('default').describe('Replace null, an empty text or an empty list'),
      default: anyJson.describe('The value to give'),
    }),
    exactly({
      type: z.literal('parse_datetime').describe('Read a date, and give it in ISO 8601'),
      format: text.optional().describe('As for strptime, such as %d/%m/%Y'),
      languages: listOf(text).optional().describe("Such as de or en-GB, in place of the page's own language"),
    }),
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
  xpath: xpath.optional().describe('An XPath, in place of css'),
  from: text.optional().describe('A computed value of the article, such as markdown or top_image'),
  get_all: flag.optional().describe('Every match, as a list'),
  to_text: flag.optional().describe('All the text inside the matches'),
  to_markdown: flag.optional().describe('The first match as Markdown'),
  type: oneOf('nested_list', 'ajax_nested_list')
    .optional()
    .describe('nested_list gives an object for each match of selector'),
  selector: css.optional().describe('The rows of a nested_list'),
  extract: z
    .lazy(() => fields)
    .optional()
    .describe('The fields of each row of a nested_list'),
  processors: listOf(processor).optional().describe('Applied to the value in order'),
  ...Object.fromEntries(
    AJAX_KEYS.map((key) => [
      key,
      z.unknown().optional().describe("For ScrapAI's ajax_nested_list, which the built-in crawler lacks"),
    ]),
  ),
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
  extract: fields.optional().describe('The fields of an item, by name'),
  iterate: keys({
    selector: css.describe('The rows of the listing'),
    follow: keys({
      url: directive.describe('Where a row has its link'),
      callback: text.describe('The callback for the linked page'),
    }).describe('The page that each row leads to'),
    url_context: named(keys({ regex: pattern.describe('Its first group is the value') }))
      .optional()
      .describe("Fields taken from the listing's URL"),
  })
    .optional()
    .describe('Follow each row of a listing, and pass its fields on'),
});
