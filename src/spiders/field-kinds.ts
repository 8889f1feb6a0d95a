import type { Definition, Directive } from '../model/definition.js';

interface Extraction {
  readonly article?: string | undefined;
  readonly json?: object | undefined;
  readonly iterate?: object | undefined;
  readonly extract?: 'auto' | Readonly<Record<string, Directive | 'auto'>> | undefined;
}

export function isAjax(directive: Directive | 'auto'): boolean {
  return directive !== 'auto' && directive.type === 'ajax_nested_list';
}

/** Whether a section's or a callback's pages are JSON: it says so, or all its fields have only a `json_path`. */
export function readsJson({ json, iterate, article, extract = {} }: Extraction): boolean {
  if (json) return true;
  const fields = iterate || article || extract === 'auto' ? [] : Object.values(extract);
  return (
    fields.length > 0 &&
    fields.every((field) => field !== 'auto' && field.json_path && !field.css && !field.xpath && !isAjax(field))
  );
}

/** Whether it reads JSON, sends forms, makes further requests for fields, or clicks through listings. */
export function isDynamic({ sections = [], callbacks = {}, settings = {} }: Definition): boolean {
  const { FIELDS, FIELD_EXTRACT, GENERATED_URLS = [], PAGINATED_LISTINGS = [] } = settings;
  const parts: Extraction[] = [
    ...sections,
    ...Object.values(callbacks),
    { extract: FIELDS },
    { extract: FIELD_EXTRACT },
  ];
  return (
    PAGINATED_LISTINGS.length > 0 ||
    GENERATED_URLS.some(({ method }) => method?.toUpperCase() === 'POST') ||
    parts.some(
      (part) => readsJson(part) || (typeof part.extract === 'object' && Object.values(part.extract).some(isAjax)),
    )
  );
}
