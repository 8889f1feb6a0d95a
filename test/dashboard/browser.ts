import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished, vi } from 'vitest';
import { findChromium } from '../../src/machine/chromium.js';
import { testWith } from '../support/programs.js';
import { serve } from '../support/server.js';

export const browserTest = testWith('chromium', findChromium() !== null);

// A test is a dozen waits on a browser, a server and a fleet, which add up on a loaded machine.
vi.setConfig({ testTimeout: 120_000 });

let launching: ReturnType<typeof chromium.launch> | undefined;
afterAll(async () => (await launching)?.close());

/** A tab of its own. Any uncaught error, dialog or breach of the content security policy fails the test. */
export async function newPage(options = {}) {
  launching ??= chromium.launch({
    executablePath: findChromium(),
    // No name resolves, so Chromium's own background requests go nowhere.
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const context = await (await launching).newContext({ reducedMotion: 'reduce', ...options });
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`));
  page.on('console', (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

/** A server over the workspace, and a tab that has followed its sign-in link. */
export async function dashboard(home: string, options = {}) {
  const [server, page] = await Promise.all([serve(home, { args: ['--allow-private'] }), newPage(options)]);
  // Runs outlive the server that started them.
  onTestFinished(async () => {
    const { body } = await server.get('/api/v1/status');
    for (const { run } of body.live) await server.post(`/api/v1/runs/${run}/cancel`);
    await expect.poll(async () => (await server.get('/api/v1/status')).body.live).toEqual([]);
  });
  await page.goto(`${server.url}/#key=${server.key}`);
  const card = (name: string) => page.getByRole('region', { name, exact: true });
  return {
    server,
    page,
    card,
    go: (path: string) => page.goto(`${server.url}/#${path}`),
    press: (name: string, within = page) => within.getByRole('button', { name, exact: true }).click(),
    follow: (name: string, within = page) => within.getByRole('link', { name, exact: true }).click(),
    rows: (name: string) => card(name).locator('tbody tr'),
    tile: (name: string) => page.locator(`.tile[aria-label="${name}"] .value`),
  };
}

/** Waits until the text of what is located, each row on a line of its own, matches. */
export function shows(locator, wanted: string | RegExp) {
  const text = async () => (await locator.allInnerTexts()).map((each) => each.replace(/\s+/g, ' ').trim()).join('\n');
  return expect.poll(text, { interval: 100 }).toMatch(wanted);
}
