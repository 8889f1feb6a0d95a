import type { Definition } from '../model/definition.js';
import type { ProjectConfig } from '../model/project.js';
import type { FieldPath, Problem } from './problem.js';
import { walkFields } from './walk-fields.js';

export const NO_START: Problem = {
  path: ['start_urls'],
  message: 'is missing or empty; add the address to start from, or give the spider a "command"',
};

export function hasStart({ start_urls = [], settings }: Partial<Definition>): boolean {
  return start_urls.length > 0 || (settings?.GENERATED_URLS ?? []).length > 0;
}

export function canStart(definition: Definition, project: ProjectConfig): boolean {
  return hasStart(definition) || (definition.command ?? project.command) !== undefined;
}

function lacking(path: FieldPath, feature: string): Problem {
  return { path, message: `the built-in crawler has no ${feature}; remove it, or run this spider with a "command"` };
}

/** ScrapAI's features that our crawler lacks, and without which the items would differ. */
export function unsupportedFeatures(definition: Partial<Definition>): Problem[] {
  const { PAGINATED_LISTINGS: listings, GENERATED_URLS: templates = [] } = definition.settings ?? {};
  const problems = [...walkFields(definition)]
    .filter(({ directive }) => directive !== 'auto' && directive.type === 'ajax_nested_list')
    .map(({ path }) => lacking(path, 'ajax_nested_list'));
  if (Array.isArray(listings) ? listings.length > 0 : listings) {
    problems.push(lacking(['settings', 'PAGINATED_LISTINGS'], 'click-through listings'));
  }
  for (const [index, { method = 'GET' }] of templates.entries()) {
    if (method.toUpperCase() === 'GET') continue;
    problems.push(lacking(['settings', 'GENERATED_URLS', index, 'method'], `${method.toUpperCase()} templates`));
  }
  return problems;
}
