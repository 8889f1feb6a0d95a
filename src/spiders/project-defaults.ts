import type { Definition, Settings } from '../model/definition.js';
import type { ProjectConfig } from '../model/project.js';

/** ScrapAI crawls incrementally unless it is told not to. */
export const SCRAPAI_DEFAULTS: Settings = { DELTAFETCH_ENABLED: true };

/** Settings that say one thing in two ways: a spider that gives either overrides the project's both. */
const RIVAL_SETTINGS = [
  ['DOWNLOAD_DELAY', 'MAX_PAGES_PER_SECOND'],
  ['FIELDS', 'FIELD_EXTRACT'],
];

function mergedSettings(own: Settings, defaults: Settings): Settings {
  const overridden = RIVAL_SETTINGS.filter((rivals) => rivals.some((name) => name in own)).flat();
  return { ...Object.fromEntries(Object.entries(defaults).filter(([name]) => !overridden.includes(name))), ...own };
}

export function withProjectDefaults(definition: Definition, project: ProjectConfig): Definition {
  return {
    ...definition,
    ...(project.settings && { settings: mergedSettings(definition.settings ?? {}, project.settings) }),
    ...(project.safetyChecks && { safetyChecks: { ...project.safetyChecks, ...definition.safetyChecks } }),
  };
}
