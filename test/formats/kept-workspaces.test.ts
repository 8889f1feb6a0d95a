// Every release must open what each earlier one wrote. test/fixtures/workspaces/write.js tells what is in there.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDataset } from '../../src/dataset/open-dataset.js';
import { openPageStore } from '../../src/dataset/pages/page-store.js';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { workspaceAt } from '../../src/model/workspace.js';
import { openStore } from '../../src/store/open-store.js';
import { embeddingsServer } from '../support/embeddings-server.js';
import { keptWorkspace, RELEASES } from '../support/kept-workspace.js';
import { scratch } from '../support/scratch.js';
import { serve } from '../support/server.js';

const FILES = ['data/parallel-crawl.db', 'data/shop/news/crawl.db', 'data/shop/@pages/pages.db'];
const numbered = (section, count) => Array.from({ length: count }, (_, at) => `${section} ${at + 1}`);
const titlesIn = (lines) =>
  lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).title)
    .sort();
const latest = (home, spider) => titlesIn(readFileSync(join(home, 'data/shop', spider, 'latest.jsonl'), 'utf8'));
const outcomes = ({ jobs }) =>
  Object.fromEntries(jobs.map(({ spider, outcome, reason }) => [spider, reason ?? outcome]));

function schemasIn(home) {
  return FILES.map((file) => {
    const database = openSqlite(join(home, file));
    const parts = database.prepare('SELECT sql FROM sqlite_schema ORDER BY name').pluck().all();
    const version = database.pragma('user_version', { simple: true });
    database.close();
    return { file, version, parts: parts.map((sql) => sql?.replace(/--.*/g, '').replace(/\s+/g, ' ')) };
  });
}

function upgraded(home) {
  openStore(workspaceAt(home)).close();
  openDataset(join(home, 'data/shop/news')).close();
  openPageStore(join(home, FILES[2])).close();
  return home;
}

test("a workspace is kept in today's formats", async () => {
  const { home } = await keptWorkspace(RELEASES.at(-1));
  expect(schemasIn(home)).toEqual(schemasIn(upgraded(scratch())));
});

test.each(RELEASES.slice(1))('the feed, the archive and the vectors of %s go on as they were', async (release) => {
  const { home, env, written, json, fetched } = await keptWorkspace(release);
  await json('parallel-crawl shop news');
  const { changes } = await json(`crawlctl changes shop --after ${written.cursor}`);
  expect(changes.map(({ op, item }) => `${op} ${item.title}`)).toEqual(['new news 6']);

  await json('crawlctl replay shop catalogue');
  expect([fetched('catalogue'), latest(home, 'catalogue')]).toEqual(['', numbered('catalogue', 6)]);

  const embedder = await embeddingsServer();
  Object.assign(env, embedder.env);
  await json('crawlctl search shelf --semantic');
  expect(embedder.passages().join()).toContain('news 6');
  expect(embedder.passages().join()).not.toContain('guides');
});

