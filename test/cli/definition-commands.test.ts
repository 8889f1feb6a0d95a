import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawlctl } from '../support/commands.js';
import { scratch, writeFiles } from '../support/scratch.js';

const site = { start_urls: ['https://news.example/'] };

test('a spider is added, changed, shown, copied, disabled and removed', async () => {
  const home = scratch();
  const run = async (...args: string[]) => {
    const { stdout, stderr, exitCode } = await crawlctl(home, args);
    expect([stderr, exitCode]).toEqual(['', 0]);
    return String(stdout);
  };
  expect(await run('add', 'news', 'a.example', '--name', 'a')).toContain('parallel-crawl news a --limit 10');
  await run('set', 'news', 'a', 'DEFAULT_REQUEST_HEADERS.Cookie=hunter2', 'schedule', 'every 1 day');
  expect(await run('show', 'news', 'a')).toContain('"Cookie": "***"');
  const shown = await run('show', 'news', 'a', '--json');
  expect(shown).toContain('hunter2');
  writeFiles(home, { 'copy.json': shown });
  await run('import', 'other', 'copy.json');
  expect(await run('show', 'other', 'a', '--json')).toBe(shown);
  await run('disable', 'news', 'a');
  expect(await run('list')).toMatch(/news +a +inactive +regular +a\.example +every 1 day.*\nother +a +active/);
  expect(await run('list', 'news', '--names')).toBe('');
  await run('enable', 'news', 'a');
  await run('remove', 'other', 'a');
  expect(JSON.parse(await run('list', '--json')).spiders).toMatchObject([{ project: 'news', name: 'a', active: true }]);
});

test('a partial import fails with one line for what it left out, and still prints its document', async () => {
  const home = scratch({ 'a.json': site, 'b.json': '{' });
  const { stdout, stderr, exitCode } = await crawlctl(home, ['import', 'news', 'a.json', 'b.json', '--json']);
  expect(JSON.parse(String(stdout)).spiders).toEqual([{ name: 'a', outcome: 'added' }]);
  expect([stderr, exitCode]).toEqual([expect.stringMatching(/^crawlctl: b\.json: line 1, column 2: .*$/), 1]);
});

test('an unknown project is named, and looking leaves nothing behind', async () => {
  const home = scratch({ 'projects/news/spiders/a.json': site });
  const { stderr, exitCode } = await crawlctl(home, ['list', 'nwes']);
  expect([stderr, exitCode]).toEqual(['crawlctl: there is no project nwes; did you mean news?', 1]);
  expect(readdirSync(home)).toEqual(['projects']);
});

test('commands that sync and edit at once lose nothing', async () => {
  const files = Array.from({ length: 50 }, (_, index) => [`projects/news/spiders/s${index}.json`, site]);
  const home = scratch(Object.fromEntries(files));
  const settings = { DEPTH_LIMIT: 1, RETRY_TIMES: 2, MAX_SCROLLS: 3, DOWNLOAD_DELAY: 4 };
  const results = await Promise.all(
    Object.entries(settings).map(([key, value]) => crawlctl(home, ['set', 'news', 's0', `${key}=${value}`])),
  );
  expect(results.map(({ stderr }) => stderr)).toEqual(['', '', '', '']);
  expect(JSON.parse(readFileSync(join(home, 'projects/news/spiders/s0.json'), 'utf8')).settings).toEqual(settings);
  expect(String((await crawlctl(home, ['list', 'news', '--names'])).stdout).split('\n')).toHaveLength(50);
});
