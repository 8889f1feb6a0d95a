import { expect, onTestFinished } from 'vitest';
import { startDemo } from '../../src/app/demo/start-demo.js';
import { workspaceAt } from '../../src/model/workspace.js';
import { range } from '../crawl/sample-site.js';
import { FEEDS, GARBLED_FEED } from '../support/feeds.js';
import { fleet, project } from '../support/fleet.js';
import { scratch } from '../support/scratch.js';
import { serve } from '../support/server.js';
import { browserTest, dashboard, newPage, shows } from './browser.js';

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
  await shows(rows('Jobs'), /^talker ok/m);
});

browserTest('finds one of 5,000 spiders on a phone, drawing only a page of them', async () => {
  const home = scratch(project(range(5000).map((index) => `spider-${index}`)));
  const { page, rows, card } = await dashboard(home, { viewport: { width: 360, height: 740 } });
  await shows(card('Spiders').locator('.pager'), '1–50 of 5,000');
  expect(await rows('Spiders').count()).toBe(50);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.keyboard.type('/der-4321');
  await shows(rows('Spiders'), /^spider-4321 new[^\n]*$/);
  expect(page.url()).toMatch(/#\/\?q=der-4321$/);
});

browserTest('asks for the key, keeps it out of the address, and rides out a restart of the server', async () => {
  const home = scratch();
  const [server, page] = await Promise.all([serve(home), newPage()]);
  await page.goto(`${server.url}/#key=stale`);
  await shows(page.getByRole('alert'), 'refused that key');
  expect(page.url()).toBe(`${server.url}/#/`);
  await page.getByLabel('API key').fill(` ${server.key} `);
  await page.keyboard.press('Enter');
  await shows(page.locator('main'), 'No spiders yet');
  await page.reload();
  await shows(page.locator('main'), 'No spiders yet');

  await server.stop();
  await shows(page.getByRole('alert'), 'The server does not answer');
  await serve(home, { args: ['--port', new URL(server.url).port] });
  await shows(page.locator('.top .badge'), /^live$/);
  await page.goto(`${server.url}/#/runs/20200101-000000-0000`);
  await shows(page.locator('main'), 'there is no run');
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
