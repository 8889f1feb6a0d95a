// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a variable is written in project.json
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { crawlctl, parallelCrawl, root } from '../../support/commands.js';
import { serve } from '../../support/http-server.js';
import { scratch, writeFiles } from '../../support/scratch.js';

/** A project whose webhook and heartbeat are one recording server, named in .env. */
async function project({ notify, ...config } = {}, files = {}) {
  const [posts, pings] = [[], []];
  const server = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, server.origin);
    const body = await text(request);
    if (pathname === '/s3cret') posts.push(JSON.parse(body));
    else pings.push({ path: pathname, query: Object.fromEntries(searchParams), body });
    response.end();
  });
  const home = scratch({
    '.env': `HOOK=${server.origin}/s3cret\nBEAT=${server.origin}/beat?create=1\n`,
    'projects/p/project.json': {
      command: 'true',
      notify: { webhook: '${HOOK}', heartbeat: '${BEAT}', ...notify },
      ...config,
    },
    'projects/p/spiders/a.json': {},
    ...files,
  });
  return { home, posts, pings, paths: () => pings.map(({ path }) => path) };
}

test('a heartbeat alone hears of the start and the end, and of a failure', async () => {
  const { home, pings, paths } = await project({ command: 'test ! -e broken', notify: { webhook: undefined } });
  expect(await parallelCrawl(home, ['p', '-q'])).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  writeFiles(home, { broken: '' });
  await parallelCrawl(home, ['p', '-q']);
  expect(paths()).toEqual(['/beat/start', '/beat', '/beat/start', '/beat/fail']);
  expect(pings[0].query).toEqual({ create: '1', rid: expect.stringMatching(/^[\da-f-]{36}$/) });
  expect(pings.map(({ query }) => query.rid === pings[0].query.rid)).toEqual([true, true, false, false]);
  expect(pings[3].body).toContain('1 of 1 spider failed');
});

test('an interrupted run pings a failure', async () => {
  const { home, paths, posts } = await project({ command: 'touch began; sleep 30' });
  const run = parallelCrawl(home, ['p']);
  await vi.waitUntil(() => existsSync(join(home, 'began')), 20_000);
  run.kill('SIGTERM');
  await run;
  expect(paths()).toEqual(['/beat/start', '/beat/fail']);
  expect(posts).toMatchObject([{ status: 'interrupted' }]);
});

test('jobs do not wait for the heartbeat, and under -q each channel that fails is printed', async () => {
  // It answers only once the job has run.
  const slow = await serve(async (_, response) => {
    await vi.waitUntil(() => existsSync(join(home, 'ran')), 20_000);
    response.writeHead(500).end();
  });
  const notify = { heartbeat: `${slow.origin}/s3cret`, webhook: '${ABSENT}', command: 'exit 9', on: 'always' };
  const { home } = await project({ command: 'touch ran', notify });
  const { exitCode, stderr } = await parallelCrawl(home, ['p', '-q']);
  expect(exitCode).toBe(0);
  expect(stderr.match(/The ping was not sent: the heartbeat at \S+ answered 500/g)).toHaveLength(2);
  expect(stderr).toMatch(/needs the variable ABSENT.*the notify command exited 9/s);
  const [run] = readdirSync(join(home, 'logs/p'));
  expect(stderr + readFileSync(join(home, 'logs/p', run, 'run.log'))).not.toContain('s3cret');
});

test('a trial, a dry run and a batch tell nobody, even when they cannot start', async () => {
  const site = await serve((_, response) => response.writeHead(404).end());
  const files = { 'projects/p/spiders/a.json': { start_urls: [site.origin] }, 'urls.txt': `${site.origin}/x\n` };
  const { home, posts, pings } = await project({ command: undefined, notify: { on: 'always' } }, files);
  await parallelCrawl(home, ['p', '--limit', '1']);
  const afterTrial = site.requests.length;
  await crawlctl(home, ['batch', 'urls.txt', '--project', 'p']);
  expect([afterTrial > 0, site.requests.length > afterTrial]).toEqual([true, true]);
  await parallelCrawl(home, ['p', '--dry-run']);
  await parallelCrawl(home, ['p', '--dry-run', '-j', 'x']);
  await parallelCrawl(home, ['p', '--limit', '1', '-j', 'x']);
  expect([...posts, ...pings]).toEqual([]);
});

