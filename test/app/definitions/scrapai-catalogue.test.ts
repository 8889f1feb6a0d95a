import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { knownProjects } from '../../../src/app/definitions/known-projects.js';
import { openSqlite } from '../../../src/machine/sqlite-driver.js';
import { startPostgres, testWithPostgres } from '../../support/postgres.js';
import { sampleFleet, scrapaiSql, writeScrapaiDatabase } from '../../support/scrapai-database.js';
import { scratch } from '../../support/scratch.js';
import { scratchWorkspace, site } from './scratch-workspace.js';

function withDatabase(spiders = sampleFleet(), afterwards = '') {
  const space = scratchWorkspace({
    'projects/news/spiders/own.json': site,
    'notes.txt': 'not a database, but long enough',
  });
  return { ...space, from: writeScrapaiDatabase(join(space.home, 'scrapai.db'), spiders, afterwards) };
}

test('the fleet is read by path or URL, in place of our own spiders', async () => {
  const { workspace, store, load, from: path } = withDatabase();
  for (const from of ['scrapai.db', 'sqlite:///scrapai.db', `sqlite+pysqlite:///${path}?timeout=5`]) {
    const { spiders, warnings } = await load({ from });
    const active = spiders.filter((spider) => spider.active);
    expect([spiders.length, active.length, active.filter((spider) => spider.cloudflare).length]).toEqual([49, 47, 12]);
    expect(warnings).toEqual([]);
  }
  const { spiders, definitionOf } = await load({ from: path });
  expect(spiders[0]?.incremental).toBe(true);
  expect(await definitionOf('paper_02')).toMatchObject({
    rules: [{ allow: ['/articles/'], callback: 'parse_article', follow: true }, { allow: ['/section/'] }],
    settings: { DOWNLOAD_DELAY: 0.5, CLOUDFLARE_ENABLED: false, DELTAFETCH_ENABLED: true },
  });
  expect(await knownProjects(workspace, store, { from: path })).toEqual(['news', 'shop']);
});

test.each([0o755, 0o555])('its folder (mode %i) is left exactly as it was', async (mode) => {
  const folder = scratch();
  const from = writeScrapaiDatabase(join(folder, 'scrapai.db'));
  const before = readFileSync(from);
  chmodSync(folder, mode);
  const loading = scratchWorkspace().load({ from });
  expect((await loading.finally(() => chmodSync(folder, 0o755))).spiders).toHaveLength(49);
  expect(readdirSync(folder)).toEqual(['scrapai.db']);
  expect(readFileSync(from).equals(before)).toBe(true);
});

test('what a running ScrapAI has committed is seen, and its exclusive lock is named', async () => {
  const { load, from } = withDatabase();
  const writer = openSqlite(from);
  onTestFinished(() => void writer.close());
  writer.exec("UPDATE spiders SET name = 'a_new_name' WHERE name = 'paper_09'");
  expect((await load({ from })).spiders[0]?.name).toBe('a_new_name');
  writer.exec('PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE');
  await expect(load({ from })).rejects.toThrow('scrapai.db is locked by another program');
});

test("an older schema, with Python's spellings, is read", async () => {
  const settings = {
    EXTRACTOR_ORDER: "['custom']",
    CUSTOM_SELECTORS: `{'title': 'h1[a="True"]'}`,
    USER_AGENT: 'True crime',
  };
  const dropped = [
    'spiders DROP project',
    'spiders DROP callbacks_config',
    'spiders DROP active',
    'spider_rules DROP tags',
  ];
  const { load, from } = withDatabase(
    [{ name: 'old', project: null, settings }],
    dropped.map((part) => `ALTER TABLE ${part};`).join(''),
  );
  const { spiders, definitionOf } = await load({ from }, 'default');
  expect(spiders).toMatchObject([{ name: 'old', active: true, unsupported: null }]);
  expect((await definitionOf('old')).settings).toMatchObject({
    EXTRACTOR_ORDER: ['custom'],
    CUSTOM_SELECTORS: { title: 'h1[a="True"]' },
    USER_AGENT: 'True crime',
  });
});

test('a spider that we cannot read is still open to ScrapAI, and one with an unsafe name is left out', async () => {
  const { load, from } = withDatabase([
    { name: 'odd', project: 'news', rules: [{ allow: ['a++'] }], settings: { CLOUDFLARE_ENABLED: true } },
    { name: '../up', project: 'news' },
  ]);
  const { spiders, warnings, definitionOf } = await load({ from });
  expect(spiders).toMatchObject([
    { cloudflare: true, invalid: null, unsupported: expect.stringContaining('spider odd: rules[0]') },
  ]);
  expect(warnings).toEqual([expect.stringContaining('"../up" is not a spider name')]);
  await expect(definitionOf('odd')).rejects.toThrow('rules[0].allow[0]');
});

test.each([
  ['missing.db', 'missing.db does not exist'],
  ['notes.txt', 'notes.txt is not a SQLite database'],
  ['projects', 'projects is not a file'],
  ['data/parallel-crawl.db', 'is not a ScrapAI database'],
  ['sqlite://scrapai.db', 'needs three slashes'],
  ['mysql://me:hunter2@127.0.0.1/db', 'a mysql:// database cannot be read'],
  ['postgresql:/me:hunter2@127.0.0.1/db', 'neither a file nor a URL'],
  ['postgresql://me:hunter2@127.0.0.1:port/db', 'URL is malformed'],
])('%s gets one clear line', async (from, message) => {
  const error = await withDatabase([])
    .load({ from })
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'UserError', message: expect.stringContaining(message) });
  expect(error.message).not.toContain('hunter2');
});

testWithPostgres('PostgreSQL gives the same spiders as SQLite, and its faults hold no password', async () => {
  const server = await startPostgres('hunter2/#?');
  onTestFinished(server.remove);
  const { load, from: path } = withDatabase();
  const from = `postgresql+psycopg2://postgres:hunter2/#?@127.0.0.1:${server.port}/postgres`;
  const failure = (url: string) => load({ from: url }).catch((error) => error.message);
  const label = `postgresql://127.0.0.1:${server.port}/postgres`;
  expect(await failure(from)).toContain(`${label} is not a ScrapAI database`);

  await (await server.connect()).query(scrapaiSql());
  const [ours, reference] = [await load({ from }), await load({ from: path })];
  expect(ours.spiders).toEqual(reference.spiders);
  expect(await ours.definitionOf('paper_01')).toEqual(await reference.definitionOf('paper_01'));

  expect(await failure(from.replace('/#?', ''))).toMatch(/^(?!.*hunter2).*correct the user and password/);
  expect(await failure(server.url('other'))).toMatch(/^(?!.*hunter2).*correct the database's name/);
  await server.stop();
  expect(await failure(from)).toMatch(/^(?!.*hunter2)cannot read .*ECONNREFUSED/);
  await server.start();
  expect((await load({ from: server.url() })).spiders).toHaveLength(49);
});
