import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { crawlctl } from '../support/commands.js';
import { CLEAN_FEED, FEEDS, GARBLED_FEED } from '../support/feeds.js';
import { fleet, project } from '../support/fleet.js';
import { browserTest, dashboard, shows } from './browser.js';

const DAY_MS = 86_400_000;
const SHOPS = ['shop-a', 'shop-b', 'shop-c'];
const BAD = ['bad-a', 'bad-b', 'bad-c'];
const each = (names, value) => Object.fromEntries(names.map((name) => [name, value]));
const feeds = (names, text) =>
  each(
    names.map((name) => `${name}.feed`),
    text,
  );

function age(f, spider, days) {
  const endedAt = Date.now() - days * DAY_MS;
  f.sql(`UPDATE standings SET lastEndedAt = ${endedAt}, lastOkAt = ${endedAt},
    recent = json_set(recent, '$[0].endedAt', ${endedAt}) WHERE spider = '${spider}'`);
}

/** Kills the supervisor while `slow` runs, and before the others have started. */
async function killRun(f, slow, ...others) {
  const run = f.run(['p', slow, ...others, '-j', '1']);
  await f.untilStarted(slow);
  run.kill('SIGKILL');
  await run;
}

function categoriesIn({ newlyBroken, stillBroken, timingOut, ...report }) {
  const failing = [...newlyBroken, ...stillBroken, ...timingOut];
  const held = failing.filter(({ reason, detail }) => reason === 'held' && !/deleted/.test(detail)).length;
  return {
    broken: failing.length - held,
    held,
    degraded: report.degraded.length,
    'not-run': report.notRun.length + report.overdue.length,
    paused: report.paused.length,
    muted: report.muted.length,
    healthy: report.healthy + report.recovered.length,
  };
}

browserTest('counts spiders in every state as the report and the metrics do', async () => {
  const daily = { schedule: 'every 1 day' };
  const f = fleet({
    ...project({
      ...each(['fine', 'idle', 'rests', 'bad-old', 'bad-new', 'bad-known', 'after-kill', 'never'], {}),
      'slow-killed': { priority: 1 },
      ...each(['shop', 'dropped', 'poor'], FEEDS),
      mends: { command: 'test -e second' },
      late: daily,
      'slow-cancelled': daily,
      'slow-live': {},
      off: { active: false },
      faulty: { priority: 'high' },
    }),
    ...feeds(['shop', 'dropped'], CLEAN_FEED),
    ...feeds(['poor'], GARBLED_FEED),
  });
  const night = (names) => f.finish(names, { halt: 'never' });
  await night(['fine', 'idle', 'rests', 'late', 'bad-old', 'mends', 'shop', 'dropped', 'after-kill']);
  f.write({ second: '', ...feeds(['shop', 'dropped'], GARBLED_FEED) });
  await killRun(f, 'slow-killed', 'after-kill');
  await night(['bad-old', 'bad-new', 'bad-known', 'mends', 'shop', 'dropped', 'poor']);
  rmSync(join(f.home, 'data/p/dropped/held'), { recursive: true });
  age(f, 'idle', 10);
  age(f, 'late', 3);
  const { server, page, rows, tile, follow, press } = await dashboard(f.home);
  await server.post('/api/1/crawlers/p:rests/pause');
  await server.post('/api/v1/projects/p/mute', { spiders: ['bad-known'], note: 'the site <b>moves</b>' });
  const live = await f.start(['slow-cancelled', 'slow-live'], { jobs: '2' });
  await f.untilStarted('slow-cancelled', 'slow-live');
  await server.post('/api/v1/projects/p/cancel', { spiders: ['slow-cancelled'] });
  await shows(rows('Spiders'), /^slow-live running/m);

  const expectCounts = async (wanted) => {
    const [report] = JSON.parse((await crawlctl(f.home, ['report', '--json'])).stdout).projects;
    expect(categoriesIn(report)).toEqual(wanted);
    for (const [category, count] of Object.entries(wanted)) {
      const label = category[0].toUpperCase() + category.slice(1).replace('-', ' ');
      await shows(tile(label), new RegExp(`^${count}$`));
      const sample = `parallel_crawl_spiders_by_category{project="p",category="${category}"} ${count}\n`;
      await expect.poll(async () => (await server.get('/metrics')).body).toContain(sample);
    }
  };
  await expectCounts({ broken: 3, held: 1, degraded: 1, 'not-run': 8, paused: 1, muted: 1, healthy: 2 });
  await shows(tile('Need attention'), /^7$/);
  expect((await server.get('/metrics')).body).toContain('spiders_needing_attention{project="p"} 7\n');
  await shows(rows('Spiders'), /^dropped broken .*held crawl was deleted.* Start$/m);
  await shows(rows('Spiders'), /^bad-known broken, muted .*Muted: the site <b>moves<\/b>/m);
  await shows(rows('Spiders'), /^faulty invalid (?!.*newly broken).*priority/m);

  f.release('slow-live');
  await live.finished;
  await follow('Not run');
  await shows(rows('Spiders'), /^idle not run it last ran 10d/m);
  await shows(rows('Spiders'), /^after-kill not run run \S+ did not finish it/m);
  await shows(
    rows('Spiders'),
    /^slow-cancelled not run .*cancelled by the operator.* in ([56]\d min|1 h) after a stop/m,
  );

  // Two runs have ended since the kill.
  await shows(rows('Unfinished runs'), /^p \S+ crashed .* Resume$/m);
  f.release('slow-killed');
  await press('Resume', rows('Unfinished runs').filter({ hasText: 'crashed' }));
  await press('Resume', page.getByRole('dialog'));
  await shows(tile('Healthy'), /^5$/);

  f.write({ 'projects/p/project.json': '{"schedule": ' });
  await shows(page.getByRole('alert'), /^Project p cannot run .*project\.json/);
  await expectCounts({ broken: 3, held: 1, degraded: 0, 'not-run': 12, paused: 0, muted: 1, healthy: 0 });
  await shows(tile('Need attention'), /^16$/);
});

