// CHAOS_ROUNDS=200 runs more rounds of the last test. Round N takes its choices from the seed CHAOS_SEED + N.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import fc from 'fast-check';
import { afterAll, beforeAll, expect } from 'vitest';
import which from 'which';
import { publishedFiles } from '../../../src/dataset/queries/published-files.js';
import { range, site, spider } from '../../crawl/sample-site.js';
import { crawlctl } from '../../support/commands.js';
import { fleet, project } from '../../support/fleet.js';
import { hasPostgres, startPostgres } from '../../support/postgres-server.js';
import { killIfAlive, processesOf } from '../../support/processes.js';
import { testWith } from '../../support/programs.js';
import { startS3 } from '../../support/s3-server.js';
import { comparable, jsonLines, live, NO_CHECKS, published, variable } from './published.js';

const FIRST_SEED = Number(process.env.CHAOS_SEED ?? 1);
const SEEDS = range(Number(process.env.CHAOS_ROUNDS ?? 1)).map((round) => FIRST_SEED + round);

const hasServers = hasPostgres && which.sync('minio', { nothrow: true }) !== null;
const test = testWith('PostgreSQL or MinIO', hasServers);
const testWithDuckDb = testWith('DuckDB or a server', hasServers && which.sync('duckdb', { nothrow: true }) !== null);
const testOnLinux = testWith('Linux or a server', hasServers && process.platform === 'linux');
let [postgres, s3] = [];

beforeAll(async () => {
  if (!hasServers) return;
  await Promise.all([startPostgres().then((server) => (postgres = server)), startS3().then((server) => (s3 = server))]);
});
afterAll(() => Promise.all([postgres?.remove(), s3?.remove()]));

