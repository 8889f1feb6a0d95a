import { expect, onTestFinished } from 'vitest';
import { startDemo } from '../../src/app/demo/start-demo.js';
import { workspaceAt } from '../../src/model/workspace.js';
import { range, site, spider } from '../crawl/sample-site.js';
import { FEEDS, GARBLED_FEED } from '../support/feeds.js';
import { fleet, project } from '../support/fleet.js';
import { scratch, writeFiles } from '../support/scratch.js';
import { serve } from '../support/server.js';
import { browserTest, dashboard, newPage, shows } from './browser.js';
import { weakestContrast } from './contrast.js';

browserTest('follows the demo fleet from its start to its items, without a reload', async () => {
  const { home, read, write, release } = fleet();
  const demo = await startDemo(workspaceAt(home));
  onTestFinished(demo.close);
  for (const { spider } of demo.sites) {
    const file = `projects/demo/spiders/${spider}.json`;
    // The guarded site would need a second Chromium.
    write({ [file]: { ...demo.adaptDefinition(JSON.parse(read(file))), active: spider !== 'guarded' } });
  }
  // It keeps the run open, however late the browser looks.
  write({ 'projects/demo/spiders/zz-gate.json': { command: './gate demo' } });
  const { page, rows, press, follow, tile, card } = await dashboard(home);
  await shows(rows('Spiders'), /^shop new /m);

  await press('Start all');
  await shows(rows('Unfinished runs'), /^demo \S+ running/);
  release('demo');
  await shows(tile('Healthy'), /^6$/);
  await shows(rows('Spiders'), /^shop ok .* 30 /m);

  await follow('Runs');
  await follow('demo');
  await shows(tile('Items'), /^67$/);
  expect(await card('Timeline').getByRole('link').count()).toBe(6);
  await follow('shop', card('Jobs'));
  await follow('Data analysis');
  await shows(rows('Fields'), /^price 100% number/m);
  await follow('Paths');
  await shows(rows('Folders'), /^tea\/ 30 .* 30 0$/m);
  await page.reload();
  await shows(rows('Folders'), /^tea\//m);
});

browserTest('follows the log of a run from a terminal, cancels it by keyboard, and resumes it', async () => {
  const talker = { command: 'echo "<b>first</b>"; ./gate talk; echo second; ./gate end' };
  const { home, run, release } = fleet(project({ talker, bad: {} }));
  const { page, rows, press, follow, card } = await dashboard(home);
  const running = run(['p', '-j', '2', '--halt', 'never']);
  await shows(rows('Spiders'), /^bad broken .*bad broke.*\ntalker running/);

  await follow('p', card('Unfinished runs'));
  await shows(card('Log of talker'), '<b>first</b>');
  release('talk');
  await shows(card('Log of talker'), '<b>first</b> second');
  await card('Memory').locator('canvas').waitFor();

  await page.getByRole('button', { name: 'Cancel' }).first().press('Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel it' }).press('Enter');
  expect((await running).exitCode).not.toBe(0);
  await shows(rows('Jobs'), /^talker interrupted/m);
  release('end');
  await press('Resume');
  await press('Resume', page.getByRole('dialog'));
  await shows(rows('Jobs'), /^talker ok/m);
});

