import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { crawlctl, parallelCrawl } from '../support/commands.js';
import { serve } from '../support/http-server.js';
import { isAlive } from '../support/processes.js';
import { scratch, writeFiles } from '../support/scratch.js';

// Runs until NAME.go exists, or the workspace is gone.
const WAITS = 'echo $$ > {}.pid; echo started; while [ ! -e {}.go -a -e {}.pid ]; do sleep 0.02; done; echo finished';

const json = async (home, ...args) => JSON.parse((await crawlctl(home, [...args, '--json'])).stdout);
const pidOf = async (home, name) => {
  await expect.poll(() => readFileSync(join(home, `${name}.pid`), 'utf8')).toMatch(/^\d+\n$/);
  return Number(readFileSync(join(home, `${name}.pid`), 'utf8'));
};
const release = (home, ...names) => writeFiles(home, Object.fromEntries(names.map((name) => [`${name}.go`, ''])));
const verdicts = ({ stdout }) => JSON.parse(stdout).jobs.map((job) => `${job.spider} ${job.outcome} ${job.reason}`);

describe('status and runs', () => {
  test('show a live run, then its result and each attempt', async () => {
    const home = scratch();
    const exec = `test -e {}.tried || { touch {}.tried; exit 3; }; ${WAITS}`;
    const run = parallelCrawl(home, ['p', 'a', 'b', '-j1', '--retries', '2', '--retry-delay', '0', '--exec', exec]);
    await pidOf(home, 'a');
    const { live } = await json(home, 'status');
    expect(live).toMatchObject([
      { project: 'p', pid: run.pid, queued: 1, jobs: [{ spider: 'a', state: 'running', attempts: 2 }] },
    ]);
    release(home, 'a', 'b');
    await run;

    expect(await json(home, 'status', 'p')).toMatchObject({
      live: [],
      latest: [{ status: 'finished', tally: { ok: 2 } }],
    });
    const { jobs } = await json(home, 'runs', live[0].run);
    expect(jobs[0].history.map((attempt) => attempt.exitCode)).toEqual([3, 0]);
    expect((await crawlctl(home, ['runs'])).stdout).toMatch(/ p .* finished +2 ok/);
  });

  test('see a run whose supervisor was killed as crashed, and say how to continue', async () => {
    const home = scratch();
    const run = parallelCrawl(home, ['p', 'a', 'b', '-j1', '--exec', WAITS]);
    await pidOf(home, 'a');
    run.kill('SIGKILL');
    await run;
    const { live, latest } = await json(home, 'status');
    expect(live).toEqual([]);
    expect(latest).toMatchObject([
      { status: 'interrupted', crashed: true, tally: { interrupted: 1, 'not-started': 1 } },
    ]);
    expect((await crawlctl(home, ['status'])).stdout).toContain(`parallel-crawl p --resume --run ${latest[0].run}`);
    expect((await json(home, 'report')).projects[0].notRun.map((entry) => entry.spider)).toEqual(['a', 'b']);

    // A later batch does not hide it, until its spiders have run.
    await parallelCrawl(home, ['p', 'a', '--exec', 'true']);
    expect((await crawlctl(home, ['status'])).stdout).toContain(`--resume --run ${latest[0].run}`);
    const last = parallelCrawl(home, ['p', 'b', '--exec', WAITS]);
    await pidOf(home, 'b');
    expect((await json(home, 'report')).projects[0].notRun).toMatchObject([{ detail: expect.stringMatching(/now$/) }]);
    release(home, 'b');
    await last;
    expect((await json(home, 'status')).unfinished).toEqual([]);
  });

  test('leave nothing behind in a folder that is no workspace', async () => {
    const home = scratch();
    for (const command of ['status', 'runs', 'report', 'prune'])
      expect((await crawlctl(home, [command])).exitCode).toBe(0);
    expect((await crawlctl(home, ['status', 'news'])).stderr).toMatch(/^crawlctl: there is no project news; [^\n]+$/);
    expect(readdirSync(home)).toEqual([]);
  });
});

