import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { findChromium } from '../../src/machine/chromium.js';
import { range } from '../crawl/sample-site.js';
import { fixtures } from '../support/commands.js';
import { fleet, project } from '../support/fleet.js';
import { serve } from '../support/http-server.js';
import { testWith } from '../support/programs.js';
import { browserTest, dashboard, shows } from './browser.js';

const PHONE = { width: 390, height: 800 };
const scrapyTest = findChromium() === null ? browserTest : testWith('scrapy');
const feeds = (file: string) => `./job {}; cp ${file} {output}`;
const itemLines = (count: number) =>
  range(count)
    .map((n) => `{"url":"https://shop.example/${n}","name":"Tea ${n}"}\n`)
    .join('');
const badge = (page) => page.locator('main .badge').first();
const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.textContent);
const liveRuns = async (server) => (await server.get('/api/v1/status')).body.live.map(({ run }) => run);

scrapyTest('Retry failed and Resume run what they list, and every attempt keeps its cause and its log', async () => {
  let isUp = false;
  const { origin } = await serve(({ url }, response) => {
    response.writeHead(isUp ? 200 : 403, { 'content-type': 'text/html' });
    response.end(url.endsWith('/') ? '<a href="1">1</a><a href="2">2</a>' : '<h1>Tea</h1>');
  });
  const spiders = {
    bad: {},
    after_bad: { command: './job next', after: ['bad'] },
    healthy: { command: `SITE=${origin} scrapy crawl {} -o {output}` },
    held: { command: feeds('held.jsonl') },
    after_held: { after: ['held'] },
    slow: {},
  };
  const f = fleet({
    ...project(spiders, { run: { jobs: 6, halt: 'never' } }),
    'held.jsonl': itemLines(40),
    'scrapy.cfg': '[settings]\ndefault = settings\n',
    'settings.py': 'SPIDER_MODULES = ["shop"]\nTELNETCONSOLE_ENABLED = False\n',
    'shop.py': readFileSync(join(fixtures, 'scrapy/shop.py'), 'utf8'),
  });
  await f.finish(['held']);
  f.write({ 'held.jsonl': itemLines(2) });
  const { server, page, go, press, follow, rows, card, tile } = await dashboard(f.home);
  const { run } = (await server.post('/api/v1/projects/p/runs')).body;
  await f.untilStarted('slow');
  await server.post(`/api/v1/runs/${run}/cancel`, { spiders: ['slow'] });
  await go(`/runs/${run}`);
  await shows(badge(page), /^3 failed$/);
  expect(await badge(page).getAttribute('data-tone')).toBe('bad');

  // The operator comes back an hour later.
  const hourAgo = (column) => `${column} = ${column} - 3600000`;
  f.sql(`UPDATE runs SET ${['startedAt', 'endedAt', 'seenAt'].map(hourAgo).join()}`);
  f.sql(`UPDATE standings SET ${['lastOkAt', 'lastEndedAt'].map(hourAgo).join()}`);
  for (const table of ['jobs', 'attempts']) f.sql(`UPDATE ${table} SET ${hourAgo('startedAt')}`);
  f.write({ ...project(['added'], { run: { jobs: 6, halt: 'never' } }), mended: '', started: '' });
  isUp = true;
  const dialog = page.getByRole('dialog');
  const list = (name) => dialog.getByRole('list', { name, exact: true }).locator('strong');
  await page.getByRole('button', { name: 'Retry failed' }).press('Enter');
  await shows(list('Will run'), /^bad\n(healthy\nafter_bad|after_bad\nhealthy)$/);
  await shows(dialog, /Will not run after_held it comes after held.* held its crawl is held/);
  f.write({ 'projects/p/spiders/later.json': { command: './job {}' } });
  await dialog.getByRole('button', { name: 'Retry' }).press('Enter');
  await shows(badge(page), /^1 failed$/);
  expect(f.started()).toEqual(['bad', 'next']);
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe('BUTTON');
  await shows(rows('Jobs'), /^held failed held.*\nslow interrupted cancelled/);
  await shows(rows('Jobs'), /^bad ok Attempt 1 failed: exit code 3: bad broke Log 1 Attempt 2 ok Log 2/m);
  await shows(rows('Jobs'), /^healthy ok Attempt 1 failed: .*403.* Log 1 Attempt 2 ok Log 2/m);

  const attempts = page.getByRole('list', { name: 'Attempts of healthy' });
  await follow('Log 1', attempts);
  await shows(card('Log of healthy, attempt 1'), /It has ended.*response_status_count\/403/);
  expect(await card('Log of healthy, attempt 1').innerText()).not.toContain('status_count/200');
  await follow('Log 2', attempts);
  await shows(card('Log of healthy, attempt 2'), 'response_status_count/200');
  expect(await card('Log of healthy, attempt 2').innerText()).not.toContain('status_count/403');
  await shows(tile('Time'), /^([\d.]+s|[12]m\S*)$/);
  const bars = card('Timeline').getByTitle(/^healthy:/);
  const widths = await bars.evaluateAll((all) => all.map((bar) => Number.parseFloat(bar.style.width)));
  expect(widths.map((width) => width > 5)).toEqual([true, true]);

  f.write({ started: '' });
  f.release('slow');
  await press('Resume');
  await shows(dialog, /^Resume 3 spiders\?.*added added since the run began.*slow cancelled by the operator/);
  await press('Resume', dialog);
  await shows(tile('Done'), /^8 \/ 8$/);
  await shows(badge(page), /^1 failed$/);
  expect(f.started().sort()).toEqual(['added', 'later', 'slow']);

  rmSync(join(f.home, 'logs/p', run), { recursive: true });
  await page.reload();
  await shows(card('Log of healthy, attempt 2'), 'This log has been removed');
});

