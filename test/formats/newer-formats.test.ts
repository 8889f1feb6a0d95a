import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { ORIGIN } from '../fixtures/workspaces/site.js';
import { keptWorkspace, RELEASES } from '../support/kept-workspace.js';
import { writeFiles } from '../support/scratch.js';

const REFUSAL = /was written by a newer parallel-crawl \(format 999; this release reads up to \d+\); upgrade/;

/** As a newer release leaves it when it is killed: the new version is still in the write-ahead log. */
function makeNewer(file) {
  const database = openSqlite(file);
  database.pragma('user_version = 999');
  const parts = [file, `${file}-wal`].map((path) => [path, readFileSync(path)]);
  database.close();
  for (const [path, bytes] of parts) writeFileSync(path, bytes);
  return parts;
}

async function expectRefusals({ run }, lines, parts) {
  for (const line of lines) {
    const { exitCode, stdout, stderr } = await run(line);
    expect(`${stdout}\n${stderr}`, line).toMatch(REFUSAL);
    expect([exitCode > 0, /\n\s+at /.test(stderr)], line).toEqual([true, false]);
  }
  expect(parts.filter(([path, bytes]) => !readFileSync(path).equals(Buffer.from(bytes))).map(([path]) => path)).toEqual(
    [],
  );
}

test.each([
  [
    ['parallel-crawl.db'],
    // One command for each way in which the database is opened.
    [
      'parallel-crawl shop',
      'parallel-crawl shop --dry-run',
      'crawlctl status',
      'crawlctl import shop guides.txt',
      'crawlctl serve --port 0',
      'crawlctl doctor',
    ],
  ],
  [
    ['shop/prices/crawl.db', 'shop/feed/crawl.db'],
    [
      'parallel-crawl shop prices',
      'parallel-crawl shop feed',
      'crawlctl accept shop prices',
      'crawlctl export shop prices',
      `crawlctl inspect shop prices ${ORIGIN}/prices/1`,
    ],
  ],
  [
    ['shop/@pages/pages.db'],
    [
      'crawlctl batch guides.txt --project shop',
      'crawlctl search shelf',
      'crawlctl recrawl --all',
      'crawlctl prune',
      'crawlctl stats shop',
    ],
  ],
  [['shop/@feed/feed.db'], ['crawlctl changes shop']],
  [['shop/catalogue/archive/index.db'], ['crawlctl replay shop catalogue']],
  [['shop/@pages/unfinished/batch-manuals/crawl.db'], ['crawlctl batch manuals.txt --project shop --fresh']],
])('a newer %s is refused, and keeps every byte', async (files, lines) => {
  const workspace = await keptWorkspace(RELEASES.at(-1));
  const parts = files.flatMap((file) => makeNewer(join(workspace.home, 'data', file)));
  await expectRefusals(workspace, lines, parts);
});

test("a dead supervisor's journal of a newer format is refused, and keeps every byte", async () => {
  const workspace = await keptWorkspace(RELEASES.at(-1));
  const [file, text] = ['data/.runtime/supervisor-abc.jobs', '\n{"event":"policy","format":999}'];
  writeFiles(workspace.home, { [file]: text });
  await expectRefusals(workspace, ['parallel-crawl night done'], [[join(workspace.home, file), text]]);
});
