import { existsSync, readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { analyzeItems } from '../../../src/app/inspect/analyze.js';
import { crawlActivity, crawlPaths, urlList } from '../../../src/app/inspect/crawl-urls.js';
import { inspectUrl } from '../../../src/app/inspect/inspect-url.js';
import { fleetStats, spiderStats } from '../../../src/app/inspect/stats.js';
import { openSqlite } from '../../../src/machine/sqlite-driver.js';
import { workspaceAt } from '../../../src/model/workspace.js';
import { openStoreIfPresent } from '../../../src/store/open-store.js';
import { crawlctl } from '../../support/commands.js';
import { shop } from './shop.js';

function asker(home) {
  const workspace = workspaceAt(home);
  const store = openStoreIfPresent(workspace);
  onTestFinished(() => store.close());
  return (useCase, query = {}) => useCase(workspace, store, { project: 'shop', spider: 'store', ...query });
}

test('a published crawl tells the story of each URL, and sums them up', async () => {
  const { run, json, ctl, origin, home } = await shop();
  await run();
  const ask = asker(home);
  expect(await ask(inspectUrl, { url: '/item/old#top' })).toMatchObject({
    crawl: { id: 1, state: 'published' },
    record: { result: 'redirected', status: 301, referrer: `${origin}/` },
    items: [{ title: 'Item 1' }],
  });
  expect((await ask(inspectUrl, { url: 'http://elsewhere.invalid/item/1' })).record.result).toBe('ignored');
  const [about, unlinked, paths] = await Promise.all([
    json('inspect', '/about'),
    json('inspect', '/item/3/'),
    ctl('paths'),
  ]);
  expect(about.explanation).toBe('no rule matches it');
  expect(unlinked).toMatchObject({
    explanation: expect.stringContaining('rules[0] would take it'),
    similar: [`${origin}/item/3`],
  });
  expect(paths.stdout).toMatch(/item\/ +23 .* 20 +1$/);

  const listed = async (filter) => (await ask(urlList, filter)).urls.map(({ url }) => url.replace(origin, ''));
  expect(await listed({ status: ['4xx', 'skipped'] })).toEqual(['/item/gone', '/item/secret']);
  expect(await listed({ status: ['errors', 'ignored'], offset: 1 })).toEqual(['http://elsewhere.invalid/item/1']);
  expect(await listed({ match: 'ROBOTS' })).toEqual(['/item/secret']);
  await expect(listed({ status: ["x' OR 1"] })).rejects.toThrow('is not a status');
  expect((await ask(crawlPaths, { prefix: '/item' })).root).toMatchObject({
    urls: 23,
    items: 20,
    errors: 1,
    children: [],
  });

  const { progress, timeline, latestUrls, latestErrors } = await ask(crawlActivity);
  expect(progress).toEqual({ queued: 0, done: 22, ignored: 2, failed: 1 });
  expect(timeline.reduce((sum, { pagesPerMinute }) => sum + pagesPerMinute['2xx'] / 60, 0)).toBeCloseTo(21);
  expect([latestUrls.length, latestUrls.at(-1).url]).toEqual([23, `${origin}/`]);
  expect(latestErrors).toMatchObject([{ status: 404 }]);
});

test('shows the newest of a trial, a published and a held crawl, and exports the published one', async () => {
  const { run, ctl, stock, home } = await shop();
  await run('--limit', '5');
  const ask = asker(home);
  expect(await ask(analyzeItems)).toMatchObject({ crawl: { state: 'trial' }, items: 5, findings: [] });
  await run();
  Object.assign(stock, { count: 10, priced: 2 });
  await run();
  const [analysis, exported, stats] = await Promise.all([ctl('analyze'), ctl('export'), ctl('stats')]);
  expect(analysis.stdout).toMatch(/crawl 2 .*\(held\).*price fell from 100% to 20% filled; see .*item\/3/s);
  expect(exported.stdout.split('\n')).toHaveLength(20);
  expect(exported.stderr).toContain('there is a newer crawl (held)');
  expect(stats.stdout).toContain('0 new, 8 changed, 2 unchanged, 10 gone');
  expect((await ask(spiderStats, { crawl: 'trial' })).history.map(({ state }) => state)).toEqual([
    'held',
    'published',
    'trial',
  ]);
});

test('reads a crawl while it runs', async () => {
  const { run, stock, home } = await shop();
  stock.stalls = true;
  const running = run();
  const ask = asker(home);
  await expect.poll(async () => (await ask(analyzeItems)).items, { timeout: 20_000 }).toBe(19);
  expect(await ask(crawlActivity)).toMatchObject({ crawl: { state: 'unfinished' }, progress: { queued: 1 } });
  running.kill();
  await running;
});

test("analyzes a command's trial, and refuses data from a newer release", async () => {
  const { run, home } = await shop();
  await run('--limit', '5', '--exec', `printf '{"n":1,"l":[]}\\n{"n":"2"}\\n' > {output} # {}`);
  const ask = asker(home);
  const { crawl, findings } = await ask(analyzeItems);
  expect([crawl.state, ...findings.map(({ kind }) => kind)]).toEqual([
    'trial',
    'mixed-types',
    'missing',
    'empty-lists',
  ]);
  await expect(ask(urlList)).rejects.toThrow('ran as a command');

  const dataset = openSqlite(`${home}/data/shop/store/crawl.db`);
  dataset.pragma('user_version = 999');
  dataset.close();
  expect(await ask(fleetStats)).toMatchObject({
    spiders: [],
    warnings: [expect.stringContaining('newer parallel-crawl')],
  });
});

test('a mistyped name gets a suggestion and creates nothing', async () => {
  const { home } = await shop();
  const ask = asker(home);
  await expect(ask(urlList, { project: 'shpo' })).rejects.toThrow('did you mean shop?');
  await expect(ask(spiderStats)).rejects.toThrow('has no crawl yet');
  const { stderr } = await crawlctl(home, ['export', 'shop', 'stroe', '-o', 'out.csv']);
  expect(stderr).toContain('did you mean store?');
  expect([existsSync(`${home}/out.csv`), readdirSync(home)]).toEqual([false, ['projects']]);
});