browserTest('retries, accepts and mutes exactly the spiders that are selected, a whole group too', async () => {
  const f = fleet({
    ...project({
      ...each([...BAD, 'fine'], {}),
      ...each(SHOPS, FEEDS),
      odd: { command: 'echo odd fault >&2; exit 9' },
    }),
    ...feeds(SHOPS, CLEAN_FEED),
  });
  await f.finish(SHOPS);
  f.write(feeds(SHOPS, GARBLED_FEED));
  await f.finish(undefined, { halt: 'never' });
  f.write({ mended: '', started: '' });
  const { server, page, rows, tile, card, press } = await dashboard(f.home);
  const dialog = page.getByRole('dialog');
  await shows(
    rows('Shared causes'),
    /^3 spiders broken exit code 3.* bad-a, bad-b, bad-c .*\n3 spiders held .*garbled/,
  );

  await press('Select 3', rows('Shared causes').first());
  await shows(card('Selection'), /^3 selected Retry 3 Mute 3 Clear$/);
  await page.getByLabel('Select bad-b').uncheck();
  await press('Retry 2');
  await shows(dialog.getByRole('listitem'), /^bad-a broken\nbad-c broken$/);
  await press('Retry', dialog);
  await shows(tile('Broken'), /^2$/);
  expect(f.started().sort()).toEqual(['bad-a', 'bad-c']);

  await press('Select 3', rows('Shared causes').filter({ hasText: 'held' }));
  await page.getByRole('link', { name: 'Show all' }).click();
  await press('Accept 3');
  await shows(dialog.getByRole('listitem'), /^shop-a publishes 10 items: text is garbled.*\nshop-b .*\nshop-c /);
  // A crawl that replaces one of them while the question is open has not been seen, so it is not accepted.
  const read = [];
  page.on('response', async (reply) => reply.url().includes('/fleet?') && read.push(await reply.text().catch(String)));
  const { run } = await f.finish(['shop-c'], { halt: 'never' });
  await expect.poll(() => read.at(-1)).toContain(`"lastRun":"${run}"`);
  await press('Accept', dialog);
  await shows(page.locator('.toasts'), /2 accepted, but not shop-c: the crawl that was shown has been replaced/);
  expect(f.read('data/p/shop-c/latest.jsonl')).toBe(CLEAN_FEED);
  await shows(tile('Held'), /^1$/);
  await page.getByLabel('Select shop-c').check();
  await press('Accept 1');
  await press('Accept', dialog);
  await shows(tile('Held'), /^0$/);
  expect(SHOPS.map((shop) => f.read(`data/p/${shop}/latest.jsonl`))).toEqual(SHOPS.map(() => GARBLED_FEED));

  // By keyboard alone.
  await page.getByRole('link', { name: 'Broken', exact: true }).press('Enter');
  await shows(rows('Spiders'), /^bad-b broken.*\nodd broken[^\n]*$/);
  await page.getByLabel('Select this page').press('Space');
  await page.getByRole('button', { name: 'Mute 2' }).press('Enter');
  await dialog.waitFor();
  await page.keyboard.type('known');
  await page.keyboard.press('Enter');
  await shows(tile('Muted'), /^2$/);
  await shows(tile('Need attention'), /^0$/);
  expect((await server.get('/api/v1/report')).body.projects[0].muted).toMatchObject([
    { spider: 'bad-b', mute: { note: 'known', until: null } },
    { spider: 'odd', mute: { note: 'known', until: null } },
  ]);
});

browserTest('pauses on a double click, and asks before it starts a second run beside a paused one', async () => {
  const f = fleet(project({ slow: { priority: 1 }, waits: {} }, { run: { jobs: 1 } }));
  const { server, page, rows, press, card } = await dashboard(f.home);
  await press('Start all');
  await f.untilStarted('slow');
  await card('Unfinished runs').getByRole('button', { name: 'Pause' }).hover();
  await page.mouse.down();
  await page.mouse.up();
  // The worst case: the button has changed by the second click.
  await card('Unfinished runs').getByRole('button', { name: 'Unpause', disabled: false }).hover();
  const requests = [];
  page.on('request', (request) => request.method() === 'POST' && requests.push(request.url()));
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await press('Start all');
  await shows(page.getByRole('dialog'), 'A run of p is paused. Start another?');
  await press('Go back');
  await shows(rows('Unfinished runs'), /^p \S+ paused[^\n]*$/);
  expect([requests, f.started()]).toEqual([[], ['slow']]);
  expect((await server.get('/api/v1/status')).body.live).toMatchObject([{ paused: true }]);
});
