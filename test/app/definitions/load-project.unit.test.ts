import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { knownProjects } from '../../../src/app/definitions/known-projects.js';
import { spiderHeads } from '../../../src/store/spider-records.js';
import { writeFiles } from '../../support/scratch.js';
import { scratchWorkspace, site } from './scratch-workspace.js';

const at = (file: string) => `projects/news/spiders/${file}`;

test("the project's defaults are merged under the spider's own values", async () => {
  const { load } = scratchWorkspace({
    'projects/news/project.json': {
      command: 'run {}',
      schedule: 'every 1 day',
      settings: { MAX_PAGES_PER_SECOND: 1, BROWSER_ENABLED: 'true' },
      safetyChecks: { maxFailedUrls: 5 },
    },
    [at('a.json')]: site,
    [at('b.JSON')]: {
      start_urls: ['http://b.example:81/', 'http://b.example:81/x'],
      timeout: '2h',
      command: 'own',
      settings: { DOWNLOAD_DELAY: 0, BROWSER_ENABLED: false },
      safetyChecks: { maxLostRecordsPercentage: 50 },
    },
  });
  const { spiders, definitionOf } = await load();
  expect(spiders).toMatchObject([
    {
      name: 'a',
      cloudflare: true,
      command: 'run {}',
      schedule: 'every 1 day',
      hosts: ['news.example:443'],
      incremental: false,
    },
    { name: 'b', cloudflare: false, command: 'own', timeoutSeconds: 7200, hosts: ['b.example:81'] },
  ]);
  const b = await definitionOf('b');
  expect(b.settings).toEqual({ DOWNLOAD_DELAY: 0, BROWSER_ENABLED: false });
  expect(b.safetyChecks).toEqual({ maxFailedUrls: 5, maxLostRecordsPercentage: 50 });
});

test("a spider's rate beats the project's delay", async () => {
  const { load } = scratchWorkspace({
    'projects/news/project.json': { settings: { DOWNLOAD_DELAY: 5 } },
    [at('a.json')]: { ...site, settings: { MAX_PAGES_PER_SECOND: 9 } },
  });
  expect((await (await load()).definitionOf('a')).settings).toEqual({ MAX_PAGES_PER_SECOND: 9 });
});

test('a spider follows its file as it is edited, broken, renamed, removed and restored', async () => {
  const { home, load } = scratchWorkspace({ [at('file.json')]: { name: 'a', priority: 1, ...site } });
  const after = async (content: object | string) => {
    writeFiles(home, { [at('file.json')]: content });
    return (await load()).spiders;
  };
  await load();
  expect(await after({ name: 'a', priority: 2, ...site })).toMatchObject([{ name: 'a', priority: 2 }]);
  expect(await after('{')).toMatchObject([{ name: 'a', invalid: expect.stringContaining('file.json: line 1') }]);
  await expect((await load()).definitionOf('a')).rejects.toThrow('not valid JSON');
  expect(await after({ name: 'b', ...site })).toMatchObject([
    { name: 'a', active: false, invalid: null },
    { name: 'b', active: true },
  ]);
  renameSync(join(home, at('file.json')), join(home, at('other.json')));
  expect((await load()).spiders[1]).toMatchObject({ name: 'b', active: true });
  rmSync(join(home, 'projects'), { recursive: true });
  expect((await load()).spiders[1]).toMatchObject({ name: 'b', active: false });
  expect((await after({ name: 'b', ...site }))[1]).toMatchObject({ name: 'b', active: true });
});

test('each bad file fails alone, and backups are ignored', async () => {
  const { home, load } = scratchWorkspace({
    [at('good.json')]: site,
    [at('my site (1).json')]: site,
    [at('off.json')]: { active: false, rulez: [] },
    [at('notepad.json.txt')]: site,
    ...Object.fromEntries(
      ['.a.json', 'a.json~', '#a.json#', '._good.json', 'a.json.bak', 'sub.json/a'].map((file) => [at(file), '{']),
    ),
  });
  symlinkSync('nowhere', join(home, at('link.json')));
  const { spiders, warnings } = await load();
  expect(spiders).toMatchObject([
    { name: 'good', invalid: null },
    { name: 'link', invalid: expect.stringContaining('does not exist') },
    { name: 'my_site_1_', invalid: expect.stringContaining('"my site (1)" cannot be one') },
    { name: 'off', active: false, invalid: expect.stringContaining('did you mean rules?') },
  ]);
  expect(warnings).toEqual([expect.stringContaining('notepad.json.txt is not read')]);
  rmSync(join(home, at('link.json')));
  expect((await load()).spiders.map(({ name }) => name)).not.toContain('link');
});

test('a copied file fails under its own name, and takes over once the original goes', async () => {
  const { home, load } = scratchWorkspace({
    [at('a.json')]: { name: 'bbc', priority: 1, ...site },
    [at('bbc.json')]: site,
  });
  expect((await load()).spiders).toMatchObject([
    { name: 'a', invalid: expect.stringContaining('a.json: name: bbc.json already defines bbc') },
    { name: 'bbc', priority: 0, invalid: null },
  ]);
  rmSync(join(home, at('bbc.json')));
  expect((await load()).spiders).toMatchObject([{ name: 'bbc', priority: 1, active: true, invalid: null }]);
});

test('unchanged files are not stored again, and their warning stays one line', async () => {
  const files = Array.from({ length: 47 }, (_, index) => [
    at(`s${index + 10}.json`),
    { ...site, settings: { SHINY: 1 } },
  ]);
  const { store, load } = scratchWorkspace(Object.fromEntries(files));
  await expect
    .poll(async () => (await load()) && spiderHeads(store, 'news').every((head) => head.fileStamp))
    .toBe(true);
  store.pragma('query_only = ON');
  expect((await load()).warnings).toEqual(['s10, s11, s12 and 44 more: unknown setting SHINY has no effect']);
  expect((await load()).warningsFor(new Set(['s11']))).toEqual(['s11: unknown setting SHINY has no effect']);
});

test('projects are known by folder or by stored spider, and a broken project.json is an error', async () => {
  const { home, workspace, store, load } = scratchWorkspace({
    [at('a.json')]: site,
    'projects/shop/project.json': '{,}',
    'projects/file': '',
  });
  await load();
  rmSync(join(home, 'projects/news'), { recursive: true });
  expect(await knownProjects(workspace, store, {})).toEqual(['news', 'shop']);
  expect(await load({}, 'other')).toMatchObject({ exists: false, config: {}, spiders: [] });
  await expect(load({}, 'shop')).rejects.toThrow('projects/shop/project.json: line 1, column 2');
  await expect(load({}, '..')).rejects.toThrow('is not a project name');
});
