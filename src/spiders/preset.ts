import type { Definition } from '../model/definition.js';
import { hasPastedSections } from './pasted-sections.js';

export const PRESET_REVISIT = '3d';
/** An archive has many changed articles and a night's new ones have none, so this field empties by nature. */
const UNCHECKED = 'field:modified_date';

/** All that `add` writes. */
export function articleSpider(url: URL): Pick<Definition, 'preset' | 'start_urls'> {
  return { preset: 'articles', start_urls: [url.href] };
}

/** Puts the preset's keys under the definition's own. The rest of the preset is in the crawler. */
export function withPreset(definition: Definition): Definition {
  if (definition.preset === undefined) return definition;
  const { sections: _pasted, ...withoutSections } = definition;
  return {
    revisit: PRESET_REVISIT,
    ...(hasPastedSections(definition) ? withoutSections : definition),
    settings: { DELTAFETCH_ENABLED: true, ...definition.settings },
  };
}

/** Adds to what the spider or its project ignores. */
export function withPresetChecks(definition: Definition): Definition {
  if (definition.preset === undefined) return definition;
  const { safetyChecks = {} } = definition;
  const ignore = [...new Set([...(safetyChecks.ignore ?? []), UNCHECKED])];
  return { ...definition, safetyChecks: { ...safetyChecks, ignore } };
}
