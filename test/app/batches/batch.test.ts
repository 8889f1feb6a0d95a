import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { json as bodyOf } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { crawlctl } from '../../support/commands.js';
import { scratch } from '../../support/scratch.js';
import { article, batch, failedUrls, json, redirectTo, site, stored } from './page-site.js';

const GERMAN =
  'Die Regierung hat am Montag beschlossen, dass die Schulen nach den Ferien wieder geöffnet werden sollen. '.repeat(5);

test('stores each listed page, and accounts for every other line', async () => {
  let tries = 0;
  const { origin, urls, paths } = await site({
    '/robots.txt': 'User-agent: *\nDisallow: /secret',
    '/a': article('Alpha', 'Otters hold hands.'),
    '/moved': redirectTo('/a'),
    '/flaky': (_request, response) => response.writeHead(tries++ ? 200 : 503).end(article('Flaky', 'Back again.')),
    '/de': article('Deutsch', 'Kurz.', 'de-AT'),
    '/undeclared': article('Ohne', GERMAN, ''),
    '/notes': (_request, response) => response.setHeader('content-type', 'text/markdown').end('# Notes\nPlain.'),
    '/pdf': (_request, response) => response.setHeader('content-type', 'application/pdf').end('%PDF'),
  });
  const others = urls('/moved', '/flaky', '/de', '/undeclared', '/notes', '/missing', '/secret', '/pdf');
  const home = scratch({
    'my list.md': ['\ufeff# Mine', `- [A](${origin}/a)`, `${origin}/a#top`, 'oops', ...others].join('\r\n'),
  });

  const report = await json(home, [
    'batch',
    'my list.md',
    '--delay',
    '0',
    '--tags',
    'B,a',
    '--policy',
    '30',
    '--language',
    'en',
  ]);

  expect(report).toMatchObject({ exitCode: 1, finished: true, list: { urls: 9, duplicates: 1, invalid: 1 } });
  expect(report.counts).toMatchObject({ total: 9, stored: 4, skipped: 2, failed: 3, left: 0 });
  expect(report.stderr).toContain('my list.md, line 4: "oops" is no URL');
  expect(report.failures.map(({ reason }) => reason).join()).toMatch(/404.*robots\.txt.*application\/pdf/);
  expect(failedUrls(home)).toBe(`${urls('/missing', '/secret', '/pdf').join('\n')}\n`);
  expect(paths()).not.toContain('/secret');
  const pages = Object.fromEntries(stored(home).map((page) => [page.url.slice(origin.length), page]));
  expect(Object.keys(pages).sort()).toEqual(['/a', '/flaky', '/moved', '/notes']);
  expect(pages['/moved']).toMatchObject({
    finalUrl: `${origin}/a`,
    title: 'Alpha',
    tags: ['a', 'b'],
    policy: '30_days',
    language: 'en',
  });
  expect(pages['/a'].text).toBe('Otters hold hands. It goes on with one more sentence, as any article would.');
  expect(pages['/a'].markdown).toContain('**one more**');

  const again = await batch(home, urls('/a'), ['--tags', 'c']);
  expect(again).toMatchObject({ exitCode: 0, counts: { unchanged: 1 }, failedFile: null });
  expect(stored(home).find(({ url }) => url.endsWith('/a'))).toMatchObject({
    tags: ['a', 'b', 'c'],
    policy: '30_days',
  });
  expect(failedUrls(home)).toBe('');
});

test('a listed private host may not be reached by a redirect from another, nor may an unlisted one', async () => {
  const unlisted = await site({});
  const listed = await site({ '/ok': article('Ok', 'Fine.'), '/admin': article('Admin', 'Private.') });
  const sender = await site({ '/a': redirectTo(`${unlisted.origin}/x`), '/b': redirectTo(`${listed.origin}/admin`) });
  const viaRobots = await site({ '/robots.txt': redirectTo(`${listed.origin}/admin`) });

  const report = await batch(scratch(), [...sender.urls('/a', '/b'), ...viaRobots.urls('/c'), ...listed.urls('/ok')]);

  expect(report.failures.map(({ reason }) => reason)).toEqual(
    Array(3).fill(expect.stringContaining('private address')),
  );
  expect(unlisted.requests).toEqual([]);
  expect(listed.paths()).toEqual(['/ok']);
});