test.each([
  ['a bad option in project.json', { run: { jobs: 'many' } }, {}, [], 'jobs'],
  ['a bad flag', {}, {}, ['--timeout', 'soon'], '--timeout'],
  ['no active spider', {}, { 'projects/p/spiders/a.json': { active: false } }, [], 'no active spider'],
  ['a damaged database', {}, { 'data/parallel-crawl.db': 'not a database '.repeat(99) }, [], 'parallel-crawl.db'],
  ['a file in place of the logs', {}, { logs: '' }, [], 'logs'],
])('a run that cannot start for %s is sent', async (_, config, files, args, cause) => {
  const { home, posts, paths } = await project({ ...config, notify: { command: 'cat > mail.txt' } }, files);
  const { exitCode, stderr } = await parallelCrawl(home, ['p', '-q', ...args]);
  expect(exitCode).toBe(255);
  const errors = [expect.stringContaining(cause)];
  expect(posts).toMatchObject([{ project: 'p', run: null, status: 'not-started', exitStatus: 255, errors }]);
  expect(stderr).toBe(`parallel-crawl: ${posts[0].errors[0]}`);
  expect(readFileSync(join(home, 'mail.txt'), 'utf8')).toContain('p: the run could not start');
  expect(paths()).toEqual(['/beat/fail']);
});

test('ticks of --due tell of one fault once, and ping when nothing is due', async () => {
  const { home, posts, paths } = await project({ schedule: 'every 1 day' });
  const tick = (...args) => parallelCrawl(home, ['p', '--due', '-q', ...args]);
  await tick('-j', 'x');
  await tick('-j', 'x');
  expect(posts).toHaveLength(1);
  await tick();
  await tick();
  await tick('-j', 'x');
  expect(posts).toHaveLength(2);
  expect(paths()).toEqual(['/beat/fail', '/beat/fail', '/beat/start', '/beat', '/beat', '/beat/fail']);
});

test("the library's runs ping, and tell of a failed start", async () => {
  const { planFleet, runFleet } = await import(join(root, 'dist/library/main.js'));
  const { home, posts, paths } = await project();
  await runFleet({ home, project: 'p' });
  writeFiles(home, { 'projects/p/spiders/a.json': { active: false } });
  await expect(planFleet({ home, project: 'p' })).rejects.toThrow('no active spider');
  await expect(runFleet({ home, project: 'p' })).rejects.toThrow('no active spider');
  expect(paths()).toEqual(['/beat/start', '/beat', '/beat/fail']);
  expect(posts).toMatchObject([{ status: 'not-started' }]);
});

test('crawlctl notify --test says what happened to each channel', async () => {
  const { home, posts, paths } = await project({ notify: { format: 'slack', command: 'test -e mailer' } });
  const failing = await crawlctl(home, ['notify', 'p', '--test']);
  expect(failing.exitCode).toBe(1);
  expect(failing.stdout).toBe('webhook    sent\ncommand    not sent: the notify command exited 1\nheartbeat  sent');
  expect(posts[0].text).toMatch(/^\*p: a test of its notifications\*/);
  expect(paths()).toEqual(['/beat/log']);

  writeFiles(home, { mailer: '', 'projects/q/project.json': {} });
  const { exitCode, stdout } = await crawlctl(home, ['notify', 'p', '--test', '--json']);
  const channels = ['webhook', 'command', 'heartbeat'].map((channel) => ({ channel, ok: true, error: null }));
  expect([exitCode, JSON.parse(stdout)]).toEqual([0, { project: 'p', ok: true, channels }]);
  const nowhere = { exitCode: 1, stderr: expect.stringContaining('nowhere to send to') };
  expect(await crawlctl(home, ['notify', 'q', '--test'])).toMatchObject(nowhere);
});
