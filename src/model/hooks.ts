import type { JobResult } from './jobs.js';

export const HOOK_NAMES = ['beforeRun', 'afterSpider', 'afterRun'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

export const HOOK_STATES = ['queued', 'running', 'ok', 'failed', 'interrupted'] as const;
export type HookState = (typeof HOOK_STATES)[number];

/** `hooks` in project.json. */
export interface HooksConfig extends Partial<Record<HookName, string>> {
  timeout?: string | number;
  concurrency?: number;
}

/** What `afterSpider` is told of a job. `output` is the published file. */
export type HookFacts = Pick<JobResult, 'outcome' | 'reason' | 'items' | 'output'>;

/** What every job and hook finds in its environment. */
export function runVariables({
  project,
  run,
  spider,
}: {
  readonly project: string;
  readonly run: string;
  readonly spider: string | null;
}): Record<string, string | undefined> {
  return { PARALLEL_CRAWL_PROJECT: project, PARALLEL_CRAWL_RUN: run, PARALLEL_CRAWL_SPIDER: spider ?? undefined };
}
