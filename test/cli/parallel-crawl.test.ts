import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { root } from '../support/commands.js';
import { fleet, project, reportOf } from '../support/fleet.js';
import { writeScrapaiDatabase } from '../support/scrapai-database.js';

test("ScrapAI's sample fleet plans 47 spiders in 8 jobs", async () => {
  const f = fleet();
  writeScrapaiDatabase(join(f.home, 'scrapai.db'));
  const args = ['news', '--from', 'scrapai.db', '--cores', '10', '--memory', '16G', '--dry-run'];
  expect((await f.run(args)).stdout).toMatch(/news.*47 \(12 CF \+ 35 regular\).*8 jobs, limited by CPU.*8h.*-j auto/s);
  const plan = await f.json(args);
  expect(plan).toMatchObject({ project: 'news', spiders: { total: 47, cloudflare: 12, regular: 35 }, cores: 10 });
  expect(plan).toMatchObject({ availableMb: 16384, memoryPerSpiderMb: 276, jobs: 8, limitedBy: 'cpu' });
  expect([plan.timeoutSeconds, plan.order.length, f.has('logs'), f.has('data')]).toEqual([28800, 47, false, false]);
});

test('a container of 1 GB is sized from 1 GB', async () => {
  const f = fleet({ ...project(['a']), 'cg/memory.max': `${2 ** 30}\n`, 'cg/cpu.max': '100000 100000\n' });
  const plan = await f.json(['p', '--dry-run'], { env: { PARALLEL_CRAWL_CGROUP_DIR: `${f.home}/cg` } });
  expect(plan).toMatchObject({ availableMb: 1024, cores: 1, jobs: 2, limitedBy: 'minimum' });
});

