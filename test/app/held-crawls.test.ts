import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { acceptHeld } from '../../src/app/operate/accept-held.js';
import { heldCrawlOf } from '../../src/app/operate/held-crawls.js';
import { beginCrawl } from '../../src/dataset/crawls.js';
import { withDataset } from '../../src/dataset/open-dataset.js';
import { completePublishing, draftFile } from '../../src/publish/files/move-draft.js';
import { deliverCrawl } from '../../src/publish/publish-crawl.js';
import { advanceHealth, spiderHealthOf } from '../../src/store/health-records.js';
import { publishedFiles, readItems, spiderFolder } from '../crawl/crawler-process.js';
import { range } from '../crawl/sample-site.js';
import { workspaceIn } from '../support/databases.js';
import { crash } from '../support/mortal-fs.js';
import { scratch, writeFiles } from '../support/scratch.js';

vi.mock('node:fs', async (original) => {
  const { mortalFs } = await import('../support/mortal-fs.js');
  return mortalFs(await original(), ['fsyncSync', 'renameSync', 'copyFileSync', 'rmSync']);
});

function spider(options = {}) {
  const home = scratch();
  const { workspace, store } = workspaceIn(home);
  const folder = spiderFolder(home);
  let runs = 0;
  async function deliver(ids, failed = 0) {
    const run = `run${++runs}`;
    completePublishing(folder);
    writeFiles(folder, { 'unfinished/items.jsonl.part': ids.map((id) => `{"id":${id}}\n`).join('') });
    const crawl = withDataset(folder, (dataset) => beginCrawl(dataset, run, 'command', Date.now())).id;
    const counts = { items: ids.length, failed, refused: 0 };
    const finished = { crawl, counts, checks: { maxFailedUrls: 0 }, incremental: false, draft: draftFile(folder) };
    const { hold } = await deliverCrawl(folder, { ...finished, ...options });
    const verdict = hold ? { outcome: 'failed', reason: 'held' } : { outcome: 'ok', reason: null };
    advanceHealth(store, 'p', run, { spider: 's', ...verdict, detail: null, seconds: 1 }, Date.now());
    return hold ? 'held' : 'published';
  }
  return {
    home,
    folder,
    deliver,
    held: () => heldCrawlOf(workspace, 'p', 's'),
    accept: (names = ['s']) => acceptHeld(workspace, store, 'p', names),
    standing: () => spiderHealthOf(store, 'p', 's'),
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

test('accepting copies no file under the lock that runs wait for, and leaves no copy behind', async () => {
  const { folder, deliver, accept, latest } = spider();
  for (const count of [100, 60]) await deliver(range(count));
  writeFiles(folder, { '.latest-ahead-killed': '' });
  crash.steps = [];
  await accept();
  expect(crash.steps).toContain('renameSync');
  expect(crash.steps).not.toContain('copyFileSync');
  expect([latest(), fs.readdirSync(folder).filter((name) => name.startsWith('.'))]).toEqual([60, []]);
});

test.each(range(6))('a death before step %i of accepting is mended by accepting again', async (step) => {
  const { deliver, accept, latest, published, standing } = spider();
  for (const count of [100, 60]) await deliver(range(count));
  crash.stepsLeft = step;
  await expect(accept()).rejects.toThrow('killed');
  expect([100, 60]).toContain(latest());
  expect((await accept('all')).accepted).toMatchObject([{ spider: 's', items: 60 }]);
  expect([published(), latest()]).toEqual([[range(100), range(60)], 60]);
  expect(standing()).toMatchObject({ failuresInRow: 0, brokenSince: null });
});

test.each(range(6))(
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