browserTest(
  'keeps the place in its tables, keeps up with a flood, and tells of a crash and a failed trial',
  async () => {
    const flood = `n=0; until [ -e go/flood ] || [ ! -e gate ]; do n=$((n+1)); yes "round $n $(printf %0200d 0)" | head -n 1000; echo $n > round; sleep 0.1; done`;
    const names = range(30).map((n) => `bad-${String(n).padStart(2, '0')}`);
    const f = fleet(
      project({ ...Object.fromEntries(names.map((name) => [name, {}])), fine: {}, flood: { command: flood } }),
    );
    for (const _ of range(26)) await f.finish(['bad-00']);
    const { run } = await f.finish([...names, 'fine'], { halt: 'never', jobs: '4' });
    const { server, page, go, press, follow, rows, card } = await dashboard(f.home, { viewport: PHONE });

    await go('/runs');
    await shows(rows('History'), /^p \S+ 30 failed 1 of 31 ok, 30 failed.*\np \S+ failed 0 of 1 ok/);
    expect(await card('History').locator('.badge[data-tone=good]').count()).toBe(0);
    await press('Next');
    await follow('p', rows('History').first());
    await shows(badge(page), /^failed$/);
    await page.goBack();
    await page.reload();
    await shows(card('History').locator('.pager'), '26–27 of 27');

    await go(`/runs/${run}`);
    await card('Jobs').getByRole('searchbox').fill('broke BAD-1');
    await shows(card('Jobs').locator('.chip'), /^All 10\nFailed 10$/);
    await card('Jobs').getByRole('searchbox').fill('broke');
    await press('Next', card('Jobs'));
    const log = rows('Jobs').filter({ hasText: 'bad-28' }).getByRole('link', { name: 'Log' });
    await log.focus();
    const scrolled = await page.evaluate(() => scrollY);
    await page.keyboard.press('Enter');
    await shows(card('Log of bad-28'), 'bad-28 broke');
    await expect.poll(() => focused(page)).toBe('run-log');
    await shows(card('Jobs').locator('.pager'), '26–30 of 30');
    await page.goBack();
    await expect.poll(() => focused(page)).toBe('Log');
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(scrolled);
    await page.reload();
    await shows(card('Jobs').locator('.pager'), '26–30 of 30');

    const running = f.run(['p', 'bad-00', 'flood', 'fine', 'bad-01', '-j1', '-q', '--halt', 'never']);
    await expect.poll(() => liveRuns(server)).toHaveLength(1);
    const [live] = await liveRuns(server);
    await go(`/runs/${live}?spider=flood`);
    await shows(card('Log of flood'), /Following; skipped [\d.]+ \w+ to keep up/);
    const text = card('Log of flood').locator('pre');
    const shownRound = async () => Number([...(await text.textContent()).matchAll(/round (\d+)/g)].at(-1)[1]);
    // A reader of every line would take one round in each poll, and so never reach what is written now.
    await expect.poll(() => Number(f.read('round'))).toBeGreaterThan(60);
    await expect.poll(async () => Number(f.read('round') || 1e9) - (await shownRound())).toBeLessThan(15);
    await text.evaluate((box) => box.scrollTo(0, 0));
    await shows(card('Log of flood').locator('header'), 'There are newer lines');
    const held = await shownRound();
    await expect.poll(() => Number(f.read('round'))).toBeGreaterThan(held + 40);
    expect([await shownRound(), await text.evaluate((box) => box.scrollTop)]).toEqual([held, 0]);

    running.kill('SIGKILL');
    await shows(badge(page), /^crashed$/);
    expect(
      await card('Timeline')
        .getByTitle(/^flood: interrupted/)
        .count(),
    ).toBe(1);
    await go('/runs');
    await shows(rows('History').first(), '0 of 4 ok, 1 failed, 1 interrupted, 2 not started');
    const tally = await rows('History')
      .first()
      .locator('.tally')
      .evaluate((span) => {
        const text = document.createRange();
        text.selectNodeContents(span);
        return text.getBoundingClientRect().right;
      });
    expect(tally).toBeLessThan(PHONE.width - 12);

    const trial = (await server.post('/api/v1/projects/p/runs', { spiders: ['bad-05'], limit: 3 })).body;
    await go(`/runs/${trial.run}`);
    await shows(page.getByRole('alert'), 'The trial failed bad-05: exit code 3: bad-05 broke');
    await shows(badge(page), /^failed$/);
    await shows(card('Log of bad-05'), 'bad-05 broke');
  },
);

