// The door through which the options of the command, the library and the API all become a request.
import { resolve } from 'node:path';
import { UserError } from '../../../errors/user-error.js';
import { parseOptions } from '../../../fleet/policy/run-settings.js';
import { parseClusterAddress } from '../../../model/cluster.js';
import {
  type GivenOptions,
  keysIn,
  OPTION_KEYS,
  type OptionKey,
  type OptionKind,
  RUN_OPTIONS,
} from '../../../model/run-options.js';
import { parseArguments } from '../../../text/spider-arguments.js';
import type { RunRequest } from './run-request.js';

export interface CheckedOptions extends Pick<RunRequest, 'options' | 'resume' | 'limit'> {
  /** The cluster was asked for without a URL, which the workspace's .env may yet give. */
  readonly needsDefaultCluster: boolean;
}

/** For the kinds that stay text. Paths are made absolute, since a run may be resumed from another folder. */
const NORMALIZERS: { [Kind in OptionKind]?: (typed: string, label: string) => string } = {
  cluster: (typed, label) => parseClusterAddress(typed, label).url,
  database: (typed) => (/[:=]/.test(typed) ? typed : resolve(typed)),
  command(typed, label) {
    if (typed.trim() === '') throw new UserError(`${label}: the command is empty; write it like 'scrapy crawl {}'`);
    return typed;
  },
  jobLog(typed, label) {
    if (/^\+?-?$/.test(typed)) throw new UserError(`${label}: name a file, such as logs/news.joblog`);
    return typed.replace(/^(\+?)(.*)$/s, (_, plus, path) => plus + resolve(path));
  },
};

/** Checks every value before any file is read or made. Messages call an option `nameOf(key)`, after `lead`. */
export function checkOptions(given: GivenOptions, nameOf: (key: OptionKey) => string, lead = ''): CheckedOptions {
  const isOn = (key: OptionKey): boolean => given[key] !== undefined && given[key] !== false;
  const labelOf = (key: OptionKey): string => lead + nameOf(key);
  for (const key of OPTION_KEYS.filter(isOn)) {
    const { conflicts, remedy = 'leave one out' } = RUN_OPTIONS[key];
    const other = conflicts?.find(isOn);
    if (other) throw new UserError(`${labelOf(key)} cannot go with ${nameOf(other)}; ${remedy}`);
  }
  const { limit, resumeWithin: withinSeconds } = parseOptions(given, labelOf);
  parseArguments(given.arg, labelOf('arg'));
  const normalized = (key: OptionKey, value: unknown): unknown =>
    typeof value === 'string' ? (NORMALIZERS[RUN_OPTIONS[key].kind]?.(value, labelOf(key)) ?? value) : value;
  const needsDefaultCluster = given.cluster === true;
  // A key that is present overrides the option of a resumed run, even if it holds nothing.
  const present = keysIn('record').filter((key) => given[key] !== undefined);
  const { resume, resumeFailed: failed = false, run } = given;
  const resumes = resume || failed || withinSeconds !== undefined || run !== undefined;
  return {
    options: Object.fromEntries(present.map((key) => [key, normalized(key, given[key])])),
    resume: resumes ? { failed, withinSeconds, run } : undefined,
    limit,
    needsDefaultCluster,
  };
}