describe('cancel', () => {
  test('reports a job that ignores SIGTERM as cancelled only once it is dead, and the run goes on', async () => {
    const home = scratch();
    const run = parallelCrawl(home, [
      'p',
      'a',
      'b',
      'c',
      '-j2',
      '--grace',
      '1',
      '--retries',
      '3',
      '--json',
      '--exec',
      `trap '' TERM; ${WAITS}`,
    ]);
    const pid = await pidOf(home, 'a');
    expect((await crawlctl(home, ['cancel', 'p', 'c', 'a'])).stdout).toMatch(/^Cancelled c .*\nCancelled a /);
    expect(isAlive(pid)).toBe(false);
    release(home, 'b');
    expect(verdicts(await run)).toEqual(['a interrupted cancelled', 'b ok null', 'c interrupted cancelled']);
    expect(existsSync(join(home, 'c.pid'))).toBe(false);
  });

  test('ends a whole run, paused or not, and a mistyped name cancels nothing', async () => {
    const home = scratch();
    const run = parallelCrawl(home, ['p', 'alpha', 'beta', '-j1', '--json', '--exec', WAITS]);
    const pid = await pidOf(home, 'alpha');
    expect((await crawlctl(home, ['cancel', 'p', 'alpha', 'bta'])).stderr).toContain('did you mean beta?');
    await crawlctl(home, ['pause', 'p']);
    expect(isAlive(pid)).toBe(true);
    await crawlctl(home, ['cancel', 'p']);
    expect(isAlive(pid)).toBe(false);
    expect(verdicts(await run)).toEqual(['alpha interrupted cancelled', 'beta not-started signal']);
    expect((await crawlctl(home, ['cancel', 'p'])).stderr).toContain('p is not running');
  });
});

describe('pause', () => {
  test('holds a command and its clock still until unpause', async () => {
    const home = scratch();
    const run = parallelCrawl(home, ['p', 'a', '--json', '--exec', WAITS]);
    await pidOf(home, 'a');
    await crawlctl(home, ['pause', 'p', 'a']);
    release(home, 'a');
    const job = async () => (await json(home, 'status')).live[0].jobs[0];
    await expect.poll(async () => (await job()).state).toBe('paused');
    const { seconds } = await job();
    const startedAt = Date.parse((await job()).startedAt);
    await expect.poll(() => Date.now() - startedAt).toBeGreaterThan((seconds + 2.5) * 1000);
    expect(await job()).toMatchObject({ state: 'paused', seconds });
    await crawlctl(home, ['unpause', 'p']);
    expect(verdicts(await run)).toEqual(['a ok null']);
  });

  test('with --drain lets the running job finish and starts no other', async () => {
    const home = scratch();
    const run = parallelCrawl(home, ['p', 'a', 'b', '-j1', '--json', '--exec', WAITS]);
    await pidOf(home, 'a');
    await crawlctl(home, ['pause', 'p', '--drain']);
    release(home, 'a', 'b');
    await expect
      .poll(async () => (await json(home, 'status')).live)
      .toMatchObject([{ paused: true, tally: { ok: 1 }, queued: 1 }]);
    await crawlctl(home, ['unpause', 'p']);
    expect(verdicts(await run)).toEqual(['a ok null', 'b ok null']);
  });
});

test('speed changes the rate of a running crawl', async () => {
  const links = Array.from({ length: 60 }, (_, page) => `<a href="/p/${page}">x</a>`).join('');
  const site = await serve((request, response) =>
    response.setHeader('content-type', 'text/html').end(`<h1>${request.url}</h1>${links}`),
  );
  const home = scratch({
    'projects/p/spiders/a.json': {
      start_urls: [`${site.origin}/`],
      sections: [{ match: ['/p/'], extract: { heading: { css: 'h1::text' } } }],
      // Half an hour at this rate, so only the change lets the test end.
      settings: { DOWNLOAD_DELAY: 30 },
    },
  });
  const run = crawlctl(home, ['crawl', 'p', 'a', '--json']);
  await expect.poll(() => site.requests.length).toBeGreaterThan(0);
  expect((await crawlctl(home, ['speed', 'p', 'a', 'fast'])).stderr).toContain('is not a speed');
  await crawlctl(home, ['speed', 'p', 'a', '200']);
  expect(JSON.parse((await run).stdout).jobs).toMatchObject([{ outcome: 'ok', items: 60 }]);
});

