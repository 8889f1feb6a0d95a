import * as z from 'zod';
import { type CheckedOptions, checkOptions } from '../app/run/plan/check-options.js';
import type { RunRequest } from '../app/run/plan/run-request.js';
import { UserError } from '../errors/user-error.js';
import { wordProblems } from '../spiders/problem.js';
import { parseWith } from '../spiders/schema/issues.js';
import { optionShape } from '../spiders/schema/run-options.js';
import { exactly } from '../spiders/schema/values.js';
import type { FleetOptions } from './public-types.js';

const schema = exactly({
  project: z.string(),
  spiders: z.array(z.string()).readonly().optional(),
  home: z.string().optional(),
  ...optionShape('library'),
});

// FleetOptions ships as it is written. This fails to compile unless it has the table's keys, with values that fit.
type Accepted = Required<z.output<typeof schema>>;
({}) as Required<FleetOptions> satisfies Accepted;
({}) as Accepted satisfies Record<keyof FleetOptions, unknown>;

export function readOptions(
  input: unknown,
): CheckedOptions & Pick<RunRequest, 'project' | 'names'> & { home?: string } {
  const parsed = parseWith(schema, input, Number.POSITIVE_INFINITY);
  if (parsed.problems) throw new UserError(wordProblems('options', parsed.problems));
  const { project, spiders: names, home, ...given } = parsed.value;
  return { ...checkOptions(given, String, 'options: '), project, names, home };
}
