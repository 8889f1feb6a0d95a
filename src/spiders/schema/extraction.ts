import * as z from 'zod';
import type { Callback, Directive, Json, JsonSource, Processor } from '../../model/definition.js';
import { isObject, quoted } from '../problem.js';
import { asNumber, asWord } from '../spellings.js';
import {
  anyText,
  count,
  css,
  exactly,
  flag,
  formFields,
  jsonPath,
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

const ajaxKeys = {
  ajax_url: text.optional().describe('Where an ajax_nested_list asks; it may be relative, and hold {post_id}'),
  ajax_method: text
    .refine((method) => /^(?:get|post)$/i.test(method), {
      error: ({ input }) => `is ${quoted(input)}; write GET or POST`,
    })
    .optional()
    .describe('GET or POST; POST by default'),
  ajax_data: formFields.optional().describe('The form or the query to send; its values may hold {post_id}'),
  ajax_per_page: count.optional().describe('Send per_page and page, and go on while pages are full'),
  post_id_css: css.optional().describe('Where the page has the value for {post_id}'),
  post_id_regex: pattern.optional().describe('Its first group, in what post_id_css selects, is the value'),
  response_type: oneOf('json_html', 'json_array', 'json_object').optional().describe('json_html by default'),
  response_json_field: jsonPath.optional().describe('Where the answer has its markup, list or object'),
  nest_replies: flag.optional().describe('Put each row under its parent'),
  comment_id_field: text.optional().describe("The field with a row's id; comment_id by default"),
  parent_id_field: text.optional().describe("The field with its parent's id; parent_id by default"),
  replies_field: text.optional().describe('The field to put its replies in; replies by default'),
};

export const jsonSource: z.ZodType<JsonSource> = keys({
  items: jsonPath
    .optional()
    .describe('JMESPath for the entries, each of which gives an item; the whole answer by default'),
  follow: jsonPath.optional().describe('JMESPath for the URLs to read next'),
});

const directiveKeys: z.ZodType<Directive> = keys({
  css: css.optional().describe('A CSS selector, with ::text or ::attr(name)'),
  xpath: xpath.optional().describe('An XPath, in place of css'),
  json_path: jsonPath.optional().describe('JMESPath or a dotted path, into JSON or into the script that css selects'),
  from: text.optional().describe('A computed value of the article, such as markdown or top_image'),
  get_all: flag.optional().describe('Every match, as a list'),
  to_text: flag.optional().describe('All the text inside the matches'),
  to_markdown: flag.optional().describe('The first match as Markdown'),
  type: oneOf('nested_list', 'ajax_nested_list')
    .optional()
    .describe('nested_list gives an object for each row; ajax_nested_list gets its rows by a further request'),
  selector: css.optional().describe('The rows of a nested_list'),
  extract: z
    .lazy(() => fields)
    .optional()
    .describe('The fields of each row of a nested_list'),
  processors: listOf(processor).optional().describe('Applied to the value in order'),
  ...ajaxKeys,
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
  json: jsonSource.optional().describe('These pages are JSON'),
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
