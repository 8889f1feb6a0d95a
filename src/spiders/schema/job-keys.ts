// The keys of a definition that concern its process, and not its crawl.
import * as z from 'zod';
import { UserError } from '../../errors/user-error.js';
import type { Definition } from '../../model/definition.js';
import { parseDuration } from '../../text/duration.js';
import { parseMemoryLimit } from '../../text/size.js';
import { ARGUMENT_NAME, ARGUMENT_RULE, LONGEST_VALUE } from '../../text/spider-arguments.js';
import { quoted } from '../problem.js';
import { named, passes, positiveCount } from './values.js';

type JobKeys = Pick<Definition, 'timeout' | 'stallTimeout' | 'maxMemory' | 'retries' | 'args' | 'env'>;

function readBy(parse: (typed: string | number, label: string) => number, fault: string): z.ZodType<string | number> {
  const check = (typed: string | number): void => {
    try {
      parse(typed, '');
    } catch {
      throw new UserError(`${quoted(typed)} is not ${fault}`);
    }
  };
  return z.union([z.string(), z.number()]).superRefine(passes(check));
}

export const duration: z.ZodType<string | number> = readBy(
  parseDuration,
  'a duration; write it like 90, 30s, 1h30m or 2d',
);
const size = readBy(parseMemoryLimit, 'a size; write it with a unit, like 1G or 700M, or 0 for no limit');

// The messages leave the value out, since it may be a secret.
const value = z.preprocess(
  (given) => (typeof given === 'number' || typeof given === 'boolean' ? String(given) : given),
  z
    .string('is not text; a program gets only text, so put it in quotes')
    .refine((text) => !text.includes('\0'), 'holds a NUL character; remove it')
    .refine((text) => text.length <= LONGEST_VALUE, `is over ${LONGEST_VALUE} characters; name a file instead`),
);

function namedValues(rule: RegExp, message: string): z.ZodType<Record<string, string>> {
  return named(value).superRefine((given, context) => {
    for (const name of Object.keys(given).filter((key) => !rule.test(key))) {
      context.addIssue({ code: 'custom', path: [name], message });
    }
  });
}

export const jobShape: { [Key in keyof JobKeys]-?: z.ZodOptional<z.ZodType<NonNullable<JobKeys[Key]>>> } = {
  timeout: duration.optional().describe('For one attempt, like 2h'),
  stallTimeout: duration.optional().describe('Stop it when its page count stands still this long; 0 never does'),
  maxMemory: size.optional().describe('Stop it when its processes pass this, like 1G'),
  retries: positiveCount.optional().describe('Attempts in all'),
  args: namedValues(ARGUMENT_NAME, `is not an argument's name; ${ARGUMENT_RULE}`)
    .optional()
    .describe("Scrapy's -a NAME=VALUE; in a command, {args} gives those words"),
  env: namedValues(
    /^(?!PARALLEL_CRAWL_)[A-Za-z_]\w*$/,
    "is not a variable's name; use letters, digits and _, and start with neither a digit nor PARALLEL_CRAWL_",
  )
    .optional()
    .describe('Environment variables for this spider alone'),
};
