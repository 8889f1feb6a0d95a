import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { askProgram } from '../../../src/machine/processes/ask-program.js';
import { root } from '../../support/commands.js';
import { writeFiles } from '../../support/scratch.js';
import { shop } from './shop.js';

test('says of each link whether it is followed and why not, and stores nothing', async () => {
  const { json, origin, home } = await shop();
  const { links, response, verdict } = await json('test');
  expect([response.status, verdict.rule]).toEqual([200, 'start_urls']);
  expect(
    Object.fromEntries(links.map(({ url, reason, rule }) => [url.replace(origin, ''), reason ?? rule])),
  ).toMatchObject({
    '/item/3': 'rules[0]',
    '/item/secret': 'robots.txt forbids it',
    '/item/1?print': 'denied by rules[0].deny[0]',
    '/item/a.pdf': expect.stringContaining('extension'),
    '/about': 'no rule matches it',
    'http://elsewhere.invalid/item/1': 'elsewhere.invalid is not in allowed_domains',
  });
  expect(readdirSync(home)).toEqual(['projects']);
});

test('follows a redirect to the item, and stops at robots.txt and at the edge of the site', async () => {
  const { json, ctl, origin, requests } = await shop();
  const [moved, secret, away] = await Promise.all([
    json('test', '/item/old'),
    ctl('test', '/item/secret'),
    json('test', '/item/away'),
  ]);
  expect(moved).toMatchObject({
    redirects: [{ status: 301, to: `${origin}/item/1` }],
    items: [{ url: `${origin}/item/1`, title: 'Item 1', spider_name: 'store' }],
    links: [{ followed: false, reason: 'rules[0] does not follow the links of this page' }],
  });
  expect(secret).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('robots.txt forbids') });
  expect(requests.map(({ path }) => path)).not.toContain('/item/secret');
  expect(away.errors).toEqual([expect.stringContaining('not in allowed_domains')]);
});

test('tries a replacement definition, which cannot choose the browser', async () => {
  const { json, ctl, home, definition } = await shop({ CHROMIUM_PATH: '/absent/own-browser' });
  const settings = { BROWSER_ENABLED: true, CHROMIUM_PATH: '/absent/other-browser' };
  writeFiles(home, {
    'browser.json': { ...definition, settings },
    'map.json': { ...definition, settings: { USE_SITEMAP: true } },
    'bad.json': { ...definition, rules: [{ alow: [] }] },
  });
  const [map, bad, browser] = await Promise.all([
    json('test', '/sitemap.xml', '--definition', 'map.json'),
    ctl('test', '--definition', 'bad.json'),
    ctl('test', '/item/1', '--definition', 'browser.json'),
  ]);
  expect(map.links.map(({ followed }) => followed)).toEqual([true, false]);
  expect(bad.stderr).toContain('bad.json: rules[0].alow');
  expect(browser.stderr).toContain('/absent/own-browser');
});

test('refuses a private address on request, even one that the definition allows', async () => {
  const { json, requests } = await shop({ ALLOW_PRIVATE_ADDRESSES: true });
  expect((await json('test', '/item/1', '--public-only')).errors).toEqual([expect.stringContaining('private address')]);
  expect(requests).toEqual([]);
});

test('a probe that waits on a silent page ends at its time limit', async () => {
  const { definition, origin, stock } = await shop();
  stock.stalls = true;
  const line = JSON.stringify({ task: 'test', definition: { ...definition, name: 'store' }, url: `${origin}/item/20` });
  const question = { file: `${root}/dist/probe/main.js`, line, heapMb: 128, answerMb: 1, timeoutMs: 400 };
  expect(await askProgram(question)).toEqual({ fault: 'timeout' });
});
