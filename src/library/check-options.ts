import * as z from 'zod';
import type { RunRequest } from '../app/run/plan/run-request.js';
import { interpretFlags, type RunFlags } from '../cli/run-flags.js';
import { UserError } from '../errors/user-error.js';
import { parseCount, parseSettings } from '../fleet/policy/run-settings.js';
import { wordProblems } from '../spiders/problem.js';
import { parseWith } from '../spiders/schema/issues.js';
import { exactly } from '../spiders/schema/values.js';
import { parseDuration } from '../text/duration.js';
import type { FleetOptions } from './public-types.js';

const text = z.string().optional();
const list = z.array(z.string()).optional();
const flag = z.boolean().optional();
/** As if it were typed after a flag. */
const typed = z.union([z.string(), z.number()]).transform(String).optional();

const optionsSchema = exactly({
  project: z.string(),
  spiders: list,
  home: text,
  from: text,
  only: z.enum(['cloudflare', 'regular']).optional(),
  exclude: list,
  tag: list,
  due: flag,
  exec: text,
  builtin: flag,
  limit: typed,
  fresh: flag,
  jobs: typed,
  cores: typed,
  memory: typed,
  perHost: typed,
  delay: typed,
  timeout: typed,
  stallTimeout: typed,
  maxMemory: typed,
  grace: typed,
  termseq: text,
  keepDescendants: flag,
  retries: typed,
  retryDelay: typed,
  halt: typed,
  resume: flag,
  resumeFailed: flag,
  resumeWithin: typed,
  run: text,
  joblog: text,
} satisfies Record<keyof FleetOptions, z.ZodType>);

/** What commander refuses on the command line. */
const CONFLICTS: readonly (readonly [keyof RunFlags, keyof RunFlags])[] = [
  ['exec', 'builtin'],
  ['grace', 'termseq'],
  ['run', 'joblog'],
  ['run', 'resumeWithin'],
];

export function checkOptions(input: unknown): { home: string | undefined; request: RunRequest } {
  const parsed = parseWith(optionsSchema, input);
  if (parsed.problems) throw new UserError(wordProblems('options', parsed.problems));
  const { project, spiders, home, ...rest } = parsed.value;
  // A key that is present overrides the option of a resumed run, even if it holds nothing.
  const flags: RunFlags = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== undefined));

  const conflict = CONFLICTS.find((keys) => keys.every((key) => flags[key]));
  if (conflict) throw new UserError(`options: ${conflict.join(' cannot go with ')}; leave one out`);
  // Ahead of interpretFlags, whose messages name flags rather than keys.
  parseSettings(flags, (key) => `options: ${key}`);
  if (flags.limit !== undefined) parseCount(flags.limit, 'options: limit');
  if (flags.resumeWithin !== undefined) parseDuration(flags.resumeWithin, 'options: resumeWithin');
  return { home, request: { ...interpretFlags(flags).request, project, names: spiders } };
}