describe('logs', () => {
  test('-f follows a spider from the queue to its end', async () => {
    const home = scratch();
    const run = parallelCrawl(home, ['p', 'a', 'b', '-j1', '--exec', WAITS]);
    await pidOf(home, 'a');
    const all = crawlctl(home, ['logs', 'p', '-f']);
    const one = crawlctl(home, ['logs', 'p', 'b', '-f']);
    await new Promise((resolve) => all.stdout.once('data', resolve));
    release(home, 'a', 'b');
    expect((await one).stdout).toBe('started\nfinished');
    expect((await all).stdout).toBe('[a]\tstarted\n[a]\tfinished\n[b]\tstarted\n[b]\tfinished');
    await run;
  });

  test('prints the last lines of a long log, without its escape codes', async () => {
    const home = scratch();
    await parallelCrawl(home, ['p', 'run', '-q', '--exec', 'seq 200000; printf "\\033[2J\\033]0;title\\007%s\\n" {}']);
    expect((await crawlctl(home, ['logs', 'p', 'run', '-n', '3'])).stdout).toBe('199999\n200000\nrun');
    expect((await crawlctl(home, ['logs', 'p', 'run'])).stdout.split('\n')).toHaveLength(200_001);
    expect((await crawlctl(home, ['logs', 'p', 'rnu'])).stderr).toContain('did you mean run?');
  });
});

describe('retention', () => {
  const age = (home, days) => {
    const database = openSqlite(join(home, 'data/parallel-crawl.db'));
    database
      .prepare('UPDATE runs SET startedAt = startedAt - :ms, endedAt = endedAt - :ms')
      .run({ ms: days * 86_400_000 });
    database.close();
  };
  const night = async (home, env = {}) =>
    JSON.parse(
      (await parallelCrawl(home, ['p', 'a', '--json', '--exec', 'echo \'{"n":1}\' > {output} # {}'], { env })).stdout,
    );

  test('bounds logs and history after each run, and spares published data and foreign logs', async () => {
    const home = scratch({ 'logs/p/scrapai.log': 'not ours' });
    const oldest = await night(home);
    age(home, 150);
    const older = await night(home, { PARALLEL_CRAWL_KEEP_LOGS: 'forever' });
    expect(readdirSync(join(home, 'logs/p'))).toContain(oldest.run);
    age(home, 40);
    const latest = await night(home);
    expect(readdirSync(join(home, 'logs/p')).sort()).toEqual([latest.run, 'scrapai.log']);
    expect((await json(home, 'runs')).runs.map(({ run }) => run)).toEqual([latest.run, older.run]);
    expect(readFileSync(join(home, oldest.jobs[0].output), 'utf8')).toBe('{"n":1}\n');
    expect((await crawlctl(home, ['logs', older.run])).stderr).toContain('have been removed');
  });

  test("prune has a dry run, and keeps a project's latest run", async () => {
    const home = scratch();
    await night(home);
    const latest = await night(home);
    expect(await json(home, 'prune', '--history', '0', '--dry-run')).toMatchObject({ logFolders: 1, runs: 1 });
    expect(readdirSync(join(home, 'logs/p'))).toHaveLength(2);
    await crawlctl(home, ['prune', '--history', '0']);
    expect(readdirSync(join(home, 'logs/p'))).toEqual([latest.run]);
  });
});

test('doctor passes a sound workspace, and names each fault of a broken one', async () => {
  const home = scratch({ 'projects/p/spiders/a.json': { command: 'true' } });
  writeFiles(home, { 'projects/p/spiders/c.json': { command: 'scrappy crawl {}' } });
  expect(await crawlctl(home, ['doctor'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/commands of p +warning +scrappy, which runs c, is not found/),
  });
  writeFiles(home, {
    'projects/p/spiders/b.json': '{',
    'projects/q/project.json': { run: { timeout: 'soon' } },
    logs: '',
  });
  const problems = async () => (await json(home, 'doctor')).findings.filter(({ status }) => status === 'problem');
  expect((await problems()).map(({ check }) => check)).toEqual(['log folder', 'project p', 'project q']);
  writeFiles(home, { 'data/.keep': '' });
  writeFileSync(join(home, 'data/parallel-crawl.db'), 'not a database, whatever its name says');
  expect(await problems()).toContainEqual(expect.objectContaining({ check: 'database' }));
  expect((await crawlctl(home, ['doctor'])).exitCode).toBe(1);
});
