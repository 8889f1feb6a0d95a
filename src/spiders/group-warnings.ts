import { listed } from '../text/wording.js';

const NAMES_SHOWN = 3;

/** One line for each warning, however many spiders have it. */
export function groupWarnings(spiders: Iterable<{ name: string; warnings?: readonly string[] }>): string[] {
  const namesByWarning = new Map<string, string[]>();
  for (const { name, warnings = [] } of spiders) {
    for (const warning of warnings) {
      const names = namesByWarning.get(warning) ?? [];
      names.push(name);
      namesByWarning.set(warning, names);
    }
  }
  return [...namesByWarning].map(([warning, names]) => `${listed(names, NAMES_SHOWN)}: ${warning}`);
}