test('under cron there is no prompt and no escape code, and lines are whole, tagged and on their own stream', async () => {
  const f = fleet();
  const exec = `printf 'half '; printf 'oops\\n' > /dev/stderr; printf '\\033[31mred\\033[0m\\nunended' # {}`;
  const { stdout, stderr, exitCode } = await f.run(['p', 'bbc.co.uk', 'b', '--exec', exec]);
  expect(exitCode).toBe(0);
  expect(stdout.match(/^\[bbc.*/gm)).toEqual(['[bbc.co.uk]\thalf red', '[bbc.co.uk]\tunended']);
  expect(stderr.split('\n').sort()).toEqual(['[b]\toops', '[bbc.co.uk]\toops']);
  expect(stdout).not.toContain('Continue?');
  expect(stdout).not.toContain('\x1b');
});

test('--json prints one document, and the logs hold the rest', async () => {
  const f = fleet();
  const report = await f.json(['p', 'a', '--exec', 'echo {project} {.}', '--line-buffer', '--eta']);
  expect(report).toMatchObject({ project: 'p', status: 'finished' });
  const [job] = report.jobs;
  expect(job).toMatchObject({ spider: 'a', outcome: 'ok', reason: null, exitCode: 0, signal: null, attempts: 1 });
  expect(job).toMatchObject({ pages: null, items: null, output: null, log: `logs/p/${report.run}/a.log` });
  expect(f.read(job.log)).toBe('p a\n');
  expect(f.lines(`logs/p/${report.run}/run.log`).map((line) => JSON.parse(line).msg)).toContain('job-ended');
});

test('--quiet speaks only of failure', async () => {
  const f = fleet();
  expect((await f.run(['p', 'a', '-q', '--exec', 'echo'], { all: true })).all).toBe('');
  expect((await f.run(['p', 'bad', '-q', '--exec', './job'])).stdout).toContain('bad broke');
});

test('--home, .env and --tagstring are honoured, and the real environment wins', async () => {
  const f = fleet({ 'w/.env': 'LOG_DIR=diary\nA=file\nB=file\n' });
  const args = ['p', 'x.y', '--home', 'w', '--tagstring', '{.}:', '--exec', 'echo $A $B'];
  expect((await f.run(args, { env: { B: 'real' } })).stdout).toContain('x.y:\tfile real x.y');
  expect(readdirSync(`${f.home}/w`).sort()).toEqual(['.env', 'data', 'diary']);
});

test('a name list may have comments, a BOM, CRLF, blank lines and repeats', async () => {
  const f = fleet({ list: '\ufeff# tonight\r\nb # first\r\n\r\n  a \r\nb\r\nc' });
  expect((await f.json(['p', '-a', 'list', '--exec', 'true', '--dry-run'])).order).toEqual(['b', 'a', 'c']);
});

function expectRefusal({ exitCode, stdout, stderr }, cause) {
  expect({ exitCode, stdout, lines: stderr.split('\n') }).toEqual({
    exitCode: 255,
    stdout: '',
    lines: [expect.stringMatching(cause)],
  });
}

test.each([
  ['q', {}, /no project q; did you mean p/],
  ['p --timout 1h', {}, /--timout.*--timeout/],
  ['p --timeout 8hh', {}, /--timeout: "8hh".*1h30m/],
  ['p -a missing', {}, /missing does not exist/],
  ['p -a list', { list: '# nothing\n' }, /list names no spider/],
  ['p', { 'projects/p/project.json': '{"run": ' }, /project\.json/],
  ['p', { 'data/parallel-crawl.db': 'plain text '.repeat(50) }, /parallel-crawl\.db is not a SQLite database/],
  ['p -q', { logs: 'a file' }, /logs.*needs a folder/],
])('"%s" with %j is refused in one line', async (args, files, cause) => {
  const f = fleet({ ...project(['a']), ...files });
  expectRefusal(await f.run(args.split(' ')), cause);
  expect(f.started()).toEqual([]);
});

test('an unknown project leaves nothing in the folder', async () => {
  const f = fleet();
  expectRefusal(await f.run(['news']), /no project news/);
  expect(f.has('data')).toBe(false);
});

test("another program's database is refused", async () => {
  const f = fleet({ ...project(['a']), 'data/keep': '' });
  openSqlite(`${f.home}/data/parallel-crawl.db`).exec('CREATE TABLE theirs (x)').close();
  expectRefusal(await f.run(['p']), /another program's database/);
});

test('a database that stays locked is refused', async () => {
  const f = fleet();
  await f.finish(['a'], { exec: 'true' });
  const holder = openSqlite(`${f.home}/data/parallel-crawl.db`).exec('BEGIN IMMEDIATE');
  expectRefusal(await f.run(['p', 'a', '-q', '--exec', './job']).finally(() => holder.close()), /locked/);
});

test('an unwritable folder is refused', async () => {
  const f = fleet(project(['a']));
  mkdirSync(`${f.home}/data`, { mode: 0o555 });
  // Root may write anywhere, unless it gives up that capability.
  const limited = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override'] : [];
  const [program, ...args] = [...limited, join(root, 'bin/parallel-crawl'), 'p'];
  expectRefusal(await execa(program, args, { cwd: f.home, reject: false }), /no permission.*data/);
});

test.each([
  ['current', 0, ' --detached'],
  ['older', 2, ''],
])('a crontab line for a %s ScrapAI checkout works through one symlink', async (_, helpStatus, flag) => {
  const f = fleet({
    scrapai: `#!/bin/sh\ncase "$*" in *--help) exit ${helpStatus};; esac\necho "$*" >> started\n`,
    '.env': 'DATABASE_URL=sqlite:///theirs.db\n',
  });
  writeScrapaiDatabase(join(f.home, 'theirs.db'));
  mkdirSync(`${f.home}/bin`);
  symlinkSync(join(root, 'bin/parallel-crawl'), `${f.home}/bin/parallel-crawl`);
  const cron = { cwd: `${f.home}/bin`, extendEnv: false, env: { PATH: process.env.PATH }, reject: false };
  const result = await execa(`${f.home}/bin/parallel-crawl`, ['shop', 'store_a', 'store_z', '--json'], cron);
  expect(f.started()).toEqual([`crawl store_a --project shop${flag}`]);
  expect(reportOf(result).jobs).toMatchObject([{ outcome: 'ok' }, { reason: 'invalid' }]);
  expect(result.stderr).toContain('ScrapAI checkout');
});

test('a ScrapAI checkout keeps descendants by default, and --builtin takes our crawler', async () => {
  const f = fleet({ scrapai: '#!/bin/sh\n' });
  writeScrapaiDatabase(join(f.home, 'scrapai.db'), [{ name: 'a', project: 'p' }]);
  expect((await f.plan(undefined)).fleet.settings.keepDescendants).toBe(true);
  expect((await f.plan(undefined, { builtin: true })).fleet).toMatchObject({
    jobs: [{ command: null }],
    settings: { keepDescendants: false },
  });
});
