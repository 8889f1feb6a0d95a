import type { Definition, Directive } from '../model/definition.js';
import type { FieldPath } from './problem.js';

export interface PlacedField {
  readonly path: FieldPath;
  readonly directive: Directive | 'auto';
  /** How many nested lists it lies in. */
  readonly depth: number;
}

function* within(
  fields: Record<string, Directive | 'auto'> = {},
  parent: FieldPath,
  depth = 0,
): Generator<PlacedField> {
  for (const [name, directive] of Object.entries(fields)) {
    const path = [...parent, name];
    yield { path, directive, depth };
    if (directive !== 'auto' && directive.type === 'nested_list') {
      yield* within(directive.extract, [...path, 'extract'], depth + 1);
    }
  }
}

/** Every field of a definition, wherever it stands. The inside of an `ajax_nested_list` is left to ScrapAI. */
export function* walkFields({ sections = [], callbacks = {}, settings }: Partial<Definition>): Generator<PlacedField> {
  for (const [index, { extract }] of sections.entries()) {
    if (extract !== 'auto') yield* within(extract, ['sections', index, 'extract']);
  }
  for (const [name, { extract, iterate }] of Object.entries(callbacks)) {
    yield* within(extract, ['callbacks', name, 'extract']);
    if (iterate) yield* within({ url: iterate.follow.url }, ['callbacks', name, 'iterate', 'follow']);
  }
  yield* within(settings?.FIELDS, ['settings', 'FIELDS']);
  yield* within(settings?.FIELD_EXTRACT, ['settings', 'FIELD_EXTRACT']);
}
