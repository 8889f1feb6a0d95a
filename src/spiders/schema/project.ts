import * as z from 'zod';
import { NOTIFY_FORMATS, type Notify, type ProjectConfig } from '../../model/project.js';
import { MASK } from '../../text/printable.js';
import { variablesIn } from '../../text/variables.js';
import { defaultsShape } from './defaults.js';
import { duration } from './job-keys.js';
import { optionShape } from './run-options.js';
import { anyText, count, flag, isWebUrl, keys, numeric, oneOf, positiveCount, shellCommand } from './values.js';

// The address is a secret, so the message leaves it out.
const secretUrl = z
  .string()
  .trim()
  .refine(
    (url) => isWebUrl(url) || variablesIn(url).length > 0,
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is how a variable is written
    'is not a web address; start it with https:// or http://, or name a variable as ${NAME}',
  );

export const notifySchema: z.ZodType<Notify> = keys({
  webhook: secretUrl.optional().describe('A URL that the report is posted to'),
  format: oneOf(...NOTIFY_FORMATS)
    .optional()
    .describe("The webhook's payload; by default it is known from the URL, or else json"),
  heartbeat: secretUrl
    .optional()
    .describe('A URL that is pinged when a run starts and ends, as healthchecks.io expects'),
  command: shellCommand.optional().describe('A command that gets the report on its standard input'),
  on: oneOf('change', 'failure', 'always')
    .optional()
    .describe('When to send it; by default, when a spider broke or recovered'),
});

const hooks = keys({
  beforeRun: shellCommand.optional().describe('Runs before the spiders are read; if it fails, the run stops'),
  afterSpider: shellCommand.optional().describe('Runs when a spider has succeeded or failed, after publishing'),
  afterRun: shellCommand.optional().describe('Runs when the spiders and their hooks have ended'),
  timeout: duration.optional().describe('For one call of a hook; 1h by default, and 0 is none'),
  concurrency: positiveCount.optional().describe('How many afterSpider hooks of a run go at once; 4 by default'),
});

const budget = keys({
  regularMb: positiveCount.optional().describe('Memory for a regular spider; 200 by default'),
  cloudflareMb: positiveCount.optional().describe('Memory for a Cloudflare spider; 500 by default'),
  reserveMb: count.optional().describe('Memory to leave free; 2048 by default'),
  cpuPercent: numeric(z.number().positive()).optional().describe('Jobs for each 100 cores; 80 by default'),
  minJobs: positiveCount.optional().describe('The fewest jobs at once; 2 by default'),
  maxJobs: positiveCount.optional().describe('The most jobs at once; 20 by default'),
}).refine(({ minJobs = 0, maxJobs = Number.POSITIVE_INFINITY }) => minJobs <= maxJobs, {
  path: ['minJobs'],
  error: 'is above maxJobs; lower it',
});

export const projectSchema: z.ZodType<ProjectConfig & { $schema?: string; description?: string }> = keys({
  $schema: z.string().optional().describe('The schema that an editor checks this file against'),
  description: anyText.optional().describe('A note'),
  ...defaultsShape,
  scrapy: flag.optional().describe('The workspace is a Scrapy project, whose spiders scrapy list names'),
  run: keys(optionShape('project', { switch: flag }))
    .optional()
    .describe('Defaults for the flags of parallel-crawl'),
  // A webhook written in place of the object must not be quoted in the message.
  notify: z
    .preprocess((value) => (typeof value === 'string' ? MASK : value), notifySchema)
    .optional()
    .describe('Where to send the report after a run'),
  hooks: hooks.optional().describe('Commands to run around a run and its spiders'),
  budget: budget.optional().describe('The figures that size a run'),
});
