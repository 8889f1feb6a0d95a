// A view is declared once, as a schema: its type is derived from it, and so is the OpenAPI document. Outside the server,
// import only a view's type, which keeps zod out of the other bundles.

import * as z from 'zod';

export type View<Schema extends z.ZodType> = Readonly<z.infer<Schema>>;

export const [text, number, flag] = [z.string(), z.number(), z.boolean()];
export const [maybeText, maybeNumber] = [text.nullable(), number.nullable()];
export const time = z.iso.datetime().meta({ pattern: undefined });

export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<readonly Item[]> {
  return z.array(item);
}

export function numbers<const Key extends string>(...keys: Key[]): z.ZodType<Record<Key, number>> {
  return z.object(Object.fromEntries(keys.map((key) => [key, number]))) as z.ZodType as z.ZodType<Record<Key, number>>;
}
