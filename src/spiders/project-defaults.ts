import type { Definition, Settings } from '../model/definition.js';
import type { ProjectConfig } from '../model/project.js';
import { withPreset, withPresetChecks } from './preset.js';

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

/** Says what Algolia's `maxUrls` and `beforeIndexPublishing` say in the one way that the crawler reads. */
function inPlainForm({ maxUrls, ...definition }: Definition): Definition {
  const { beforeIndexPublishing: nested, ...flat } = definition.safetyChecks ?? {};
  return {
    ...definition,
    ...(maxUrls !== undefined && { settings: { ...definition.settings, CLOSESPIDER_PAGECOUNT: maxUrls } }),
    ...(nested && { safetyChecks: { ...flat, ...nested } }),
  };
}

export function withProjectDefaults(own: Definition, project: ProjectConfig): Definition {
  const definition = withPreset(inPlainForm(own));
  return withPresetChecks({
    ...definition,
    ...(project.settings && { settings: mergedSettings(definition.settings ?? {}, project.settings) }),
    ...(project.safetyChecks && { safetyChecks: { ...project.safetyChecks, ...definition.safetyChecks } }),
  });
}
