import * as z from 'zod';
import { DESTINATION_FORMATS, type DestinationConfig, faultOfDestination } from '../../model/delivery.js';
import { isValidName, NAME_RULE } from '../../text/names.js';
import { MASK } from '../../text/printable.js';
import { variablesIn } from '../../text/variables.js';
import { quoted } from '../problem.js';
import { keys, named, numeric, oneOf } from './values.js';

// Most values here may be secrets, so the messages leave them out.
const secretText = z.string('is not text; put it in quotes').trim().min(1, 'is empty; fill it in, or remove it');

const destination = keys({
  name: z
    .string()
    .trim()
    .refine(isValidName, `is not a name; ${NAME_RULE}`)
    .describe('What warnings and crawlctl deliver --to call it'),
  to: secretText.describe('A postgresql://, s3:// or https:// address, or a variable that holds one'),
  table: z
    .string()
    .trim()
    .regex(/^(?:[A-Za-z_]\w{0,62}\.)?[A-Za-z_]\w{0,62}$/, 'is not a table; write it like articles or crawl.articles')
    .optional()
    .describe('For PostgreSQL: the table, which is created; crawl_items by default'),
  format: oneOf(...DESTINATION_FORMATS)
    .optional()
    .describe('For S3: gzipped jsonl, which is the default, or parquet'),
  endpoint: secretText.optional().describe("For S3: the address of a store other than Amazon's"),
  secret: secretText.optional().describe('For HTTP: the key that signs each batch'),
  headers: named(secretText).optional().describe('For HTTP: more headers, such as Authorization'),
  batchSize: numeric(z.int().min(1).max(10_000))
    .optional()
    .describe('For HTTP: changes in one request; 500 by default'),
}).superRefine((config, context) => {
  // What a variable holds is checked when it is used.
  const fault = variablesIn(config.to).length > 0 ? null : faultOfDestination(config, config.to);
  if (fault) context.addIssue({ code: 'custom', path: [fault.key], message: fault.message });
});

const hideAddress = (entry: unknown): unknown => (typeof entry === 'string' ? MASK : entry);

export const deliver: z.ZodType<DestinationConfig[]> = z
  .preprocess((value) => (Array.isArray(value) ? value : [value]).map(hideAddress), z.array(destination))
  .superRefine((destinations, context) => {
    for (const [index, { name }] of destinations.entries()) {
      if (destinations.findIndex((other) => other.name === name) === index) continue;
      context.addIssue({ code: 'custom', path: [index, 'name'], message: `${quoted(name)} is taken; choose another` });
    }
  });
