import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { definitionSchema } from '../../src/spiders/schema/definition.js';
import { projectSchema } from '../../src/spiders/schema/project.js';
import { fixtures, root } from '../support/commands.js';

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const published = (name: string) => join(root, `schemas/${name}.schema.json`);

test.each([
  ['definition', definitionSchema, 'A parallel-crawl spider'],
  ['project', projectSchema, "A parallel-crawl project's defaults"],
])('the %s schema is current (UPDATE_SCHEMAS=1 rewrites it)', (name, schema, title) => {
  const generated = z.toJSONSchema(schema, {
    target: 'draft-7',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.additionalProperties === false) jsonSchema.patternProperties = { '^(_|//|#|\\$comment$)': {} };
    },
  });
  const document = { title, ...generated };
  if (process.env.UPDATE_SCHEMAS) writeFileSync(published(name), `${JSON.stringify(document, null, 2)}\n`);
  expect(readJson(published(name))).toEqual(document);
});

test('the published schema takes real definitions, and not a misspelled key or a wrong type', () => {
  const schema = z.fromJSONSchema(readJson(published('definition')));
  const folder = join(fixtures, 'scrapai/spiders');
  for (const file of readdirSync(folder)) expect(schema.safeParse(readJson(join(folder, file))).error).toBeUndefined();
  expect(schema.safeParse({ start_url: [] }).success).toBe(false);
  expect(schema.safeParse({ settings: { DOWNLOAD_DELAY: 'slow' } }).success).toBe(false);
});
