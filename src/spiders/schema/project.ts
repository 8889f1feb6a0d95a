import * as z from 'zod';
import type { ProjectConfig } from '../../model/project.js';
import { defaultsShape } from './defaults.js';
import { anyText, count, flag, isWebUrl, keys, numeric, oneOf, positiveCount, shellCommand } from './values.js';

const asTyped = z.union([z.string(), z.number()]).optional();

const run = keys({
  jobs: asTyped,
  cores: asTyped,
  memory: asTyped,
  timeout: asTyped,
  grace: asTyped,
  termseq: z.string().optional(),
  keepDescendants: flag.optional(),
  halt: asTyped,
  retries: asTyped,
  retryDelay: asTyped,
  delay: asTyped,
  stallTimeout: asTyped,
  maxMemory: asTyped,
  perHost: asTyped,
});

const notify = keys({
  // A webhook's address is its secret, so the message leaves it out.
  webhook: z.string().trim().refine(isWebUrl, 'is not a web address; start it with https:// or http://').optional(),
  command: shellCommand.optional(),
  on: oneOf('change', 'failure', 'always').optional(),
});

const budget = keys({
  regularMb: positiveCount.optional(),
  cloudflareMb: positiveCount.optional(),
  reserveMb: count.optional(),
  cpuPercent: numeric(z.number().positive()).optional(),
  minJobs: positiveCount.optional(),
  maxJobs: positiveCount.optional(),
}).refine(({ minJobs = 0, maxJobs = Number.POSITIVE_INFINITY }) => minJobs <= maxJobs, {
  path: ['minJobs'],
  error: 'is above maxJobs; lower it',
});

export const projectSchema: z.ZodType<ProjectConfig & { $schema?: string; description?: string }> = keys({
  $schema: z.string().optional(),
  description: anyText.optional().describe('A note'),
  ...defaultsShape,
  run: run.optional().describe('Defaults for the flags of parallel-crawl'),
  notify: notify.optional().describe('Where to send the report after a run'),
  budget: budget.optional().describe('The figures that size a run'),
});
