import { constants } from 'node:os';
import { UserError } from '../../errors/user-error.js';
import type { RunSettings } from '../../model/project.js';
import type { StopPolicy, StopStep } from '../../model/stop-policy.js';
import { parseDuration } from '../../text/duration.js';
import type { JobsChoice } from './budget.js';
import { type HaltRule, parseHaltRule } from './halt.js';

/** Run options, parsed. Each key is that of the typed option. Durations are seconds, and sizes are MB. */
export interface ParsedSettings {
  readonly jobs: JobsChoice;
  readonly cores: number | null;
  readonly memory: number | null;
  readonly timeout: number;
  readonly grace: number;
  readonly termseq: readonly StopStep[] | null;
  readonly keepDescendants: boolean;
  readonly halt: HaltRule | null;
  readonly retries: number;
  readonly retryDelay: number;
  readonly delay: number;
  readonly stallTimeout: number;
  readonly maxMemory: number;
  readonly perHost: number;
}

export const DEFAULT_SETTINGS: ParsedSettings = {
  jobs: { kind: 'formula' },
  cores: null,
  memory: null,
  timeout: 8 * 3600,
  grace: 30,
  termseq: null,
  keepDescendants: false,
  halt: { when: 'soon', counting: 'fail', limit: 50, percent: true },
  retries: 1,
  retryDelay: 10,
  delay: 0,
  stallTimeout: 30 * 60,
  maxMemory: 0,
  perHost: 0,
};

const PARSERS: { [Key in keyof ParsedSettings]: (typed: string, label: string) => ParsedSettings[Key] } = {
  jobs: parseJobs,
  cores: parseCount,
  memory: parseMegabytes,
  timeout: parseDuration,
  grace: parseDuration,
  termseq: parseTermSequence,
  keepDescendants: (typed) => typed === 'true',
  halt: parseHaltRule,
  retries: parseCount,
  retryDelay: parseDuration,
  delay: parseDuration,
  stallTimeout: parseDuration,
  maxMemory: (typed, label) => (typed === '0' ? 0 : parseMegabytes(typed, label)),
  perHost: parseCount,
};

/** Parses the options that are present. `labelOf` says where each was typed, for errors. */
export function parseSettings(typed: RunSettings, labelOf: (key: string) => string): Partial<ParsedSettings> {
  const present = (Object.keys(PARSERS) as (keyof ParsedSettings)[]).filter((key) => typed[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, PARSERS[key](String(typed[key]).trim(), labelOf(key))]));
}

export function stopPolicyOf({ grace, termseq, keepDescendants }: ParsedSettings): StopPolicy {
  return { steps: termseq ?? [{ signal: 'SIGTERM', waitMs: grace * 1000 }], keepDescendants };
}

export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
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

/** A unit is required: GNU parallel would read `512` as bytes, and people mean megabytes. */
function parseMegabytes(typed: string, label: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([kmgt])(?:i?b)?$/.exec(typed.toLowerCase()) ?? [];
  const megabytes = Number(amount) * 1024 ** ('kmgt'.indexOf(unit) - 1);
  return megabytes > 0 ? megabytes : refuse(label, typed, 'a size; write it with a unit, like 8G or 700M');
}

/** GNU parallel's `TERM,200,KILL,25`: signals, each with the milliseconds to wait after it. */
function parseTermSequence(typed: string, label: string): StopStep[] {
  const words = typed.toUpperCase().split(/ *, */);
  return Array.from({ length: Math.ceil(words.length / 2) }, (_, step) => {
    const signal = `SIG${words[step * 2]?.replace(/^SIG/, '')}`;
    const wait = words[step * 2 + 1] ?? '0';
    if (signal in constants.signals && /^\d+$/.test(wait))
      return { signal: signal as NodeJS.Signals, waitMs: Number(wait) };
    return refuse(label, typed, 'a signal sequence; write it like INT,2000,TERM,1000,KILL,25');
  });
}
