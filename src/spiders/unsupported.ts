import type { Definition, UrlTemplate } from '../model/definition.js';
import type { ProjectConfig } from '../model/project.js';
import { isAjax } from './field-kinds.js';
import { type FieldPath, type Problem, quoted } from './problem.js';
import { walkFields } from './walk-fields.js';

const TEMPLATE_KEYS = ['template', 'vars', 'callback', 'follow', 'method', 'formdata'];

export const NO_START: Problem = {
  path: ['start_urls'],
  message: 'is missing or empty; add the address to start from, or give the spider a "command"',
};

export function hasStart({ start_urls = [], settings }: Partial<Definition>): boolean {
  return [start_urls, settings?.GENERATED_URLS, settings?.PAGINATED_LISTINGS].some((starts) => starts?.length);
}

export function canStart(definition: Definition, project: ProjectConfig): boolean {
  return hasStart(definition) || (definition.command ?? project.command) !== undefined;
}

function lacking(path: FieldPath, feature: string): Problem {
  return { path, message: `the built-in crawler has no ${feature}; remove it, or run this spider with a "command"` };
}

/** What a template asks for that our crawler cannot send, or null. */
export function foreignPartOf(template: UrlTemplate): string | null {
  const method = template.method?.toUpperCase() ?? 'GET';
  if (method !== 'GET' && method !== 'POST') return `${method} templates`;
  const key = Object.keys(template).find((name) => !TEMPLATE_KEYS.includes(name));
  return key === undefined ? null : `${quoted(key)} in a template, only "formdata"`;
}

/** What a definition may ask of a command and our crawler lacks, and without which the items would differ. */
export function unsupportedFeatures(definition: Partial<Definition>): Problem[] {
  const { GENERATED_URLS: templates = [] } = definition.settings ?? {};
  const problems = [...walkFields(definition)]
    .filter(({ directive, isOfPage }) => isAjax(directive) && !isOfPage)
    .map(({ path }) => lacking(path, 'ajax_nested_list inside a list, a row or JSON'));
  for (const [index, template] of templates.entries()) {
    const foreign = foreignPartOf(template);
    if (foreign !== null) problems.push(lacking(['settings', 'GENERATED_URLS', index], foreign));
  }
  return problems;
}
