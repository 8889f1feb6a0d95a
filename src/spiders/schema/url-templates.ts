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
      exactly({ type: z.literal('list'), values: z.array(z.union([z.string(), z.number()])).min(1) }),
      exactly({
        type: z.literal('range'),
        from: integer,
        to: integer,
        step: integer.refine((step) => step !== 0, 'is 0; make it 1 or more').optional(),
      }),
      exactly({
        type: z.literal('date'),
        from: date,
        to: date,
        format: text.optional(),
        step_days: positiveCount.optional(),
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

const getTemplate = keys({
  template: text.describe('A URL with {name} for each variable'),
  vars: named(variable).optional(),
  callback: text.optional(),
  follow: flag.optional(),
  method: text.optional(),
}).superRefine(checkPlaceholders);

/** Only an external command can send these, so their other keys are its business. */
const otherTemplate = z.looseObject({
  template: text,
  method: z.string().refine((verb) => !/^get$/i.test(verb), { abort: true }),
});

export const urlTemplate: z.ZodType<UrlTemplate> = z.union([getTemplate, otherTemplate], {
  error: ({ input }) => `is ${quoted(input)}; write an object with "template" and "vars"`,
});