browserTest("shows a night's deadline, outage, waits, hooks and owed deliveries", async () => {
  let takes = false;
  const receiver = await serve((_, response) => response.writeHead(takes ? 200 : 400).end());
  const spiders = {
    feed: { command: feeds('items.jsonl') },
    slow: {},
    second: { after: ['slow'] },
    other: { after: ['slow'] },
    slow_long: {},
    huge: {},
    net: { command: './gate net; [ ! -e down ] || { echo "connection refused" >&2; exit 7; }' },
  };
  const config = {
    hooks: {
      afterSpider:
        '[ $PARALLEL_CRAWL_SPIDER != feed ] || [ -e mended ] || { echo "no table at ?token=hunter22"; exit 4; }',
    },
    deliver: [{ name: 'warehouse', to: `${receiver.origin.replace('//', '//loader:hunter22@')}/in?key=hunter22` }],
  };
  const f = fleet({ ...project(spiders, config), 'items.jsonl': itemLines(3), 'go/all': '' });
  await f.finish(['slow', 'second', 'slow_long', 'huge'], { jobs: '4' });
  rmSync(join(f.home, 'go/all'));
  f.sql("UPDATE standings SET lastSeconds = CASE spider WHEN 'huge' THEN 90000 WHEN 'slow_long' THEN 3700 ELSE 60 END");
  const { server, page, go, press, follow, rows, card, tile } = await dashboard(f.home);
  const flags = ['-j6', '--until', '1h', '--probe', '[ ! -e down ]'];
  const finished = f.run(['p', 'feed', 'slow', 'second', 'slow_long', 'huge', 'net', ...flags]);
  await expect.poll(() => liveRuns(server)).toHaveLength(1);
  const [night] = await liveRuns(server);
  const beside = await f.start(['other']);
  const notices = page.locator('main .notice');
  await go(`/runs/${night}`);
  const { until } = (await server.get(`/api/v1/runs/${night}`)).body;
  expect(Math.round((Date.parse(until) - Date.now()) / 600_000)).toBe(6);
  await shows(tile('Deadline'), new Date(until).toTimeString().slice(0, 5));
  await shows(page.getByLabel('ETA', { exact: true }), /ends about \d\d:\d\d/);
  await shows(notices, /^1 spider will not fit before the deadline By their last durations: slow_long\./m);
  await shows(notices, /^The deadline left out 1 spider huge\./m);
  await shows(rows('Jobs'), /^second queued waits for slow/m);
  await shows(rows('Waiting'), new RegExp(`^other in run ${beside.id} slow$`, 'm'));
  await shows(rows('Hooks'), /^afterSpider for feed failed exit code 4/);
  await follow('Log', rows('Hooks').first());
  await shows(card('Log of afterSpider for feed'), 'no table at ?token=***');
  await shows(rows('Deliveries owed'), /^warehouse the items of 1 spider: feed .*400/);

  f.write({ down: '' });
  f.release('net');
  await shows(
    notices,
    /^It is waiting out an outage of our own network Down since \d{4}-.*refused.* It waits until \d{4}-/m,
  );
  await shows(badge(page), /^network down$/);
  expect(JSON.stringify((await server.get(`/api/v1/runs/${night}`)).body)).not.toContain('hunter22');
  await follow(beside.id);
  await shows(rows('Waiting'), new RegExp(`^other slow in run ${night}$`));
  await page.goBack();

  rmSync(join(f.home, 'down'));
  f.release('all');
  await Promise.all([finished, beside.finished]);
  await shows(badge(page), /^incomplete$/);
  f.write({ mended: '', started: '' });
  takes = true;
  await press('Retry failed');
  await shows(page.getByRole('dialog'), /^Retry 1 hook\? No spider runs/);
  await press('Retry', page.getByRole('dialog'));
  await shows(rows('Hooks'), /^afterSpider for feed ok/m);
  await expect.poll(() => card('Deliveries owed').count()).toBe(0);
  await shows(notices, /^Our own network was down once From \d{4}-.* for .*; it cut short 1 spider\.$/m);
  expect([f.started(), await card('Waiting').count()]).toEqual([[], 0]);
});
