import { DEFAULT_BUDGET } from '../../../fleet/policy/budget.js';
import { DEFAULT_SETTINGS, type ParsedSettings, parseSettings } from '../../../fleet/policy/run-settings.js';
import type { Budget } from '../../../model/project.js';
import { type OptionKey, RUN_OPTIONS } from '../../../model/run-options.js';
import type { RunOptions } from '../../../model/runs.js';
import type { SpiderSource } from './spider-source.js';

const excludes = (one: string, other: string): boolean =>
  RUN_OPTIONS[one as OptionKey]?.conflicts?.includes(other as OptionKey) ?? false;

/** `given` over `inherited`, of which those go that conflict with a given one. */
export function overlaid<Options extends object>(inherited: Options, given: Options): Options {
  const stays = (key: string): boolean => !Object.keys(given).some((own) => excludes(own, key) || excludes(key, own));
  return { ...Object.fromEntries(Object.entries(inherited).filter(([key]) => stays(key))), ...given };
}

/** A flag beats project.json, which beats the defaults. */
export function settingsForRun(
  project: string,
  options: RunOptions,
  source: Pick<SpiderSource, 'scrapaiCommand'> & { readonly loaded: Pick<SpiderSource['loaded'], 'config'> },
): { settings: ParsedSettings; budget: Budget } {
  const { run = {}, budget } = source.loaded.config;
  const ofProject = parseSettings(run, (key) => `projects/${project}/project.json: run.${key}`);
  const settings = {
    ...DEFAULT_SETTINGS,
    // ScrapAI's spiders share one long-lived browser on purpose.
    keepDescendants: source.scrapaiCommand !== null,
    ...overlaid(ofProject, parseSettings(options)),
  };
  return { settings, budget: { ...DEFAULT_BUDGET, ...budget } };
}
