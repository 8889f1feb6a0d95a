import type { Definition, TemplateVariable, UrlTemplate } from '../../model/definition.js';

const MAX_SITES_PER_TEMPLATE = 10_000;
const SITE_PART = /^(?:[^/]*\/\/)?[^/?#]*/;

function valuesOf(variable: TemplateVariable): (string | number)[] {
  if (variable.type === 'list') return variable.values;
  if (variable.type === 'date') return [];
  const step = variable.step || 1;
  const length = Math.min(Math.floor((variable.to - variable.from) / step) + 1, MAX_SITES_PER_TEMPLATE);
  return Array.from({ length }, (_, index) => variable.from + index * step);
}

/** Fills in only the variables before the path, since the rest may run to millions of URLs. */
function sitesOfTemplate({ template, vars = {} }: UrlTemplate): string[] {
  let sites = [SITE_PART.exec(template)?.[0] ?? ''];
  for (const [name, variable] of Object.entries(vars)) {
    if (!sites[0]?.includes(`{${name}}`)) continue;
    const values = valuesOf(variable);
    sites = sites
      .slice(0, Math.ceil(MAX_SITES_PER_TEMPLATE / values.length))
      .flatMap((site) => values.map((value) => site.replaceAll(`{${name}}`, () => String(value))));
  }
  return sites;
}

/** The addresses that the operator wrote, as opposed to those that pages lead to. */
export function ownSites(definition: Definition): URL[] {
  const templates = definition.settings?.GENERATED_URLS ?? [];
  const listings = (definition.settings?.PAGINATED_LISTINGS ?? []).map(({ url }) => url);
  return [...(definition.start_urls ?? []), ...listings, ...templates.flatMap(sitesOfTemplate)]
    .filter((url) => URL.canParse(url))
    .map((url) => new URL(url));
}
