import { expect, test } from 'vitest';
import { readCandidates } from '../../src/app/definitions/import-sources.js';
import { checkDefinition } from '../../src/spiders/check-definition.js';
import { checkProject } from '../../src/spiders/check-project.js';
import { scratch } from '../support/scratch.js';

const many = (value, length = 51_000) => Array(length).fill(value);
const manyKeys = (value) => Object.fromEntries(many(value).map((one, index) => [`k${index}`, one]));
const template = (values) => ({
  GENERATED_URLS: [{ template: 'https://a.example/{v}', vars: { v: { type: 'list', values } } }],
});
const problemsOf = (input) => checkDefinition(input, 'file', 'a').problems;

test.each([
  ['rules', () => ({ rules: many(1) })],
  ['rules[0].allow', () => ({ rules: [{ allow: many('(') }] })],
  ['short lists', () => ({ rules: many({ allow: many('(', 300) }, 300) })],
  ['callbacks', () => ({ callbacks: manyKeys(1) })],
  ['unknown settings', () => ({ settings: manyKeys(1) })],
  ['unknown keys', () => manyKeys(1)],
  ['objects for URLs', () => ({ start_urls: many({}) })],
  ['nulls for values', () => ({ settings: template(many(null)) })],
])('too many %s are one problem, which names the limit', (_, input) => {
  expect(problemsOf(input())).toMatchObject([{ message: expect.stringContaining('limit of 50,000 values') }]);
});

test.each(['start_urls', 'extraUrls', 'allowed_domains'])('a long %s is refused at its first bad entry', (key) => {
  const list = ['https://a.example/', ...many('')];
  expect(problemsOf({ [key]: list })).toMatchObject([{ path: [key, 1] }]);
});

test('long lists of good URLs and values stay whole', () => {
  const input = { start_urls: many('https://a.example/'), settings: template(many(1)) };
  const { definition } = checkDefinition(input, 'file', 'a');
  expect(definition.start_urls).toHaveLength(51_000);
  expect(definition.settings.GENERATED_URLS[0].vars.v.values).toHaveLength(51_000);
});

test('project.json and a list to import have limits too', async () => {
  expect(() => checkProject({ settings: manyKeys(1) }, 'project.json')).toThrow(/settings: .*limit of 50,000/);
  const folder = scratch({ 'all.json': JSON.stringify(many(0, 100_001)) });
  await expect(readCandidates('all.json', folder, 'p')).rejects.toThrow('over 100,000 definitions');
});
