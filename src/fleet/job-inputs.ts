// What a job is given beside its name: arguments, Scrapy's settings and variables. Their values travel in the
// environment and never in the command's text, so no quoting of the operator's can make the shell run one.
import type { Definition } from '../model/definition.js';
import { maskSecrets } from '../spiders/mask-secrets.js';
import { ARGUMENT_NAME } from '../text/spider-arguments.js';
import { variablesIn, withVariables } from '../text/variables.js';
import { shellQuoted } from './command-template.js';

export type JobInputs = Pick<Definition, 'args' | 'env' | 'settings'>;
type Environment = Readonly<Record<string, string | undefined>>;

/** One variable of a job's process. Each `${NAME}` in it is replaced on the machine that runs the job. */
export interface JobVariable {
  readonly name: string;
  readonly value: string;
  /** Where it was written, for errors. */
  readonly label: string;
  /** The value is JSON, so what is put into it must be escaped. */
  readonly isJson?: boolean;
}

interface Word extends Omit<JobVariable, 'name'> {
  readonly flag: '-a' | '-s';
  readonly key: string;
}

/** As Scrapy reads a setting from its command line: lists by commas, and dictionaries as JSON. */
function settingText(value: unknown): Pick<Word, 'value' | 'isJson'> {
  if (typeof value === 'boolean') return { value: value ? 'True' : 'False' };
  const isPlain = [value].flat().every((item) => typeof item !== 'object');
  return isPlain ? { value: String(value) } : { value: JSON.stringify(value), isJson: true };
}

function wordsOf({ args = {}, settings = {} }: JobInputs): Word[] {
  return [
    ...Object.entries(args).map(([key, value]): Word => ({ flag: '-a', key, value, label: `args.${key}` })),
    ...Object.entries(settings)
      .filter(([key]) => ARGUMENT_NAME.test(key))
      .map(([key, value]): Word => ({ flag: '-s', key, ...settingText(value), label: `settings.${key}` })),
  ];
}

/** These name the job, and are no secret. */
const IDENTITY = /^PARALLEL_CRAWL_(?:PROJECT|RUN|SPIDER)$/;

const variableOfWord = (index: number): string => `PARALLEL_CRAWL_ARG_${index + 1}`;

/** What `{args}` stands for in the command that runs. */
export function argumentWords(inputs: JobInputs): string {
  return wordsOf(inputs)
    .map(({ flag, key }, index) => `${flag} ${key}="$${variableOfWord(index)}"`)
    .join(' ');
}

/** What `{args}` stands for in the job log and the plan: the values as written, with what looks secret masked. */
export function shownArgumentWords({ args, settings }: JobInputs): string {
  return wordsOf(maskSecrets({ args, settings }))
    .map(({ flag, key, value }) => `${flag} ${shellQuoted(`${key}=${value}`)}`)
    .join(' ');
}

export function jobVariables(inputs: JobInputs): JobVariable[] {
  return [
    ...Object.entries(inputs.env ?? {}).map(([name, value]) => ({ name, value, label: `env.${name}` })),
    ...wordsOf(inputs).map(({ value, label, isJson }, index) => ({
      name: variableOfWord(index),
      value,
      label,
      isJson,
    })),
  ];
}

/** `secrets` are the values that came from `env`. Throws a UserError for a variable that is not set. */
export function resolveVariables(
  variables: readonly JobVariable[],
  env: Environment,
): { env: Record<string, string>; secrets: string[] } {
  const used = variables.flatMap(({ value }) => variablesIn(value)).filter((name) => Object.hasOwn(env, name));
  const escaped = Object.fromEntries(used.map((name) => [name, JSON.stringify(env[name])?.slice(1, -1)]));
  const entries = variables.map(({ name, value, label, isJson }) => [
    name,
    withVariables(value, isJson ? escaped : env, label),
  ]);
  return {
    env: Object.fromEntries(entries),
    secrets: used.flatMap((name) => (IDENTITY.test(name) ? [] : (env[name] ?? []))),
  };
}
