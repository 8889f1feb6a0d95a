import * as z from 'zod';
import { helpOf, type KeyIn, keysIn, type OptionKind, type OptionsIn, RUN_OPTIONS } from '../../model/run-options.js';

type KindSchemas = { readonly [Kind in OptionKind]?: z.ZodType };
type Shape<Place extends 'project' | 'library' | 'api'> = {
  [Key in KeyIn<Place>]: z.ZodOptional<z.ZodType<NonNullable<OptionsIn<Place>[Key]>>>;
};

const [text, textOrNumber] = [z.string(), z.union([z.string(), z.number()])];
/** Only the type of a value. What it says is checked by the parser of its kind. */
const SCHEMAS: Required<KindSchemas> = {
  ...{ switch: z.boolean(), list: z.array(text), cluster: z.union([text, z.boolean()], 'give a URL, true or false') },
  ...{ text, command: text, database: text, jobLog: text, signals: text, deadline: text },
  ...{ count: textOrNumber, duration: textOrNumber, jobs: textOrNumber, halt: textOrNumber },
  ...{ size: textOrNumber, sizeOrZero: textOrNumber },
};

/** The keys of an object that holds the run options of one place. `own` are the kinds that it spells differently. */
export function optionShape<Place extends 'project' | 'library' | 'api'>(
  place: Place,
  own: KindSchemas = {},
): Shape<Place> {
  const entries = keysIn(place).map((key) => {
    const row = RUN_OPTIONS[key];
    const schema = row.choices ? z.enum(row.choices) : (own[row.kind] ?? SCHEMAS[row.kind]);
    return [key, schema.optional().describe(helpOf(row).replace(/^./, (first) => first.toUpperCase()))];
  });
  return Object.fromEntries(entries);
}
