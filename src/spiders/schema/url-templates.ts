import * as z from 'zod';
import type { TemplateVariable, UrlTemplate } from '../../model/definition.js';
import { formPairs } from '../../text/form-data.js';
import { compileStrptime } from '../../text/strptime.js';
import { isObject, quoted, suggestion } from '../problem.js';
import { foreignPartOf } from '../unsupported.js';
import {
  exactly,
  flag,
  formFields,
  integer,
  isCalendarDate,
  keys,
  named,
  positiveCount,
  text,
  withoutAbsent,
} from './values.js';

const date = z.string().refine(isCalendarDate, {
  error: ({ input }) => `${quoted(input)} is not a date; write it like 2025-01-31, or as "format" says`,
});

/** ScrapAI writes the first and the last day in the variable's own format. */
function withCalendarDates(given: unknown): unknown {
  if (!isObject(given) || given.type !== 'date' || typeof given.format !== 'string') return given;
  const parse = compileStrptime(given.format.replaceAll('%-', '%'));
  const day = (typed: unknown): unknown =>
    isCalendarDate(String(typed)) ? typed : (parse(String(typed))?.slice(0, 10) ?? typed);
  return { ...given, from: day(given.from), to: day(given.to) };
}

function isEmptySpan(variable: TemplateVariable): boolean {
  if (variable.type === 'list') return false;
  const descends = variable.type === 'range' && (variable.step ?? 1) < 0;
  return descends ? variable.from < variable.to : variable.from > variable.to;
}

const variable: z.ZodType<TemplateVariable> = z
  .preprocess(
    (value) => withCalendarDates(withoutAbsent(value)),
    z.discriminatedUnion('type', [
      exactly({
        type: z.literal('list').describe('Each of the values'),
        values: z
          .array(z.union([z.string(), z.number()]))
          .min(1)
          .describe('Texts or numbers'),
      }),
      exactly({
        type: z.literal('range').describe('Whole numbers'),
        from: integer.describe('The first number'),
        to: integer.describe('The last number, included'),
        step: integer
          .refine((step) => step !== 0, 'is 0; make it 1 or more')
          .optional()
          .describe('1 by default'),
      }),
      exactly({
        type: z.literal('date').describe('Calendar days'),
        from: date.describe('The first day, like 2025-01-31 or in format'),
        to: date.describe('The last day, included'),
        format: text.optional().describe('As for strftime, such as %Y/%m/%d'),
        step_days: positiveCount.optional().describe('1 by default'),
      }),
    ]),
  )
  .refine((span) => !isEmptySpan(span), 'never gets from "from" to "to"; swap them');

function checkTemplate({ template, vars = {}, method, formdata }: UrlTemplate, context: z.RefinementCtx): void {
  const complain = (path: string[], message: string): void => context.addIssue({ code: 'custom', path, message });
  const checkNames = (path: string[], placeholders: Iterable<RegExpMatchArray>): void => {
    const known = Object.keys(vars);
    for (const [, name = ''] of placeholders) {
      if (known.includes(name)) continue;
      complain(path, `{${name}} is not in "vars"; ${known.length > 0 ? suggestion(name, known) : 'add it there'}`);
    }
  };
  if (!/^(?:https?:\/\/|\{)/i.test(template)) {
    complain(['template'], 'is not a web address; start it with https:// or http://');
  }
  checkNames(['template'], template.matchAll(/(?<!\{)\{(\w+)(?::[^{}]*)?\}/g));
  const form = formPairs(formdata);
  for (const [name, value] of form) checkNames(['formdata', name], value.matchAll(/\{(\w+)\}/g));
  if (form.length > 0 && /^get$/i.test(method ?? 'get'))
    complain(['formdata'], 'is sent only with "method": "POST"; add that');
}

const template = text.describe('A URL with {name} for each variable');

const ownTemplate = keys({
  template,
  vars: named(variable).optional().describe('Every combination gives a request'),
  callback: text.optional().describe('parse_article, or a key of callbacks'),
  follow: flag.optional().describe('Follow the links on these pages'),
  method: text.optional().describe('GET or POST; any other needs an external command'),
  formdata: formFields.optional().describe('The form that a POST sends; its values may hold {name}'),
}).superRefine(checkTemplate);

/** Only an external command can send these, so their other keys are its business. */
const otherTemplate = z
  .looseObject({ template, method: z.string().describe('A request that only an external command can send') })
  .refine((given) => !/^get$/i.test(given.method) && foreignPartOf(withoutAbsent(given) as UrlTemplate) !== null, {
    abort: true,
  });

export const urlTemplate: z.ZodType<UrlTemplate> = z.union([ownTemplate, otherTemplate], {
  error: ({ input }) => `is ${quoted(input)}; write an object with "template" and "vars"`,
});
