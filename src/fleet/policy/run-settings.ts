import { constants } from 'node:os';
import { UserError } from '../../errors/user-error.js';
import {
  flagOf,
  type GivenOptions,
  type KeyIn,
  OPTION_KEYS,
  type OptionKey,
  type OptionTable,
  RUN_OPTIONS,
} from '../../model/run-options.js';
import type { StopPolicy, StopStep } from '../../model/stop-policy.js';
import { parseDeadline } from '../../text/deadline.js';
import { parseDuration } from '../../text/duration.js';
import { parseMegabytes, parseMemoryLimit } from '../../text/size.js';
import type { JobsChoice } from './budget.js';
import { parseHaltRule } from './halt.js';

/** Durations become seconds, deadlines milliseconds since 1970, and sizes MB. A kind that is not here stays as it was given. */
const PARSERS = {
  count: parseCount,
  duration: parseDuration,
  deadline: parseDeadline,
  size: parseMegabytes,
  sizeOrZero: parseMemoryLimit,
  jobs: parseJobs,
  halt: parseHaltRule,
  signals: parseTermSequence,
};

type Parsed<Key extends OptionKey> = OptionTable[Key]['kind'] extends infer Kind extends keyof typeof PARSERS
  ? ReturnType<(typeof PARSERS)[Kind]>
  : NonNullable<GivenOptions[Key]>;
type KeyWith<Row> = { [Key in OptionKey]: OptionTable[Key] extends Row ? Key : never }[OptionKey];
type NeverNull = KeyWith<{ default: string } | { unset: unknown } | { kind: 'switch' }>;

/** The options that a run always has a value for: those that project.json may set, and those with a default. */
export type ParsedSettings = {
  readonly [Key in KeyIn<'project'> | KeyWith<{ default: string }>]:
    | Parsed<Key>
    | (Key extends NeverNull ? never : null);
};

const SETTING_KEYS = OPTION_KEYS.filter(
  (key) => RUN_OPTIONS[key].in.includes('project') || 'default' in RUN_OPTIONS[key],
);

function parseOption(key: OptionKey, given: unknown, label: string): unknown {
  const { kind } = RUN_OPTIONS[key];
  return kind in PARSERS ? PARSERS[kind as keyof typeof PARSERS](String(given).trim(), label) : given;
}

export const DEFAULT_SETTINGS = Object.fromEntries(
  SETTING_KEYS.map((key) => {
    const { kind, default: typed, unset = kind === 'switch' ? false : null } = RUN_OPTIONS[key];
    return [key, typed === undefined ? unset : parseOption(key, typed, key)];
  }),
) as ParsedSettings;

/** False for any rule that was given, even one that reads the same. */
export function isDefaultHalt(rule: ParsedSettings['halt']): boolean {
  return rule === DEFAULT_SETTINGS.halt;
}

/** Parses the options that are present. `labelOf` says where each was typed, for errors. */
export function parseOptions(
  given: GivenOptions,
  labelOf: (key: OptionKey) => string,
  keys: readonly OptionKey[] = OPTION_KEYS,
): { readonly [Key in OptionKey]?: Parsed<Key> } {
  const present = keys.filter((key) => given[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, parseOption(key, given[key], labelOf(key))]));
}

export function parseSettings(
  given: GivenOptions,
  labelOf: (key: OptionKey) => string = flagOf,
): Partial<ParsedSettings> {
  return parseOptions(given, labelOf, SETTING_KEYS);
}

export function stopPolicyOf({ grace, termseq, keepDescendants }: ParsedSettings): StopPolicy {
  return { steps: termseq ?? [{ signal: 'SIGTERM', waitMs: grace * 1000 }], keepDescendants };
}

function refuse(label: string, typed: string, remedy: string): never {
  throw new UserError(`${label}: ${JSON.stringify(typed)} is not ${remedy}`);
}

export function parseCount(typed: string, label: string): number {
  return /^0*[1-9]\d{0,8}$/.test(typed) ? Number(typed) : refuse(label, typed, 'a count; use a whole number from 1');
}

function parseJobs(typed: string, label: string): JobsChoice {
  if (typed.toLowerCase() === 'auto') return { kind: 'auto' };
  if (/^\d{1,9}$/.test(typed)) return Number(typed) === 0 ? { kind: 'all' } : { kind: 'count', value: Number(typed) };
  if (/^[+-]\d{1,9}$/.test(typed)) return { kind: 'cores-plus', value: Number(typed) };
  if (/^\d{1,9}(\.\d+)?%$/.test(typed)) return { kind: 'percent-of-cores', value: Number.parseFloat(typed) };
  return refuse(label, typed, 'a number of jobs; write it like 8, 0 (all), 150%, +2, -1 or auto');
}

/** GNU parallel's `TERM,200,KILL,25`: signals, each with the milliseconds to wait after it. */
function parseTermSequence(typed: string, label: string): readonly StopStep[] {
  const words = typed.toUpperCase().split(/ *, */);
  return Array.from({ length: Math.ceil(words.length / 2) }, (_, step) => {
    const signal = `SIG${words[step * 2]?.replace(/^SIG/, '')}`;
    const wait = words[step * 2 + 1] ?? '0';
    if (signal in constants.signals && /^\d+$/.test(wait))
      return { signal: signal as NodeJS.Signals, waitMs: Number(wait) };
    return refuse(label, typed, 'a signal sequence; write it like INT,2000,TERM,1000,KILL,25');
  });
}
