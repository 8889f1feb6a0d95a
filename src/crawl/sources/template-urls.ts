import type { TemplateVariable, UrlTemplate } from '../../model/definition.js';
import { DAY_MS } from '../../model/units.js';
import { formatDate } from './format-date.js';

/** As in Python's str.format: `{name}`, `{name:03d}`, and doubled braces for real ones. */
const PLACEHOLDER = /\{\{|\}\}|\{(\w+)(?::0?(\d*)[^{}]*)?\}/g;

/** A list that is computed as it is read, so a billion values cost no memory. */
export interface Sequence {
  readonly length: number;
  at(index: number): string;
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

/** Every combination of a template's variables. The last one changes fastest. */
export function templateUrls({ template, vars = {} }: UrlTemplate): Sequence {
  const used = new Set(Array.from(template.matchAll(PLACEHOLDER), ([, name]) => name));
  const variables = Object.entries(vars)
    .filter(([name]) => used.has(name))
    .map(([name, variable]) => ({ name, values: valuesOf(variable) }))
    .reverse();
  return {
    length: variables.reduce((product, { values }) => product * values.length, 1),
    at(index: number): string {
      const chosen = new Map<string | undefined, string>();
      let rest = index;
      for (const { name, values } of variables) {
        chosen.set(name, values.at(rest % values.length));
        rest = Math.floor(rest / values.length);
      }
      return template.replace(
        PLACEHOLDER,
        (whole, name?: string, width?: string) =>
          chosen.get(name)?.padStart(Number(width ?? 0), '0') ?? whole.charAt(0),
      );
    },
  };
}
