import * as z from 'zod';
import type { ProjectConfig } from '../../model/project.js';
import { defaultsShape } from './defaults.js';
import { optionShape } from './run-options.js';
import { anyText, count, flag, isWebUrl, keys, numeric, oneOf, positiveCount, shellCommand } from './values.js';

const notify = keys({
  // A webhook's address is its secret, so the message leaves it out.
  webhook: z
    .string()
    .trim()
    .refine(isWebUrl, 'is not a web address; start it with https:// or http://')
    .optional()
    .describe('A URL that the report is posted to'),
  command: shellCommand.optional().describe('A command that gets the report on its standard input'),
  on: oneOf('change', 'failure', 'always')
    .optional()
    .describe('When to send it; by default, when a spider broke or recovered'),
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
  run: keys(optionShape('project', { switch: flag }))
    .optional()
    .describe('Defaults for the flags of parallel-crawl'),
  notify: notify.optional().describe('Where to send the report after a run'),
  budget: budget.optional().describe('The figures that size a run'),
});