test('shows in status, runs one copy at a time, and continues after a cancel or a kill', async () => {
  let allowed = 30;
  const paths = Array.from({ length: 120 }, (_, index) => `/${index}`);
  const page = (request, response) => allowed-- > 0 && response.end(article(request.url, 'Words.'));
  const pages = Object.fromEntries(paths.map((path) => [path, page]));
  const sites = [await site(pages), await site(pages)];
  const urls = paths.map((path, index) => sites[index % 2].origin + path);
  const home = scratch({ 'urls.txt': urls.join('\n') });
  const args = ['batch', 'urls.txt', '--delay', '0'];
  const untilStored = (count) => expect.poll(() => stored(home).length, { timeout: 20_000 }).toBe(count);

  const first = crawlctl(home, args);
  await untilStored(30);
  const [status, twin] = await Promise.all([json(home, ['status']), crawlctl(home, args)]);
  expect(status.live.flatMap(({ jobs }) => jobs)).toMatchObject([{ spider: 'batch-urls', state: 'running' }]);
  expect(twin).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('already running') });
  await crawlctl(home, ['cancel', 'batch', 'batch-urls']);
  expect(await first).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/Left: +90/) });

  allowed = 40;
  const second = crawlctl(home, args);
  await untilStored(70);
  second.kill('SIGKILL');
  await second;

  allowed = 1000;
  const { stdout, exitCode } = await crawlctl(home, args);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/100\/120 URLs, 100 stored.*URLs\/s/);
  expect(stdout).toMatch(/Stored: +120 of 120 URLs/);
  expect(1000 - allowed).toBeLessThan(90);
  expect(
    stored(home)
      .map(({ url }) => url)
      .sort(),
  ).toEqual(urls.toSorted());
  expect(readdirSync(join(home, 'data/.runtime/lists'))).toEqual([]);
  expect(readdirSync(join(home, 'data/batch/@pages/unfinished'))).toEqual([]);
}, 60_000);

test('a host that hangs at the head of a list holds up no other', async () => {
  const paths = Array.from({ length: 1500 }, (_, index) => `/${index}`);
  const hanging = await site(Object.fromEntries(paths.map((path) => [path, () => {}])));
  const quick = await site({ '/last': article('Last', 'Words.') });
  const home = scratch({ 'urls.txt': [...hanging.urls(...paths), ...quick.urls('/last')].join('\n') });
  const child = crawlctl(home, ['batch', 'urls.txt']);
  await expect.poll(() => stored(home).map(({ title }) => title), { timeout: 20_000 }).toEqual(['Last']);
  child.kill('SIGINT');
  expect(await child).toMatchObject({ exitCode: 130, stdout: expect.stringMatching(/Left: +1,500/) });
}, 30_000);

test('--api posts each URL, and stops at a refused key', async () => {
  const posts = [];
  const target = await site({});
  const server = await site({
    '/api/v1/crawl/store': async (request, response) => {
      if (request.headers.authorization !== 'Bearer right') return response.writeHead(401).end();
      const post = await bodyOf(request);
      posts.push(post);
      response.end(
        JSON.stringify(post.url.endsWith('/bad') ? { success: false, error: 'no luck' } : { success: true }),
      );
    },
  });
  const home = scratch();
  const post = (key) =>
    batch(home, target.urls('/good', '/bad'), ['--api', server.origin, '--tags', 'x,y', '--policy', '7d'], {
      RAG_API_KEY: key,
    });

  expect(await post('wrong')).toMatchObject({
    exitCode: 1,
    finished: false,
    jobs: [{ detail: expect.stringContaining('RAG_API_KEY') }],
  });
  expect(await post('right')).toMatchObject({ counts: { sent: 1, failed: 1 }, failures: [{ reason: 'no luck' }] });
  expect(posts).toContainEqual({ url: `${target.origin}/good`, retention_policy: '7_days', tags: 'x,y' });
  expect(target.requests).toEqual([]);
  expect(existsSync(join(home, 'data/batch/@pages/pages.db'))).toBe(false);
});
