// The building blocks of the schemas. Each takes the spellings that people use and gives one.
import * as z from 'zod';
import { errorMessage } from '../../errors/user-error.js';
import { compileCss } from '../../markup/selectors/css.js';
import { compileXpath } from '../../markup/selectors/xpath.js';
import type { FormFields } from '../../model/definition.js';
import { compileJsonPath } from '../../text/json-path.js';
import { compilePattern } from '../../text/pattern.js';
import { isObject, quoted, suggestion } from '../problem.js';
import { asBoolean, asList, asNumber, asText, asWord, isNoteKey } from '../spellings.js';

/** ScrapAI writes false for "not given", but for these it would read as "off" and silently mean "the default". */
const FALSE_IS_A_MISTAKE = new Set([
  'timeout',
  'schedule',
  'safetyChecks',
  'maxLostRecordsPercentage',
  'maxFailedUrls',
  'halt',
  'stallTimeout',
  'maxMemory',
  'MAX_PAGES_PER_SECOND',
  'DOWNLOAD_DELAY',
  'RETRY_TIMES',
  'PROXY_TYPE',
]);
const OFF_BY_DEFAULT = new Set(['get_all', 'to_text', 'to_markdown', 'nest_replies']);
/** ScrapAI's database has these for `from`, which is a keyword of Python. */
const STORED_FROM = new Set(['from_', 'from_field']);

function isAbsent(key: string, value: unknown, schema: z.core.$ZodType | undefined): boolean {
  if (value === null) return key !== 'default';
  if (value !== false || schema === undefined || FALSE_IS_A_MISTAKE.has(key)) return false;
  return OFF_BY_DEFAULT.has(key) || !z.safeParse(schema, false).success;
}

/** An object without its notes and the keys that only say "not given". */
export function withoutAbsent(value: unknown, shape: z.ZodRawShape = {}): unknown {
  if (!isObject(value)) return value;
  const given = Object.entries(value)
    .filter(
      ([key, item]) => !isNoteKey(key) && !isAbsent(key, item, Object.hasOwn(shape, key) ? shape[key] : undefined),
    )
    .map(([key, item]) => [STORED_FROM.has(key) ? 'from' : key, item]);
  return Object.fromEntries(given);
}

const MOST_UNKNOWN_KEYS = 20;

/** The message for unknown keys has a line for each. */
export function exactly<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const remedy = (key: string): string =>
    'settings' in shape && /^[A-Z]+_[A-Z_]+$/.test(key) && !(key.toLowerCase() in shape)
      ? 'move it into "settings"'
      : suggestion(key, Object.keys(shape));
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys
            .slice(0, MOST_UNKNOWN_KEYS)
            .map((key) => `unknown key; ${remedy(key)}`)
            .join('\n')
        : undefined,
  });
}

/** An object with these keys and no others. */
export function keys<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape, z.core.$strict>>> {
  return z.preprocess((value) => withoutAbsent(value, shape), exactly(shape));
}

/** An object whose keys the user chooses. */
export function named<Item>(item: z.ZodType<Item>): z.ZodType<Record<string, Item>> {
  return z.preprocess(
    (value) => (isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, one]) => one !== null)) : value),
    z.record(z.string(), item),
  );
}

const MOST_FAULTS_SOUGHT = 1000;

/** A long list is cut after its first faulty entry, which is enough to refuse it. */
function throughFirstFault(list: unknown, item: z.ZodType): unknown {
  if (!Array.isArray(list) || list.length <= MOST_FAULTS_SOUGHT) return list;
  const first = list.findIndex((entry) => !item.safeParse(entry).success);
  return first === -1 ? list : list.slice(0, first + 1);
}

export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((value) => throughFirstFault(asList(value), item), z.array(item));
}

export function oneOf<const Word extends string>(...words: Word[]): z.ZodType<Word> {
  return z.preprocess(asWord, z.enum(words));
}

export function numeric(range: z.ZodNumber): z.ZodType<number> {
  return z.preprocess(asNumber, range);
}

const MAX_REMEMBERED = 1000;

/**
 * A check for `superRefine` from a function that throws its complaint. It remembers what passed, because a fleet's
 * spiders share most of their patterns and schedules, and compiling those is most of the cost of validation.
 */
export function passes<Value>(
  check: (value: Value) => unknown,
  lead: (value: Value) => string = () => '',
): (value: Value, context: z.RefinementCtx) => void {
  const passed = new Set<string>();
  return (value, context) => {
    const key = JSON.stringify(value);
    if (passed.has(key)) return;
    try {
      check(value);
      if (passed.size >= MAX_REMEMBERED) passed.clear();
      passed.add(key);
    } catch (error) {
      context.addIssue({ code: 'custom', message: `${lead(value)}${errorMessage(error)}` });
    }
  };
}

export const flag: z.ZodType<boolean> = z.preprocess(asBoolean, z.boolean());
export const anyText: z.ZodType<string> = z.preprocess(asText, z.string());
export const text: z.ZodType<string> = z.preprocess(
  asText,
  z.string().regex(/\S/, { error: 'is empty; fill it in, or remove it', abort: true }),
);
export const integer: z.ZodType<number> = numeric(z.int());
export const count: z.ZodType<number> = numeric(z.int().min(0));
export const positiveCount: z.ZodType<number> = numeric(z.int().min(1));
export const amount: z.ZodType<number> = numeric(z.number().min(0));

function sourceOf(kind: string, compile: (source: string) => unknown, schema: z.ZodType<string>): z.ZodType<string> {
  return schema.superRefine(passes(compile, (source) => `correct the ${kind} ${quoted(source)}: `));
}

export const pattern: z.ZodType<string> = sourceOf('regular expression', compilePattern, anyText);
export const css: z.ZodType<string> = sourceOf('CSS selector', compileCss, text);
export const xpath: z.ZodType<string> = sourceOf('XPath', compileXpath, text);
export const jsonPath: z.ZodType<string> = sourceOf('JMESPath', compileJsonPath, text);

const formValue = z.union([z.string(), z.number(), z.boolean()]);
export const formFields: z.ZodType<FormFields> = named(z.union([formValue, z.array(formValue)]));

export const shellCommand: z.ZodType<string> = text.refine(
  (command) => !command.includes('\0'),
  'holds a NUL character; remove it',
);

export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

export const webUrl: z.ZodType<string> = z
  .string()
  .trim()
  .refine(isWebUrl, {
    error: ({ input }) => `${quoted(input)} is not a web address; write it like https://news.example/`,
  });

export function isCalendarDate(date: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(date) ? Date.parse(date) : Number.NaN;
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(date);
}
