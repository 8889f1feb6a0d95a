import { expect, test } from 'vitest';
import { range, site, spider } from '../crawl/sample-site.js';
import { crawlctl } from '../support/commands.js';
import { fleet, project, verdicts } from '../support/fleet.js';

const lines = (ids) => ids.map((id) => `{"id":${id}}\n`).join('');
const COPIES = { command: './job {} && cp feed {output}' };

test('when 100 items fall to 60, the 100 stay published until someone accepts the 60', async () => {
  let broken = false;
  const { url } = await site(100, (path) => (broken && /[0-3]$/.test(path) ? { status: 404 } : undefined));
  const { home, json, items, lines: linesOf } = fleet({ 'projects/p/spiders/s.json': spider(url) });
  await json(['p']);
  broken = true;
  const { exitStatus, jobs } = await json(['p']);
  expect(exitStatus).not.toBe(0);
  expect([jobs[0].reason, items('s').length, linesOf(jobs[0].output).length]).toEqual(['held', 100, 60]);
  expect(jobs[0].changes).toEqual({ new: 0, changed: 0, unchanged: 60, gone: 40 });
  expect(jobs[0].detail).toMatch(/fell 40%, from 100 to 60 .*40 pages: HTTP 404.*crawlctl accept p s$/);

  const shown = JSON.parse((await crawlctl(home, ['accept', 'p', '--all', '--dry-run', '--json'])).stdout);
  expect([shown.held[0].changes, items('s').length]).toEqual([{ new: 0, changed: 0, unchanged: 60, gone: 40 }, 100]);

  const accepted = await crawlctl(home, ['accept', 'p', 'other', 's']);
  expect(accepted).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('Published s: 60 items') });
  expect([accepted.stderr, items('s').length]).toEqual([expect.stringContaining('other was not published'), 60]);
  expect((await crawlctl(home, ['report', 'p'])).stdout).toBe('p: 1 healthy');
  expect(verdicts(await json(['p']))).toEqual({ s: 'ok' });
});

test("a command's output is checked too, and is not accepted while the spider runs", async () => {
  const { home, finish, start, write, items, release, started } = fleet({
    ...project({ s: COPIES }, { safetyChecks: { maxLostRecordsPercentage: 50 } }),
    feed: `\uFEFF${lines(range(40)).replaceAll('\n', '\r\n').trimEnd()}`,
  });
  const outcomes = [verdicts(await finish(['s'])).s];
  for (const count of [20, 9]) {
    write({ feed: lines(range(count)) });
    outcomes.push(verdicts(await finish(['s'])).s);
  }
  expect([outcomes, items('s').length]).toEqual([['ok', 'ok', 'held'], 20]);

  const live = await start(['s'], { exec: './job slow{}; exit 1' });
  await expect.poll(started).toContain('slows');
  expect((await crawlctl(home, ['accept', 'p', 's'])).stderr).toContain(`run ${live.id} is crawling it now`);
  release('all');
  await live.finished;
  expect([(await crawlctl(home, ['accept', 'p', '--all'])).exitCode, items('s').length]).toEqual([0, 9]);
});

test('a command that is killed in the middle of a write publishes nothing', async () => {
  const { finish, write, items } = fleet({ ...project({ s: COPIES }), feed: lines([1, 2]) });
  await finish(['s']);
  write({ feed: '{"id":3}\n{"id' });
  const killed = await finish(['s'], { exec: ': {}; cp feed {output}; kill -9 $$' });
  const cutShort = await finish(['s']);
  expect([killed.jobs[0].reason, cutShort.jobs[0].detail]).toEqual([
    'signal',
    expect.stringContaining(':2 is cut short'),
  ]);
  expect(items('s')).toEqual([{ id: 1 }, { id: 2 }]);
});

test('what an incremental command wrote before it failed is published with its next success', async () => {
  const settings = { DELTAFETCH_ENABLED: true };
  const { finish, write, items } = fleet({ ...project({ s: COPIES }, { settings }), feed: `${lines([1, 2])}{"id` });
  await finish(['s'], { exec: ': {}; cp feed {output}; exit 1' });
  write({ feed: lines([2, 3]) });
  await finish(['s']);
  expect(items('s').map(({ id }) => id)).toEqual([2, 3, 1]);
  write({ feed: lines([4]) });
  await finish(['s']);
  expect(items('s')).toEqual([{ id: 4 }]);
});

test("maxFailedUrls counts the failures in a Scrapy command's log", async () => {
  const log = `2025-03-04 02:00:00 [scrapy.statscollectors] INFO: Dumping Scrapy stats:
{'downloader/response_status_count/200': 2,
 'downloader/response_status_count/404': 3,
 'finish_reason': 'finished',
 'item_scraped_count': 2,
 'response_received_count': 5}
`;
  const own = { command: 'cat log >&2; cp feed {output}', safetyChecks: { maxFailedUrls: 2 } };
  const { finish } = fleet({ ...project({ s: own }), feed: lines([1, 2]), log });
  expect((await finish(['s'])).jobs[0]).toMatchObject({
    reason: 'held',
    detail: expect.stringContaining('3 URLs failed'),
  });
});