async function query(sql: string) {
  const client = await postgres.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

function delivering(deliver, files = {}) {
  const f = fleet({ ...project({ s: {} }, { deliver }), ...files });
  const send = (env = {}, ...args: string[]) =>
    crawlctl(f.home, ['deliver', 'p', ...args], { env: { ...s3.env, DB: postgres.url(), ...env }, all: true });
  return { f, send, ...published(f.home) };
}

test('a table is created and kept current, takes any text, and is filled again after it is dropped', async () => {
  const { send, publish } = delivering([{ name: 'db', to: variable('DB'), table: 'public.Articles' }]);
  const odd = '{"url":"b\\u0000","text":"a\\u0000 \\ud800 \\ud83d\\ude00 \\\\u0000 \'日本","id":9007199254740993}';
  const huge = '{"url":"huge","n":1e999999}';
  await publish([{ url: 'a', n: 1 }, odd, huge, { url: 'z' }]);
  expect((await send()).all).toBe('Sent 4 rows to db, from s.');
  await publish([{ url: 'a', n: 2 }, odd, huge]);
  await publish([{ url: 'a', n: 3 }, odd, huge]);
  expect((await send()).all).toBe('Sent 2 rows to db, from s.');
  const rows = () => query(`SELECT item, item ->> 'id' AS id, gone_at IS NOT NULL AS gone FROM articles ORDER BY url`);
  const kept = await rows();
  expect(kept).toMatchObject([
    { item: { n: 3 }, gone: false },
    { item: { text: "a\ufffd \ufffd 😀 \\u0000 '日本" }, id: '9007199254740993' },
    { item: huge },
    { item: { url: 'z' }, gone: true },
  ]);
  await query('DROP TABLE articles');
  await send();
  expect(await rows()).toEqual(kept);
});

test('a wrong password, table, variable, key or bucket is named without a secret, and nothing is lost', async () => {
  const { send, publish } = delivering([
    { name: 'db', to: variable('DB'), table: 'taken' },
    { name: 'lake', to: `s3://${variable('BUCKET')}/bad-input` },
  ]);
  await Promise.all([publish([{ url: 'a' }]), query('CREATE TABLE taken (id integer, item jsonb)')]);
  const wrongKeys = await send({
    DB: postgres.url().replace('test-password', 'hunter2'),
    BUCKET: 'lake',
    AWS_SECRET_ACCESS_KEY: 'hunter2',
  });
  expect(wrongKeys.stderr).toMatch(
    /to db failed: .*correct the user and password.*\n.*to lake failed: .*AWS_SECRET_ACCESS_KEY/,
  );
  const wrongPlaces = await send({ BUCKET: 'hunter2' });
  expect(wrongPlaces.stderr).toMatch(/taken has another shape, without id text, project text.*\n.*create the bucket/);
  for (const { all, exitCode } of [wrongKeys, wrongPlaces])
    expect([/hunter2|test-/.test(all), exitCode]).toEqual([false, 1]);

  await query('DROP TABLE taken');
  expect(await send()).toMatchObject({
    stdout: 'Sent 1 row to db, from s.',
    stderr: expect.stringContaining('needs the variable BUCKET'),
  });
  expect(await send({ BUCKET: 'lake' })).toMatchObject({ all: 'Sent 1 object to lake, from s.', exitCode: 0 });
});

testWithDuckDb("a crawl becomes a Parquet object, and a ScrapAI checkout's upload goes on by itself", async () => {
  const deliver = [{ name: 'lake', to: 's3://lake/columns/', format: 'parquet' }];
  const { f, send, publish } = delivering(deliver, { scrapai: '#!/bin/sh\n' });
  // Random text does not shrink, so each object has several parts.
  const noise = (n) => createHash('shake256', { outputLength: 90_000 }).update(String(n)).digest('base64');
  const items = range(100).map((n) => ({ n, text: noise(n) }));
  await publish(items, { spider: 'theirs' });
  const { endpoint, accessKeyId, secretAccessKey } = s3;
  const scrapai = {
    S3_ENDPOINT: endpoint,
    S3_BUCKET: 'lake',
    S3_ACCESS_KEY: accessKeyId,
    S3_SECRET_KEY: secretAccessKey,
  };
  const { all } = await send({ ...scrapai, AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined });
  expect(all).toBe('Sent 1 object to scrapai, from theirs.\nSent 1 object to lake, from theirs.');

  const [[theirKey, gzipped]] = Object.entries(await s3.objects('p/'));
  const [[key, parquet]] = Object.entries(await s3.objects('columns/'));
  expect(theirKey).toMatch(/^p\/theirs\/crawls\/crawl_\d{8}_\d{6}\.jsonl\.gz$/);
  expect(key).toMatch(/^columns\/p\/theirs\/[\d-]{10}\/crawl_\d{6}\.parquet$/);
  expect(gunzipSync(gzipped).toString() === jsonLines(items)).toBe(true);
  f.write({ 'got.parquet': parquet });
  const sql = "SELECT sum(n), count(DISTINCT text) FROM 'got.parquet'";
  expect((await execa('duckdb', ['-csv', '-noheader', '-c', sql], { cwd: f.home, stdin: 'ignore' })).stdout).toBe(
    '4950,100',
  );
});

const VICTIMS = ['supervisor', 'deliverer', 'postgres', 's3'];

testOnLinux.each(SEEDS)(
  'after random kills, of the run and of the stores, both stores agree with export --all (seed %i)',
  async (seed) => {
    const [table, prefix] = [`chaos_${seed}`, `chaos-${seed}/`];
    const deliver = [
      { name: 'db', to: variable('DB'), table },
      { name: 'lake', to: `s3://lake/${prefix}` },
    ];
    const command = 'cp night.jsonl {output}';
    const spiders = { whole: { command }, grows: { command, settings: { DELTAFETCH_ENABLED: true } } };
    const f = fleet({
      ...project(spiders, { deliver: seed % 2 ? deliver : deliver.toReversed(), safetyChecks: NO_CHECKS }),
      'projects/p/spiders/builtin.json': spider((await site(6)).url, {}, 'builtin'),
    });
    const env = { ...s3.env, DB: postgres.url() };
    const deliverers = () => processesOf(f.home).filter(({ command }) => command.includes('/deliverer/'));

    const [victims] = fc.sample(fc.shuffledSubarray(VICTIMS, { minLength: VICTIMS.length }), { seed, numRuns: 1 });
    // Counted from the start of the process that delivers.
    for (const [night, afterMs] of fc.sample(fc.noBias(fc.nat(900)), { seed, numRuns: VICTIMS.length }).entries()) {
      const item = (n) => ({ url: `u${n + 200 * night}`, edition: n % 2 && night, text: 'word '.repeat(400) });
      f.write({ 'night.jsonl': jsonLines(range(1500).map(item)) });
      const run = f.run(['p', '-j', '3'], { env });
      await expect.poll(() => deliverers().length > 0 || run.exitCode !== null).toBe(true);
      await sleep(afterMs);
      const server = { postgres, s3 }[victims[night]];
      if (server) await server.stop('immediate');
      else if (victims[night] === 'supervisor') run.kill('SIGKILL');
      else for (const { pid } of deliverers()) killIfAlive(pid);
      const { exitCode, signal, stdout, stderr } = await run;
      await server?.start();
      if (!signal) expect(exitCode, stdout + stderr).toBe(0);
      await expect.poll(() => processesOf(f.home)).toEqual([]);
    }
    expect((await f.run(['p', '--resume'], { env })).exitCode).toBe(0);

    const { exported } = published(f.home);
    const objects = await s3.objects(prefix);
    for (const name of ['builtin', 'grows', 'whole']) {
      const rows = await query(`SELECT item, gone_at FROM ${table} WHERE spider = '${name}'`);
      const sorted = (item) => Object.fromEntries(Object.entries(item).sort());
      const stored = rows.map(({ item, gone_at }) => sorted({ ...item, ...(gone_at && { gone: true, gone_at }) }));
      const all = await exported(name);
      // The table also keeps, as gone, the versions that went by their content.
      const inTable = new Set(comparable(stored));
      expect(comparable(all.map(sorted)).filter((item) => !inTable.has(item)).length, `lacking of ${name}`).toBe(0);
      expect(live(stored).length, `the rows of ${name}`).toBe(live(all).length);
      for (const file of publishedFiles(join(f.home, 'data/p', name))) {
        const key = `${prefix}${relative(join(f.home, 'data'), file)}.gz`;
        expect(gunzipSync(objects[key]).equals(readFileSync(file)), key).toBe(true);
        delete objects[key];
      }
    }
    expect(Object.keys(objects)).toEqual([]);
    expect(f.sql(`SELECT spider FROM standings WHERE warnings != '[]'`)).toEqual([]);
  },
  240_000,
);
