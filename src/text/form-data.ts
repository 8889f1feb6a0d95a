import type { FormFields } from '../model/definition.js';

/** A list sends its name once for each value. */
export function formPairs(fields: FormFields = {}): [string, string][] {
  return Object.entries(fields).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, String(value)]),
  );
}
