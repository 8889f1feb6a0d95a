// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a variable is written
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawlctl } from '../../support/commands.js';
import { fleet, project, verdicts } from '../../support/fleet.js';
import { writeScrapaiDatabase } from '../../support/scrapai-database.js';
import { serve } from '../../support/server.js';

const SECRET = 'open/sesame 0451';
/** Writes as many items as its last word says. */
const ITEMS = `#!/bin/sh
out=$1; for last; do :; done
seq "\${last#n=}" | sed 's/.*/{"n":&}/' > "$out"
`;

test('a secret reaches its spider alone and is stored nowhere, and a missing one stops only its spider', async () => {
  const command = 'printf "%s\\n" {args} "$KEY" | tee {}.seen';
  const f = fleet({
    ...project({
      a: { command, args: { query: 'a b; `id` {}', login: 'me:${ACME}' }, env: { KEY: '${ACME}' } },
      b: { command },
      c: { command, env: { KEY: '${NOT_THERE}' }, schedule: 'every 1 day' },
    }),
  });
  const { stdout, stderr } = await f.run(['p', '--json', '--retries', '3'], { env: { ACME: SECRET } });
  const report = JSON.parse(stdout);
  expect(verdicts(report)).toEqual({ a: 'ok', b: 'ok', c: 'invalid' });
  expect(report.jobs[2].detail).toMatch(/^env\.KEY needs the variable NOT_THERE, which is not set; put it in \.env/);
  expect(f.lines('a.seen')).toEqual(['-a', 'query=a b; `id` {}', '-a', `login=me:${SECRET}`, SECRET]);
  expect(f.read('b.seen')).toBe('\n');
  const stored = ['data', 'logs']
    .flatMap((folder) => readdirSync(join(f.home, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  expect([stdout, stderr, ...stored].filter((text) => text.includes('sesame'))).toEqual([]);
  expect(f.jobLogs()[0]).toContain("-a 'login=me:${ACME}'");
  // Otherwise a scheduler would start it again at every tick.
  expect((await f.plan(undefined, { due: true })).fleet.settled).toEqual([]);
});

test("a spider's own limits beat the project's, and give way to a flag", async () => {
  const spiders = { bad1: { retries: 3 }, bad2: {}, slow: { maxMemory: '0.01M' } };
  const f = fleet(project(spiders, { run: { retries: 2, retryDelay: 0, halt: 'never' } }));
  const { jobs } = await f.finish(undefined);
  expect(jobs.map(({ attempts, reason }) => [attempts, reason])).toEqual([
    [3, 'exit'],
    [2, 'exit'],
    [1, 'memory'],
  ]);
  expect((await f.finish(['bad1'], { retries: 1 })).jobs[0].attempts).toBe(1);
  const command = "echo 'Crawled 1 pages (at 1 pages/min), scraped 0 items'; ./job {}";
  f.write(project({ slow: { command, stallTimeout: 0.1 } }));
  expect(verdicts(await f.finish(['slow']))).toEqual({ slow: 'stalled' });
});

test('a run with other arguments keeps its items apart, and replaces nothing', async () => {
  const f = fleet({ ...project({ s: { command: './items {output} {args}', args: { n: 50 } }, t: {} }), items: ITEMS });
  await f.finish(undefined);
  f.write({ 'projects/p/project.json': { hooks: { beforeRun: 'touch hooked', afterSpider: 'touch hooked' } } });
  expect([(await f.run(['p', 's', '--arg', 'n=1'])).exitCode, f.has('hooked')]).toEqual([0, false]);
  const health = f.sql('SELECT * FROM standings');
  const tries = [await f.finish(['s'], { arg: ['n=2'] }), await f.finish(['s', 't'], { arg: ['n=3'] })];
  expect(tries.map(({ jobs }) => f.lines(jobs[0].output).length)).toEqual([2, 3]);
  expect(tries[1].jobs[1]).toMatchObject({ reason: 'invalid', detail: expect.stringContaining('takes no arguments') });
  expect([f.items('s').length, f.sql('SELECT * FROM standings')]).toEqual([50, health]);
  expect((await f.plan(['s'], { arg: ['n=50'] })).options.variant).toBeUndefined();

  const failed = await f.finish(['s'], { arg: ['n=0'] });
  const resumed = await f.plan(undefined, {}, { resume: { failed: true } });
  expect([resumed.resumed.id, resumed.options]).toEqual([failed.run, { arg: ['n=0'], variant: 'arguments' }]);
});

test('a queued spider that is tried by hand with another command is still crawled by the night', async () => {
  const f = fleet({ items: ITEMS });
  const exec = './job {}; ./items {output} 50';
  const night = await f.start(['slow', 'a', 'b'], { exec, jobs: 1 });
  await f.untilStarted('slow');
  expect(verdicts(await f.finish(['a'], { exec: ': {}; ./items {output} 2', jobs: 9 }))).toEqual({ a: 'ok' });
  expect(f.has('data/p/a/latest.jsonl')).toBe(false);
  const busy = await f.start(['b'], { exec: './job slow{}', jobs: 9 });
  await f.untilStarted('slowb');
  f.release('slow');
  await expect.poll(() => f.has('data/p/a/latest.jsonl')).toBe(true);
  f.release('all');
  await busy.finished;
  expect(verdicts(await night.finished)).toEqual({ slow: 'ok', a: 'ok', b: 'ok' });

  const { stderr } = await f.run(['p', 'a', '-q', '--exec', ': {}; ./items {output} 2']);
  expect([stderr, f.items('a').length]).toEqual([expect.stringContaining('publishes nothing'), 50]);
  expect((await crawlctl(f.home, ['report', 'p'])).stdout).toContain('3 healthy');
  await f.finish(['slow', 'a', 'b'], { exec: ': {}; ./items {output} 51' });
  expect(f.items('a')).toHaveLength(51);
});

test("a crontab line whose --exec overrides the file's command is a trial for one night at most", async () => {
  const f = fleet({ ...project(['a']), items: ITEMS });
  const night = () => f.finish(undefined, { exec: ': {}; ./items {output} 5' });
  await night();
  await night();
  expect(f.items('a')).toEqual([]);
  f.sql('UPDATE runs SET startedAt = startedAt - 86400000 RETURNING id');
  await night();
  expect(f.items('a')).toHaveLength(5);
});

test('spiders that ran with --exec are listed, and the server says why it cannot start them', async () => {
  const f = fleet();
  await f.finish(['a', 'b'], { exec: './job' });
  for (const args of [['list', 'p'], ['list']])
    expect((await crawlctl(f.home, args)).stdout).toMatch(/\ba +active +regular, --exec .* ok$/m);
  const server = await serve(f.home);
  for (const body of [{ spiders: ['a'] }, {}]) {
    const reply = await server.post('/api/v1/projects/p/runs', body);
    expect([reply.status, reply.body.error.message]).toEqual([
      409,
      expect.stringContaining('only a command that is in a file'),
    ]);
  }
  expect(f.sql('SELECT id FROM runs')).toHaveLength(1);
});

test('in a ScrapAI checkout, a file is an override for as long as it is there', async () => {
  const f = fleet({ scrapai: '#!/bin/sh\n' });
  writeScrapaiDatabase(
    join(f.home, 'scrapai.db'),
    ['a', 'b'].map((name) => ({ name, project: 'p' })),
  );
  const timeouts = async () => {
    const { jobs, settled } = (await f.plan(undefined)).fleet;
    return [
      ...jobs.map((job) => `${job.spider} ${job.timeoutSeconds}`),
      ...settled.map(({ job }) => `${job.spider} invalid`),
    ];
  };
  const file = 'projects/p/spiders/a.json';
  f.write({ [file]: { timeout: '1h' } });
  expect(await timeouts()).toEqual(['a 3600', 'b 28800']);
  expect((await crawlctl(f.home, ['list', 'p'])).stdout).not.toContain('invalid');
  f.write({ [file]: '{ "timeout": ' });
  expect(await timeouts()).toEqual(['b 28800', 'a invalid']);
  rmSync(join(f.home, file));
  expect(await timeouts()).toEqual(['a 28800', 'b 28800']);
});

test('setting what a command never sees gives a warning', async () => {
  const f = fleet(project(['a']));
  const set = async (...words) => (await crawlctl(f.home, ['set', 'p', 'a', ...words])).stderr;
  expect(await set('DOWNLOAD_DELAY=2', 'args.n=1')).toMatch(/DOWNLOAD_DELAY has no effect.*\n.*args\.n has no effect/);
  expect(await set('DELTAFETCH_ENABLED=true', 'retries=2')).toBe('');
});