browserTest('searches and pages 5,000 spiders on a phone, and keeps the place of the reader', async () => {
  const tagged = (index) => [`spider-${index}`, index % 1000 === 321 ? { tags: ['world news'] } : {}];
  const home = scratch(project(Object.fromEntries(range(5000).map(tagged))));
  const { page, rows, card, follow } = await dashboard(home, { viewport: { width: 360, height: 740 } });
  const pager = card('Spiders').locator('.pager');
  await shows(pager, '1–50 of 5,000');
  expect(await rows('Spiders').count()).toBe(50);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await pager.getByRole('button', { name: 'Next' }).press('Enter');
  await shows(pager, '51–100 of 5,000');
  await shows(page.locator(':focus'), /^Next$/);
  const top = await page.evaluate(() => scrollY);
  await rows('Spiders').last().getByRole('link').first().click();
  await follow('History');
  await page.goBack();
  await page.goBack();
  await shows(pager, '51–100 of 5,000');
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(top);
  expect(top).toBeGreaterThan(740);

  await page.keyboard.type('/news WORLD');
  await shows(card('Spiders').locator('.chips'), /^All 5 Not run 5$/);
  await page.keyboard.type(' der-43');
  await shows(rows('Spiders'), /^spider-4321 new[^\n]*$/);
  expect(page.url()).toMatch(/#\/\?q=news\+WORLD\+der-43$/);
  await page.keyboard.insertText('x'.repeat(500));
  await shows(card('Spiders').getByRole('alert'), 'Search for at most 200 characters');
  await page.getByRole('searchbox').fill('');
  await shows(pager, '1–50 of 5,000');
});

browserTest('takes only a key that the server has taken, signs every tab out, and rides out a restart', async () => {
  const home = scratch();
  const [server, page] = await Promise.all([serve(home), newPage()]);
  const restart = () => serve(home, { args: ['--port', new URL(server.url).port] });
  const typeKey = async (key) => {
    await page.getByLabel('API key').fill(key);
    await page.keyboard.press('Enter');
  };
  await page.goto(`${server.url}/#key=stale`);
  await shows(page.getByRole('alert'), 'refused that key');
  expect(page.url()).toBe(`${server.url}/#/`);
  await server.stop();
  await typeKey('any key at all');
  await shows(page.locator('main'), /^Sign in The server does not answer/);
  const second = await restart();
  await typeKey(` ${server.key} `);
  await shows(page.locator('main'), 'No spiders yet');

  writeFiles(home, project(['one']));
  await page.reload();
  await page.getByRole('button', { name: 'Start all' }).waitFor();
  await second.stop();
  await shows(page.getByRole('alert'), 'The server does not answer');
  await page.getByRole('button', { name: 'Start all' }).click();
  await shows(page.locator('.toasts'), 'That did not work');
  await restart();
  await shows(page.locator('.top .badge'), /^live$/);
  await shows(page.locator('.toasts'), /^$/);
  await page.goto(`${server.url}/#/runs/20200101-000000-0000`);
  await shows(page.locator('main'), 'there is no run');

  const other = await page.context().newPage();
  await other.goto(server.url);
  await other.getByRole('button', { name: 'Sign out' }).click();
  await shows(page.locator('h1'), /^Sign in$/);
});

browserTest('gives every badge a contrast of 4.5 to 1 on every ground, light and dark', async () => {
  const { page } = await dashboard(scratch());
  await shows(page.locator('main'), 'No spiders yet');
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    expect(await page.evaluate(weakestContrast), colorScheme).toBeGreaterThanOrEqual(4.5);
  }
});

browserTest('shows degraded and paused spiders as they are, and accepts the warnings of one', async () => {
  const { home, finish } = fleet({ ...project({ poor: FEEDS, idle: {} }), 'poor.feed': GARBLED_FEED });
  const { run } = await finish(undefined);
  const { server, page, rows, go, press, follow, tile } = await dashboard(home);
  await server.post('/api/1/crawlers/p:idle/pause');
  await shows(rows('Spiders'), /^poor degraded text is garbled.*\nidle paused paused over the API since/);
  await shows(tile('Healthy'), /^0$/);
  await follow('Review');
  await shows(page.getByRole('status'), /succeeded, with 1 warning garbled text is garbled/);
  await press('Accept');
  await press('Take as normal');
  await shows(page.locator('main .badge').first(), /^ok$/);
  await go(`/runs/${run}`);
  await shows(rows('Jobs'), /^poor degraded text is garbled/);
});

browserTest("is used by keyboard alone, from the sign-in through a run to a spider's every tab", async () => {
  const { url } = await site(2);
  const { home, run } = fleet({ 'projects/p/spiders/s.json': spider(url) });
  const [server, page] = await Promise.all([serve(home), newPage(), run(['p'])]);
  const hasFocus = () => page.evaluate(() => document.activeElement !== document.body);
  /** Tab goes round the page, so a trap on the way would keep it from arriving. */
  async function enter(target) {
    await target.waitFor();
    const isThere = () => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 100 && !(await isThere()); presses += 1) await page.keyboard.press('Tab');
    expect(await isThere(), `${target}`).toBe(true);
    await page.keyboard.press('Enter');
  }
  const link = (name) => page.getByRole('link', { name, exact: true }).first();
  await page.goto(server.url);
  await page.locator('input:focus').waitFor();
  await page.keyboard.type(`${server.key}\n`);
  await enter(link('Runs'));
  await enter(page.getByRole('region', { name: 'History' }).getByRole('link').first());
  await enter(page.getByRole('region', { name: 'Jobs' }).getByRole('link', { name: 's', exact: true }));
  await shows(page.locator('h1'), /^s$/);
  expect(await hasFocus()).toBe(true);
  for (const tab of ['Items', 'Inspector', 'URL tester', 'Paths', 'Data analysis', 'History', 'Definition']) {
    await enter(link(tab));
    await expect.poll(() => link(tab).getAttribute('aria-current')).toBe('page');
    await expect.poll(() => page.locator('.loading').count()).toBe(0);
    expect(await hasFocus(), tab).toBe(true);
  }
  await enter(page.getByRole('button', { name: 'Mute' }));
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Escape');
  await shows(page.locator(':focus'), /^Mute$/);
  await enter(page.getByRole('button', { name: 'Sign out' }));
  await page.locator('input:focus').waitFor();
});
