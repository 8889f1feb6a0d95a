import { createHash } from 'node:crypto';
import type { PageReader, Visit } from '../../extract/page-reader.js';
import type { TemplateVariable, UrlTemplate } from '../../model/definition.js';
import { DAY_MS } from '../../model/units.js';
import { formPairs } from '../../text/form-data.js';
import { marked } from '../../text/url-marks.js';
import { formatDate } from './format-date.js';

/** As in Python's str.format: `{name}`, `{name:03d}`, and doubled braces for real ones. */
const PLACEHOLDER = /\{\{|\}\}|\{(\w+)(?::0?(\d*)[^{}]*)?\}/g;
/** A form's value may be JSON, whose braces are all real. */
const FORM_PLACEHOLDER = /\{(\w+)(?::0?(\d*)d?)?\}/g;
const LONGEST_SHOWN_FORM = 200;

/** A list that is computed as it is read, so a billion values cost no memory. */
export interface Sequence<Value = string> {
  readonly length: number;
  at(index: number): Value;
}

function valuesOf(variable: TemplateVariable): Sequence {
  if (variable.type === 'list')
    return { length: variable.values.length, at: (index) => String(variable.values[index]) };
  if (variable.type === 'range') return steps(variable.from, variable.to, variable.step ?? 1, String);
  const { from, to, step_days = 1, format = '%Y-%m-%d' } = variable;
  return steps(Date.parse(from), Date.parse(to), step_days * DAY_MS, (time) => formatDate(new Date(time), format));
}

function steps(from: number, to: number, step: number, spell: (value: number) => string): Sequence {
  return { length: Math.max(0, Math.floor((to - from) / step) + 1), at: (index) => spell(from + index * step) };
}

export interface TemplateRequest {
  readonly url: string;
  /** URL-encoded. Only a POST has these two. */
  readonly form?: string;
  /** The part of the form that holds variables. */
  readonly varying?: string;
}

/** Every combination of a template's variables. The last one changes fastest. */
export function templateRequests({ template, vars = {}, method, formdata }: UrlTemplate): Sequence<TemplateRequest> {
  const fields = formPairs(formdata);
  const placeholders = [template.matchAll(PLACEHOLDER), ...fields.map(([, value]) => value.matchAll(FORM_PLACEHOLDER))];
  const used = new Set(placeholders.flatMap((found) => Array.from(found, ([, name]) => name)));
  const variables = Object.entries(vars)
    .filter(([name]) => used.has(name))
    .map(([name, variable]) => ({ name, values: valuesOf(variable) }))
    .reverse();
  return {
    length: variables.reduce((product, { values }) => product * values.length, 1),
    at(index: number): TemplateRequest {
      const chosen = new Map<string | undefined, string>();
      let rest = index;
      for (const { name, values } of variables) {
        chosen.set(name, values.at(rest % values.length));
        rest = Math.floor(rest / values.length);
      }
      const valueFor = (name?: string, width?: string): string | undefined =>
        chosen.get(name)?.padStart(Number(width ?? 0), '0');
      const url = template.replace(PLACEHOLDER, (whole, name, width) => valueFor(name, width) ?? whole.charAt(0));
      if (method?.toUpperCase() !== 'POST') return { url };
      const form = fields.map(([field, text]) => [
        field,
        text.replace(FORM_PLACEHOLDER, (whole, name, width) => valueFor(name, width) ?? whole),
      ]);
      const varying = form.filter(([, text], at) => text !== fields[at]?.[1]);
      return { url, form: String(new URLSearchParams(form)), varying: String(new URLSearchParams(varying)) };
    },
  };
}

/** Requests that differ in their form are different pages. The fixed fields, which may be secret, are only hashed. */
export function addressOf({ url, form, varying = '' }: TemplateRequest): string {
  if (form === undefined) return url;
  const digest = createHash('sha256').update(form).digest('hex').slice(0, 12);
  return marked(url, 'form', varying === '' ? digest : `${digest}&${varying.slice(0, LONGEST_SHOWN_FORM)}`);
}

/** Without a callback of its own, a generated URL is a start URL like any other. */
export function templateVisit({ callback, follow }: UrlTemplate, url: string, reader: PageReader): Visit {
  if (callback !== undefined) return { callback, follow: follow ?? false };
  const visit = reader.visitForStartUrl(url);
  return { ...visit, follow: follow ?? visit.follow };
}