describe.each(RELEASES)('the workspace of %s', (release) => {
  test('upgrades to the schemas of a new one, so no released migration has changed', async () => {
    const { home } = await keptWorkspace(release);
    expect(schemasIn(upgraded(home))).toEqual(schemasIn(upgraded(scratch())));
  });

  test('shows its runs, logs, crawls, schedules and tasks', async () => {
    const { home, env, written, run, json } = await keptWorkspace(release);
    expect(await json('crawlctl status')).toMatchObject({
      live: [],
      latest: [{ project: 'night', crashed: true, tally: { ok: 1, interrupted: 1 } }, { project: 'shop' }],
    });
    expect((await json('crawlctl report shop')).projects[0]).toMatchObject({
      newlyBroken: [
        { spider: 'broken', detail: 'exit code 3: no such shelf' },
        { spider: 'prices', reason: 'held' },
      ],
      notRun: [{ spider: 'archive' }, { spider: 'feed' }],
      healthy: 2,
    });
    const { runs } = await json('crawlctl runs shop');
    expect(runs.map(({ exitStatus }) => exitStatus)).toEqual([143, 0, 143, 1, 1]);
    const { jobs } = await json(`crawlctl runs ${runs.at(-1).run}`);
    expect(jobs[0].warnings).toEqual([]);
    expect((await run('crawlctl logs shop broken')).stdout).toContain('no such shelf');
    const { spiders } = await json('crawlctl stats shop');
    expect(spiders.map(({ spider, crawl, items }) => `${spider} ${crawl.state} ${items}`)).toEqual([
      'archive unfinished 4',
      'catalogue published 6',
      'feed published 1',
      'news published 2',
      'prices held 3',
    ]);
    expect(titlesIn((await run('crawlctl export shop news --all')).stdout)).toEqual(numbered('news', 5));

    const { settled } = await json('parallel-crawl shop --due --dry-run');
    expect(Object.fromEntries(settled.map(({ spider, detail }) => [spider, detail]))).toMatchObject({
      catalogue: expect.stringContaining('next due'),
      news: expect.stringMatching(/next due \d+-02-2[89]/),
      broken: expect.stringContaining('paused'),
    });
    const jobLog = `logs/shop/${runs.at(-1).run}/joblog.tsv`;
    const plan = await json(`parallel-crawl shop archive catalogue broken news --resume --joblog ${jobLog} --dry-run`);
    expect(plan.order).toEqual(['archive']);
    const server = await serve(home, { env });
    expect((await server.get(`/api/1/crawlers/shop:broken/tasks/${written.taskId}`)).body).toEqual({ pending: false });
  });

  test('resumes its runs with their options, and gives every item once', async () => {
    const { home, json, fetched } = await keptWorkspace(release);
    expect(await json('parallel-crawl shop --resume --dry-run')).toMatchObject({ jobs: 1, timeoutSeconds: 3600 });
    expect(outcomes(await json('parallel-crawl shop --resume'))).toEqual({ archive: 'ok', feed: 'ok' });
    expect([fetched('archive'), latest(home, 'archive')]).toEqual(['5 6 7 8', numbered('archive', 8)]);
    expect(outcomes(await json('parallel-crawl night --resume'))).toEqual({ done: 'already-done', cut: 'ok' });
  });

  test('publishes its held crawl, and crawls on from what it remembers', async () => {
    const { home, json, fetched } = await keptWorkspace(release);
    expect(latest(home, 'prices')).toHaveLength(10);
    await json('crawlctl accept shop prices');
    expect(latest(home, 'prices')).toEqual(numbered('prices', 3));
    await json('parallel-crawl shop news catalogue');
    expect([fetched('news'), latest(home, 'news')]).toEqual(['6', ['news 6']]);
    expect(latest(home, 'catalogue')).toEqual(numbered('catalogue', 6));
  });

  test('finishes its batch, and finds each page once', async () => {
    const { json, fetched } = await keptWorkspace(release);
    await json('crawlctl batch manuals.txt --project shop');
    expect(fetched('manuals')).toBe('3 4 5');
    const { results } = await json('crawlctl search manuals guides catalogue --any --limit 50');
    const titles = [...numbered('catalogue', 6), ...numbered('guides', 3), ...numbered('manuals', 5)];
    expect(results.map(({ title }) => title).sort()).toEqual(titles);
    expect(results.find(({ title }) => title === 'guides 1')).toMatchObject({ tags: ['docs'], policy: '30_days' });
  });

  test('still runs years later, when its checkpoint has expired and its schedules are due', async () => {
    const { home, json, fetched } = await keptWorkspace(release, 5 * 365 * 24 * 60);
    expect((await json('parallel-crawl shop --due --dry-run')).order.sort()).toEqual(['catalogue', 'news']);
    await json('parallel-crawl shop --resume');
    expect([fetched('archive'), latest(home, 'archive')]).toEqual(['1 2 3 4 5 6 7 8', numbered('archive', 8)]);
  });
});
