import * as z from 'zod';
import type { TemplateVariable, UrlTemplate } from '../../model/definition.js';
import { quoted, suggestion } from '../problem.js';
import { exactly, flag, integer, isCalendarDate, keys, named, positiveCount, text, withoutAbsent } from './values.js';

const date = z.string().refine(isCalendarDate, {
  error: ({ input }) => `${quoted(input)} is not a date; write it like 2025-01-31`,
});

function isEmptySpan(variable: TemplateVariable): boolean {
  if (variable.type === 'list') return false;
  const descends = variable.type === 'range' && (variable.step ?? 1) < 0;
  return descends ? variable.from < variable.to : variable.from > variable.to;
}

const variable: z.ZodType<TemplateVariable> = z
  .preprocess(
    (value) => withoutAbsent(value),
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
        from: date.describe('The first day, like 2025-01-31'),
        to: date.describe('The last day, included'),
        format: text.optional().describe('As for strftime, such as %Y/%m/%d'),
        step_days: positiveCount.optional().describe('1 by default'),
      }),
    ]),
  )
  .refine((span) => !isEmptySpan(span), 'never gets from "from" to "to"; swap them');

function checkPlaceholders({ template, vars = {} }: UrlTemplate, context: z.RefinementCtx): void {
  const complain = (message: string): void => context.addIssue({ code: 'custom', path: ['template'], message });
  if (!/^(?:https?:\/\/|\{)/i.test(template)) complain('is not a web address; start it with https:// or http://');
  for (const [, name = ''] of template.matchAll(/(?<!\{)\{(\w+)(?::[^{}]*)?\}/g)) {
    if (Object.hasOwn(vars, name)) continue;
    const known = Object.keys(vars);
    complain(`{${name}} is not in "vars"; ${known.length > 0 ? suggestion(name, known) : 'add it there'}`);
  }
}

const template = text.describe('A URL with {name} for each variable');

const getTemplate = keys({
  template,
  vars: named(variable).optional().describe('Every combination gives a URL'),
  callback: text.optional().describe('parse_article, or a key of callbacks'),
  follow: flag.optional().describe('Follow the links on these pages'),
  method: text.optional().describe('GET; any other needs an external command'),
}).superRefine(checkPlaceholders);

/** Only an external command can send these, so their other keys are its business. */
const otherTemplate = z.looseObject({
  template,
  method: z
    .string()
    .refine((verb) => !/^get$/i.test(verb), { abort: true })
    .describe('A method other than GET, which only an external command can send'),
});

export const urlTemplate: z.ZodType<UrlTemplate> = z.union([getTemplate, otherTemplate], {
  error: ({ input }) => `is ${quoted(input)}; write an object with "template" and "vars"`,
});
