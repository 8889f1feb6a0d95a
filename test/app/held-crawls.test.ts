import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { acceptSpiders } from '../../src/app/operate/accept.js';
import { heldCrawlOf } from '../../src/app/operate/held-crawls.js';
import { publish } from '../../src/publish/publish.js';
import { advanceHealth, spiderHealthOf } from '../../src/store/health-records.js';
import { publishedFiles, readItems, spiderFolder } from '../crawl/crawler-process.js';
import { range } from '../crawl/sample-site.js';
import { runSql, workspaceIn } from '../support/databases.js';
import { crash } from '../support/mortal-fs.js';
import { scratch, writeFiles } from '../support/scratch.js';

vi.mock('node:fs/promises', async (original) => {
  const { mortalFs } = await import('../support/mortal-fs.js');
  return mortalFs(await original(), ['open', 'rename', 'copyFile', 'rm']);
});

function spider(options = {}) {
  const home = scratch();
  const { workspace, store } = workspaceIn(home);
  const folder = spiderFolder(home);
  let runs = 0;
  async function deliver(ids, failed = 0) {
    const run = `run${++runs}`;
    const place = { project: 'p', spider: 's', folder, run, file: join(folder, 'unfinished/output.jsonl'), ...options };
    await publish({ from: 'interrupted', ...place });
    writeFiles(folder, { 'unfinished/output.jsonl': ids.map((id) => `{"id":${id}}\n`).join('') });
    const limits = { maxFailedUrls: 0 };
    const { failure: hold } = await publish({ from: 'output', ...place, limits, loggedCounts: { failed } });
    const outcome = hold ? { outcome: 'failed', reason: 'held' } : { outcome: 'ok', reason: null };
    advanceHealth(store, 'p', run, { spider: 's', ...outcome, detail: null, seconds: 1, warnings: [] }, Date.now());
    return hold ? 'held' : 'published';
  }
  return {
    home,
    folder,
    deliver,
    held: () => heldCrawlOf(workspace, 'p', 's'),
    accept: (names = ['s']) => acceptSpiders(workspace, store, 'p', names),
    health: () => spiderHealthOf(store, 'p', 's'),
    published: () => publishedFiles(home).map((file) => readItems(join(folder, file)).map(({ id }) => id)),
    latest: () => readItems(join(folder, 'latest.jsonl')).length,
  };
}

test('an accepted crawl is the new normal, even after one busy day', async () => {
  const { deliver, accept } = spider();
  for (const count of [100, 100, 100, 100]) await deliver(range(count));
  expect([await deliver(range(60)), await deliver(range(60))]).toEqual(['held', 'held']);
  await accept();
  const later = [];
  for (const count of [60, 100, 60, 30]) later.push(await deliver(range(count)));
  expect(later).toEqual(['published', 'published', 'published', 'held']);
});

test('a newer crawl supersedes a held one, whether it passes or not', async () => {
  const { folder, deliver, held, accept } = spider();
  for (const count of [100, 60, 70]) await deliver(range(count));
  expect(held()).toMatchObject({ items: 70, run: 'run3', breaches: [{ baseline: 100, lostItems: 30 }] });
  expect(fs.readdirSync(join(folder, 'held'))).toHaveLength(1);
  await deliver(range(99));
  expect([held(), fs.readdirSync(join(folder, 'held'))]).toEqual([null, []]);
  expect((await accept()).refused).toEqual([{ spider: 's', detail: expect.stringContaining('no held crawl') }]);
});

test('deleting the held file turns the crawl down', async () => {
  const { home, deliver, held, accept, latest } = spider();
  for (const count of [100, 60]) await deliver(range(count));
  fs.rmSync(join(home, held().file));
  expect([held(), await accept('all'), latest()]).toEqual([null, { project: 'p', accepted: [], refused: [] }, 100]);
});

test('while a crawl is accepted, the workspace can be written and only that spider is claimed', async () => {
  const { home, folder, deliver, accept, latest } = spider();
  for (const count of [100, 60]) await deliver(range(count));
  writeFiles(folder, { '.latest-ahead-killed': '' });
  const claims = [];
  const sql = (text) => runSql(join(home, 'data/parallel-crawl.db'), text);
  crash.beforeStep = () => claims.push(sql('UPDATE claims SET holdsSlot = 0').changes);
  await accept().finally(() => {
    crash.beforeStep = () => {};
  });
  expect([new Set(claims), sql('SELECT * FROM claims')]).toEqual([new Set([1]), []]);
  expect([latest(), fs.readdirSync(folder).filter((name) => name.startsWith('.'))]).toEqual([60, []]);
});

test('two who accept at once publish the crawl once', async () => {
  const { deliver, accept, published } = spider();
  for (const count of [100, 60]) await deliver(range(count));
  const replies = await Promise.all([accept(), accept()]);
  expect([replies.flatMap(({ accepted }) => accepted).length, published().length]).toEqual([1, 2]);
});

test('a held file that was edited is published with its real count, and one that was cut is refused', async () => {
  const { home, deliver, held, accept, latest } = spider();
  for (const count of [100, 60]) await deliver(range(count));
  writeFiles(home, { [held().file]: '{"id":1}\r\n{"id":' });
  expect([(await accept()).refused[0].detail, latest()]).toEqual([expect.stringContaining(':2 is cut short'), 100]);
  writeFiles(home, { [held().file]: '{"id":1}\r\n{"id":2}' });
  expect([(await accept()).accepted[0].items, latest()]).toEqual([2, 2]);
});

test.each(range(12))('a death before step %i of accepting is mended by accepting again', async (step) => {
  const { deliver, accept, latest, published, health } = spider();
  for (const count of [100, 60]) await deliver(range(count));
  crash.stepsLeft = step;
  await expect(accept()).rejects.toThrow('killed');
  expect([100, 60]).toContain(latest());
  expect((await accept('all')).accepted).toMatchObject([{ spider: 's', items: 60 }]);
  expect([published(), latest()]).toEqual([[range(100), range(60)], 60]);
  expect(health()).toMatchObject({ failuresInRow: 0, brokenSince: null });
});

test.each(range(9))(
  'a death before step %i of superseding loses no held item of an incremental crawl',
  async (step) => {
    const { deliver, published } = spider({ incremental: true });
    await deliver([1, 2], 1);
    crash.stepsLeft = step;
    await expect(deliver([2, 3], 1)).rejects.toThrow('killed');
    await deliver([3, 4]);
    expect(published().map((ids) => ids.sort())).toEqual([[1, 2, 3, 4]]);
  },
);
