import type { Definition, Directive } from '../model/definition.js';
import { isAjax, readsJson } from './field-kinds.js';
import type { FieldPath } from './problem.js';

interface Place {
  /** How many nested lists it lies in. */
  readonly depth: number;
  /** It reads a value of JSON, and not markup. */
  readonly inJson: boolean;
  /** It is a field of an HTML page's own item, and not of a row. */
  readonly isOfPage: boolean;
}

export interface PlacedField extends Place {
  readonly path: FieldPath;
  readonly directive: Directive | 'auto';
}

const OF_PAGE: Place = { depth: 0, inJson: false, isOfPage: true };
const OF_ROW: Place = { depth: 0, inJson: false, isOfPage: false };
const OF_JSON: Place = { depth: 0, inJson: true, isOfPage: false };

function placeInside(directive: Directive, { depth }: Place): Place {
  if (isAjax(directive)) return (directive.response_type ?? 'json_html') === 'json_html' ? OF_ROW : OF_JSON;
  return { depth: depth + 1, inJson: !directive.selector, isOfPage: false };
}

function* within(
  fields: Record<string, Directive | 'auto'> = {},
  parent: FieldPath,
  place: Place = OF_PAGE,
): Generator<PlacedField> {
  for (const [name, directive] of Object.entries(fields)) {
    const path = [...parent, name];
    yield { path, directive, ...place };
    if (directive !== 'auto' && directive.type) {
      yield* within(directive.extract, [...path, 'extract'], placeInside(directive, place));
    }
  }
}

/** Every field of a definition, wherever it stands. */
export function* walkFields({ sections = [], callbacks = {}, settings }: Partial<Definition>): Generator<PlacedField> {
  for (const [index, section] of sections.entries()) {
    if (section.extract === 'auto') continue;
    yield* within(section.extract, ['sections', index, 'extract'], readsJson(section) ? OF_JSON : OF_PAGE);
  }
  for (const [name, callback] of Object.entries(callbacks)) {
    const { extract, iterate } = callback;
    yield* within(extract, ['callbacks', name, 'extract'], iterate ? OF_ROW : readsJson(callback) ? OF_JSON : OF_PAGE);
    if (iterate) yield* within({ url: iterate.follow.url }, ['callbacks', name, 'iterate', 'follow'], OF_ROW);
  }
  yield* within(settings?.FIELDS, ['settings', 'FIELDS']);
  yield* within(settings?.FIELD_EXTRACT, ['settings', 'FIELD_EXTRACT']);
}
