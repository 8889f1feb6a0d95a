// The keys that a project gives as defaults and a spider may override.

import * as z from 'zod';
import type { Definition } from '../../model/definition.js';
import { CHECK_NAMES } from '../../model/warnings.js';
import { quoted } from '../problem.js';
import { parseSchedule } from '../schedule.js';
import { deliver } from './deliver.js';
import { settings } from './settings.js';
import { count, keys, listOf, numeric, passes, shellCommand, text } from './values.js';

type Defaults = Pick<Definition, 'command' | 'settings' | 'schedule' | 'safetyChecks' | 'deliver'>;

const schedule = z
  .union(
    [
      z.string(),
      keys({
        cron: text.describe('Such as 0 2 * * *'),
        timezone: text.optional().describe("Such as Europe/Paris; the machine's by default"),
      }),
    ],
    {
      error: ({ input }) => `is ${quoted(input)}; write "every 1 day", a cron expression, or { "cron", "timezone" }`,
    },
  )
  .superRefine(passes(parseSchedule));

/** The others are no verdict on a crawl, but a step after it that failed. */
const IGNORABLE: readonly string[] = CHECK_NAMES.filter((name) => name !== 'hook' && name !== 'delivery');

function whyNotIgnorable(name: unknown): string {
  return CHECK_NAMES.some((check) => check === name)
    ? `is ${quoted(name)}, whose failures cannot be ignored; take it out, and silence the spider with crawlctl mute`
    : `is ${quoted(name)}; write field:NAME, or one of ${IGNORABLE.join(', ')}`;
}

const ignorable = z.preprocess(
  (name) => (typeof name === 'string' ? name.trim().replace(/^[^:]*/, (check) => check.toLowerCase()) : name),
  text.refine((name) => /^field:./.test(name) || IGNORABLE.includes(name), {
    error: ({ input }) => whyNotIgnorable(input),
  }),
);

const checks = {
  maxLostRecordsPercentage: numeric(z.number().min(0).max(100))
    .optional()
    .describe('Hold a crawl whose items fall by more than this; 10 by default, and 100 is off'),
  maxFailedUrls: count.optional().describe('Hold a crawl in which more URLs than this failed'),
  minItems: count.optional().describe('Hold a crawl with fewer items than this; 0 allows an empty crawl'),
  maxErrors: count.optional().describe('How many errors a command may log without a warning'),
  requiredFields: listOf(text).optional().describe('Hold a crawl in which an item lacks one of these fields'),
  finishReasons: listOf(text).optional().describe("Scrapy's finish reasons that count as a whole crawl"),
  ignore: listOf(ignorable).optional().describe('Checks that say nothing of this spider, by name or as field:NAME'),
};
const safetyChecks = keys(checks);

/** A spider may also nest them, as Algolia does. */
export const spiderSafetyChecks: z.ZodType<NonNullable<Definition['safetyChecks']>> = keys({
  ...checks,
  beforeIndexPublishing: safetyChecks.optional().describe('The same checks, where Algolia puts them'),
});

export const defaultsShape: { [Key in keyof Defaults]-?: z.ZodOptional<z.ZodType<NonNullable<Defaults[Key]>>> } = {
  command: shellCommand.optional().describe("Run this in place of the built-in crawler; {} is the spider's name"),
  schedule: schedule.optional().describe('"every 1 day", a cron expression, or { cron, timezone }'),
  safetyChecks: safetyChecks.optional().describe('When to hold a crawl instead of publishing it'),
  deliver: deliver.optional().describe('Where published items go: PostgreSQL, S3 or an HTTP endpoint'),
  settings: settings.optional().describe("How to crawl, by Scrapy's names"),
};
