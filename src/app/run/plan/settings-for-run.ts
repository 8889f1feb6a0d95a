import { DEFAULT_BUDGET } from '../../../fleet/policy/budget.js';
import { DEFAULT_SETTINGS, flagOf, type ParsedSettings, parseSettings } from '../../../fleet/policy/run-settings.js';
import type { Budget } from '../../../model/project.js';
import type { RunOptions } from '../../../model/runs.js';
import type { SpiderSource } from './spider-source.js';

/** Options that exclude each other: giving one to a resumed run drops the other. */
const RIVALS: readonly (readonly (keyof RunOptions)[])[] = [
  ['exec', 'builtin'],
  ['grace', 'termseq'],
];

export function optionsOfResumedRun(stored: RunOptions, given: RunOptions): RunOptions {
  const dropped: string[] = RIVALS.filter((rivals) => rivals.some((key) => key in given)).flat();
  return { ...Object.fromEntries(Object.entries(stored).filter(([key]) => !dropped.includes(key))), ...given };
}

/** A flag beats project.json, which beats the defaults. */
export function settingsForRun(
  project: string,
  options: RunOptions,
  source: SpiderSource,
): { settings: ParsedSettings; budget: Budget } {
  const { run = {}, budget } = source.loaded.config;
  const settings = {
    ...DEFAULT_SETTINGS,
    // ScrapAI's spiders share one long-lived browser on purpose.
    keepDescendants: source.scrapaiCommand !== null,
    ...parseSettings(run, (key) => `projects/${project}/project.json: run.${key}`),
    ...(options.grace !== undefined && { termseq: null }),
    ...parseSettings(options, flagOf),
  };
  return { settings, budget: { ...DEFAULT_BUDGET, ...budget } };
}
