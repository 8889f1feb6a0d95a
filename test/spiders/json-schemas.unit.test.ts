import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { checkDefinition } from '../../src/spiders/check-definition.js';
import { checkProject } from '../../src/spiders/check-project.js';
import { articleSpider } from '../../src/spiders/preset.js';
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
      // ScrapAI's rules that only follow links say so with null.
      if (jsonSchema.properties?.allow) jsonSchema.properties.callback.type = ['string', 'null'];
      if (jsonSchema.additionalProperties === false) jsonSchema.patternProperties = { '^(_|//|#|\\$comment$)': {} };
    },
  });
  const document = { title, ...generated };
  if (process.env.UPDATE_SCHEMAS) writeFileSync(published(name), `${JSON.stringify(document, null, 2)}\n`);
  expect(readJson(published(name))).toEqual(document);
});

function undescribed(node, path = '') {
  if (typeof node !== 'object' || node === null) return [];
  const own = Object.entries(node.properties ?? {}).flatMap(([key, { description }]) =>
    description ? [] : `${path}/${key}`,
  );
  return [...own, ...Object.entries(node).flatMap(([key, child]) => undescribed(child, `${path}/${key}`))];
}

test.each(['definition', 'project'])('an editor can describe every key of a %s', (name) => {
  expect(undescribed(readJson(published(name)))).toEqual([]);
});

test('the published schema takes real definitions, and not a misspelled key or a wrong type', () => {
  const schema = z.fromJSONSchema(readJson(published('definition')));
  const real = [join(fixtures, 'scrapai/spiders'), join(root, 'projects/demo/spiders')].flatMap((folder) =>
    readdirSync(folder).map((file) => readJson(join(folder, file))),
  );
  const added = articleSpider(new URL('https://news.example/world/'));
  const noted = { $schema: '../definition.schema.json', _why: 'a note', rules: [{ allow: ['/a/'], callback: null }] };
  for (const definition of [...real, added, noted]) {
    expect(schema.safeParse(definition).error).toBeUndefined();
    expect(checkDefinition(definition, 'a.json', 'a').problems).toEqual([]);
  }
  expect(schema.safeParse({ start_url: [] }).success).toBe(false);
  expect(schema.safeParse({ settings: { DOWNLOAD_DELAY: 'slow' } }).success).toBe(false);
});

test('a project.json that names its schema passes both the schema and the product', () => {
  const schema = z.fromJSONSchema(readJson(published('project')));
  const config = { ...readJson(join(root, 'projects/demo/project.json')), run: { jobs: 'auto', retries: 2 } };
  const file = { $schema: '../project.schema.json', ...config };
  expect(schema.safeParse(file).error).toBeUndefined();
  expect(checkProject(file, 'project.json')).toEqual({ config, warnings: [] });
  expect(schema.safeParse({ run: { job: 2 } }).success).toBe(false);
});
