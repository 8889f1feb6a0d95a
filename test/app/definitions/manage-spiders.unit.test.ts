import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addSites } from '../../../src/app/definitions/add-sites.js';
import { editSpiders } from '../../../src/app/definitions/edit-spiders.js';
import { importFiles } from '../../../src/app/definitions/import-definitions.js';
import { removeSpiders } from '../../../src/app/definitions/remove-spiders.js';
import { parseChanges } from '../../../src/spiders/assignments.js';
import { maskSecrets } from '../../../src/spiders/mask-secrets.js';
import { writeScrapaiDatabase } from '../../support/scrapai-database.js';
import { scratchWorkspace, site } from './scratch-workspace.js';

const FILE = 'projects/news/spiders/a.json';

function managed(files = {}) {
  const space = scratchWorkspace(files);
  const { home, workspace, store } = space;
  return {
    ...space,
    text: (file = FILE) => readFileSync(join(home, file), 'utf8'),
    set: async (words: string[], unset: string[] = [], names = ['a']) =>
      editSpiders(workspace, store, 'news', names, parseChanges(words, unset)),
    bring: (paths: string[], fromProject?: string) =>
      importFiles(workspace, store, 'news', paths, { base: home, fromProject }),
  };
}

test("an edit keeps the file's notes, order, tabs and line ends", async () => {
  const lines = (...middle: string[]) =>
    ['{', '\t"_why": "mine",', ...middle, '\t"start_urls": ["https://a.example/"]', '}', ''].join('\r\n');
  const { set, text } = managed({ [FILE]: lines('\t"timeout": "1h",', '\t"settings": null,', '\t"priority": 1,') });
  await set(['cloudflare_enabled=True', 'priority', '2'], ['timeout']);
  expect(text()).toBe(lines('\t"settings": {', '\t\t"CLOUDFLARE_ENABLED": true', '\t},', '\t"priority": 2,'));
});

test('an edit goes through a link and keeps the mode', async () => {
  const { home, set, text } = managed({ 'shared.json': site, 'projects/news/spiders/.keep': '' });
  chmodSync(join(home, 'shared.json'), 0o600);
  symlinkSync('../../../shared.json', join(home, FILE));
  await set(['tags=uk, daily', 'command={} --go']);
  expect(JSON.parse(text('shared.json'))).toMatchObject({ tags: ['uk', 'daily'], command: '{} --go' });
  expect([lstatSync(join(home, FILE)).isSymbolicLink(), statSync(join(home, FILE)).mode & 0o777]).toEqual([
    true,
    0o600,
  ]);
});

test.each([
  [['priority=1', 'DOWNLOAD_DELAY=soon'], 'settings.DOWNLOAD_DELAY: is "soon"'],
  [['timout=1h'], 'did you mean timeout?'],
  [['timeout'], 'timeout has no value'],
  [['start_urls=[]'], 'start_urls: is missing or empty'],
  [['rules=[{'], 'the value of rules: line 1'],
  [['rules[3].follow=false'], 'rules[3] is no place in rules'],
  [['name=b'], 'its data is kept under a'],
])('set %j is refused, and the file stays as it was', async (words, message) => {
  const { set, text } = managed({ [FILE]: site });
  const before = text();
  await expect(set(words)).rejects.toThrow(message);
  expect(text()).toBe(before);
});

test('an invalid file can be disabled, and mended a step at a time', async () => {
  const { set, load } = managed({ [FILE]: { ...site, timeout: 'x', rulez: [] } });
  expect((await set(['active=false']))[0]?.warnings).toEqual([expect.stringContaining('still invalid')]);
  await set(['timeout=1h']);
  await set([], ['rulez']);
  expect((await load()).spiders).toMatchObject([{ active: false, invalid: null, timeoutSeconds: 3600 }]);
});

test('one unknown name keeps the others from being changed', async () => {
  const { set, load } = managed({ [FILE]: site });
  await expect(set(['active=false'], [], ['a', 'aa'])).rejects.toThrow('has no spider "aa"; did you mean a?');
  expect((await load()).spiders[0]?.active).toBe(true);
});

test('import goes on past bad definitions and files, and names each', async () => {
  const { bring, load, set } = managed({
    [FILE]: site,
    'b.json': site,
    'list.json': [
      { name: 'c', ...site },
      site,
      { name: 'a', priority: 1, ...site },
      { name: 'b', ...site },
      { name: 'e' },
    ],
  });
  const { spiders, errors } = await bring(['missing.json', 'b.json', 'list.json']);
  expect(spiders).toEqual([
    { name: 'b', outcome: 'added' },
    { name: 'c', outcome: 'added' },
  ]);
  expect(errors).toEqual(
    [
      'missing.json does not exist',
      'entry 2: name: is missing',
      'entry 4: name: b.json already defines b',
      'entry 5: start_urls',
      `${FILE} defines a and would shadow it`,
    ].map((part) => expect.stringContaining(part)),
  );
  await set(['priority=4'], [], ['b']);
  expect((await load()).spiders.map(({ priority }) => priority)).toEqual([0, 4, 0]);
  expect((await bring(['b.json', FILE])).spiders.map(({ outcome }) => outcome)).toEqual(['updated', 'unchanged']);
});

test("import takes one project of a ScrapAI database, and keeps ScrapAI's incremental default", async () => {
  const { home, bring, load } = managed();
  writeScrapaiDatabase(join(home, 'dump'));
  expect((await bring(['dump'], 'shops')).errors).toEqual([expect.stringContaining('choose among news, shop')]);
  await bring(['dump'], 'shop');
  expect((await load()).spiders).toMatchObject(
    ['paper_01', 'store_a', 'store_b'].map((name) => ({ name, incremental: true })),
  );
});

test('add overwrites nothing, and goes on past a bad address', async () => {
  const taken = 'projects/news/spiders/a_example.json';
  const { workspace, store, text, load } = managed({ [taken]: { name: 'mine', ...site } });
  const sites = await addSites(workspace, store, 'news', ['a.example', 'no site', 'b.example', 'www.b.example']);
  expect(sites.map(({ outcome }) => outcome)).toEqual(['exists', 'failed', 'added', 'exists']);
  expect(JSON.parse(text(taken)).name).toBe('mine');
  expect((await load()).spiders[0]).toMatchObject({
    name: 'b_example',
    incremental: true,
    invalid: null,
    unsupported: null,
  });
});

test('remove keeps the data, and a definition that imports again', async () => {
  const { workspace, store, bring, load, text } = managed({
    [FILE]: site,
    'b.json': site,
    'data/news/a/latest.jsonl': 'item',
  });
  await bring(['b.json']);
  const removed = await removeSpiders(workspace, store, 'news', ['a', 'b']);
  expect([(await load()).spiders, text('data/news/a/latest.jsonl')]).toEqual([[], 'item']);
  expect((await bring(removed.map(({ keptAs }) => keptAs))).spiders.map(({ name }) => name)).toEqual(['a', 'b']);
});

test('secrets are masked wherever they stand, and selectors are not', () => {
  const definition = (secret: string) => ({
    start_urls: [`https://me:${secret}@a.example/?api_key=${secret}&page=2`],
    command: `TOKEN=${secret} crawl --password ${secret} --author me`,
    callbacks: { parse_session: { extract: { author: { css: 'b' } } } },
    settings: {
      COOKIES_ENABLED: true,
      COOKIES: { id: secret },
      DEFAULT_REQUEST_HEADERS: { 'X-Api-Key': secret, Accept: 'a' },
    },
  });
  expect(maskSecrets(definition('hunter2'))).toEqual(definition('***'));
});
