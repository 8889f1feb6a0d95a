import type * as z from 'zod';
import { unsafeShape } from '../json-limits.js';
import { maskedAt } from '../mask-secrets.js';
import { type FieldPath, isObject, type Problem, quoted, suggestion, valueAt, writtenPart } from '../problem.js';

export type Parsed<Value> = { value: Value; problems?: undefined } | { value?: undefined; problems: Problem[] };

const KINDS: Record<string, string> = {
  string: 'text in double quotes',
  number: 'a number, such as 2 or 0.5',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, in [ ]',
  object: 'an object, in { }',
  record: 'an object, in { }',
};

function wordChoice(typed: unknown, choices: readonly unknown[]): string {
  const known = choices.map(String);
  if (typed === undefined) return `is missing; use one of ${known.join(', ')}`;
  return `${quoted(typed)} is unknown; ${suggestion(typed, known)}`;
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type': {
      const kind = KINDS[issue.expected] ?? 'a value';
      return issue.input === undefined ? `is missing; add it, as ${kind}` : `is ${quoted(issue.input)}; write ${kind}`;
    }
    case 'too_small':
      if (issue.origin === 'array') return 'is empty; list at least one';
      return `is ${quoted(issue.input)}; make it ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `is ${quoted(issue.input)}; make it at most ${issue.maximum}`;
    case 'invalid_value':
      return wordChoice(issue.input, issue.values);
    case 'invalid_union':
      return 'options' in issue && Array.isArray(issue.options) && isObject(issue.input)
        ? wordChoice(issue.input.type, issue.options)
        : `is ${quoted(issue.input)}; write text or a number`;
    default:
      return undefined;
  }
}

function isOtherKind(issue: z.core.$ZodIssue): boolean {
  return issue.path.length === 0 && (issue.code === 'invalid_type' || issue.code === 'invalid_value');
}

function problemsOf(issues: readonly z.core.$ZodIssue[], parent: FieldPath): Problem[] {
  // A misspelled key is the cause of the missing key beside it, so it goes first.
  const isUnknownKey = (issue: z.core.$ZodIssue): number => Number(issue.code === 'unrecognized_keys');
  return issues
    .toSorted((one, other) => isUnknownKey(other) - isUnknownKey(one))
    .flatMap((issue) => {
      const path = [...parent, ...(issue.path as FieldPath)];
      if (issue.code === 'unrecognized_keys')
        return issue.message
          .split('\n')
          .map((message, index) => ({ path: [...path, issue.keys[index] ?? ''], message }));
      const meant = issue.code === 'invalid_union' && issue.errors.find((branch) => !branch.some(isOtherKind));
      return meant ? problemsOf(meant, path) : { path, message: issue.message };
    });
}

/** A faulty value may be a secret that is written in the wrong shape. */
function withoutSecret({ path, message }: Problem, input: unknown): Problem {
  const place = writtenPart(input, path);
  const value = valueAt(input, place);
  if (typeof value !== 'string') return { path, message };
  return { path, message: message.replace(quoted(value), () => quoted(maskedAt(place, value))) };
}

/** Runs a schema, and words what it refuses for people. */
export function parseWith<Value>(schema: z.ZodType<Value>, input: unknown, maxValues?: number): Parsed<Value> {
  const unsafe = unsafeShape(input, maxValues);
  if (unsafe) return { problems: [unsafe] };
  const result = schema.safeParse(input, { error: wordIssue });
  return result.success
    ? { value: result.data }
    : { problems: problemsOf(result.error.issues, []).map((problem) => withoutSecret(problem, input)) };
}
