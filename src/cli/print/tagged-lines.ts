import type { FleetJob } from '../../fleet/launcher.js';
import { printable } from '../../text/printable.js';

const DEFAULT_TAG = '[{}]';
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
const NEEDS_CLEANING = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;

/** What goes before each of a job's lines. `{.}` is the whole name, unlike in GNU parallel. */
export function tagOf(job: FleetJob, project: string, template: string = DEFAULT_TAG): string {
  const values: Record<string, string> = { '{#}': String(job.seq), '{project}': project, '\\t': '\t' };
  const tag = template.replace(/\{(?:\.?|#|project)\}|\\t/g, (placeholder) => values[placeholder] ?? job.spider);
  return tag === '' ? '' : `${printable(tag)}\t`;
}

/** `lines` ends with a line break. A child's colours and cursor movements stay in its log. */
export function tagged(tag: string, lines: string): string {
  const body = lines.slice(0, -1);
  const clean = NEEDS_CLEANING.test(body)
    ? body
        .split('\n')
        .map((line) => printable(line.replace(/\r$/, '')))
        .join('\n')
    : body;
  return `${tag}${clean.replaceAll('\n', `\n${tag.replaceAll('$', '$$$$')}`)}\n`;
}
