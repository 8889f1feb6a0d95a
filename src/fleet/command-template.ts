import { withoutPasswords } from '../text/printable.js';

// `{.}` is the whole name too: GNU parallel would turn bbc.co.uk into bbc.co.
const NAME_PLACEHOLDER = /\{\.?\}/;
const PLACEHOLDER = /(["'])\{(\.?|project|output|args)\}\1|\{(\.?|project|output|args)\}/g;
const ARGS_PLACEHOLDER = /(["'])\{args\}\1|\{args\}/g;

export interface CommandValues {
  readonly spider: string;
  readonly project: string;
  readonly output: string;
  /** Words that are quoted already. */
  readonly args?: string;
}

/** How a job of our own crawler stands in the job log. */
export const BUILTIN_TEMPLATE = 'crawlctl crawl {project} {}';

export function shellQuoted(text: string): string {
  return /^[\p{L}\p{M}\p{N}_./:@+,=-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** As in GNU parallel, a command on the command line that does not place the name gets it at the end. */
export function withNamePlaced(template: string): string {
  return NAME_PLACEHOLDER.test(template) ? template : `${template.trimEnd()} {}`;
}

/** `words` hold no placeholder, so the others can still be replaced on a worker. */
export function withArguments(template: string, words: string): string {
  return template.replace(ARGS_PLACEHOLDER, () => words);
}

/** Quotes that the operator put around a placeholder give way to ours, which hold for any value. */
export function renderCommand(template: string, values: CommandValues): string {
  return template.replace(PLACEHOLDER, (_match, _quote, quotedKey?: string, bareKey?: string) => {
    const key = quotedKey ?? bareKey;
    if (key === 'args') return values.args ?? '';
    return shellQuoted(key === 'project' || key === 'output' ? values[key] : values.spider);
  });
}

/** One line for the job log. A command that does not name its spider gets the name as a comment, for resuming. */
export function loggedCommand(template: string, values: CommandValues): string {
  const named = NAME_PLACEHOLDER.test(template) ? template : `${template} # {}`;
  return withoutPasswords(renderCommand(named, values))
    .replace(/[\t\r\n]/g, ' ')
    .trimEnd();
}
