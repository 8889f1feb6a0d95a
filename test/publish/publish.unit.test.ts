import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { beginCrawl, latestCrawl } from '../../src/dataset/crawls.js';
import { datasetFile, openDataset } from '../../src/dataset/open-dataset.js';
import { completeMoves, draftFile, moveDraft } from '../../src/publish/files/move-draft.js';
import { crash } from '../support/mortal-fs.js';
import { scratch, writeFiles } from '../support/scratch.js';

vi.mock('node:fs/promises', async (original) => {
  const { mortalFs } = await import('../support/mortal-fs.js');
  return mortalFs(await original(), ['open', 'rename', 'copyFile']);
});

const NOON = new Date(2025, 2, 4, 12, 0, 59);
const read = (...path) => fs.readFileSync(join(...path), 'utf8');

function spiderFolder() {
  const folder = scratch();
  const dataset = openDataset(folder);
  onTestFinished(() => void dataset.close());
  const drafted = (text) => {
    writeFiles(folder, { [relative(folder, draftFile(folder))]: text });
    return { crawl: beginCrawl(dataset, 'run', '', 0).id, file: draftFile(folder), counts: { items: 1 }, hold: null };
  };
  return { folder, dataset, drafted, move: (draft) => moveDraft(dataset, folder, draft, NOON) };
}

test('two crawls in one second get two files, and the later is the latest', async () => {
  const { folder, drafted, move } = spiderFolder();
  const paths = [await move(drafted('1\n')), await move(drafted('2\n'))];
  expect(paths.map((path) => [relative(folder, path), read(path)])).toEqual([
    ['2025-03-04/crawl_120059.jsonl', '1\n'],
    ['2025-03-04/crawl_120100.jsonl', '2\n'],
  ]);
  expect(read(folder, 'latest.jsonl')).toBe('2\n');
});

test.each([0, 1, 2, 3, 4, 5, 6, 7, 8])(
  'a death before step %i of publishing neither loses nor doubles the file',
  async (step) => {
    const { folder, dataset, drafted, move } = spiderFolder();
    await move(drafted('old\n'));
    const publication = drafted('new\n');
    crash.stepsLeft = step;
    await expect(move(publication)).rejects.toThrow('killed');
    expect(['old\n', 'new\n']).toContain(read(folder, 'latest.jsonl'));

    await completeMoves(dataset, folder);
    if (latestCrawl(dataset).state === 'crawling') await move(drafted('new\n'));

    const day = join(folder, '2025-03-04');
    expect(fs.readdirSync(day).map((name) => read(day, name))).toEqual(['old\n', 'new\n']);
    expect([read(folder, 'latest.jsonl'), latestCrawl(dataset).state]).toEqual(['new\n', 'published']);
  },
);

test('a crawl whose draft was removed becomes a checkpoint again', async () => {
  const { folder, dataset, drafted, move } = spiderFolder();
  const publication = drafted('new\n');
  crash.stepsLeft = 2;
  await expect(move(publication)).rejects.toThrow('killed');
  fs.rmSync(publication.file);
  await completeMoves(dataset, folder);
  expect(latestCrawl(dataset).state).toBe('crawling');
});

test('a file of a newer version is refused, untouched', () => {
  const folder = scratch();
  const dataset = openDataset(folder);
  dataset.pragma('user_version = 999');
  dataset.close();
  const before = fs.readFileSync(datasetFile(folder));
  expect(() => openDataset(folder)).toThrow(/newer parallel-crawl.*upgrade/);
  expect(fs.readFileSync(datasetFile(folder)).equals(before)).toBe(true);
});
