import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixtures } from '../../support/commands.js';
import { fleet, project, verdicts } from '../../support/fleet.js';

const CASES = JSON.parse(readFileSync(join(fixtures, 'gnu-parallel/halt-cases.json'), 'utf8'));
const EXIT_AS_NAMED = 'job={}; IFS=_; set -- $job; echo $1 >> started; exit $2';
const namesOf = (exits) => exits.map((code, index) => `${index + 1}_${code}`);

test.each(CASES)('halts as GNU parallel does with $args over exits $exits', async ({ args, exits, ran, status }) => {
  const f = fleet();
  const given = args.flatMap((flag, index) => (index % 2 === 0 ? [[flag.slice(2), args[index + 1]]] : []));
  const options = { exec: EXIT_AS_NAMED, jobs: 1, retryDelay: 0, halt: 'never', ...Object.fromEntries(given) };
  const { exitStatus } = await f.finish(namesOf(exits), options);
  expect({ ran: f.started().map(Number), status: exitStatus }).toEqual({ ran, status });
});

test.each(CASES.filter((_, index) => index % 16 === 4))('the command exits $status with $args', async (recorded) => {
  const { args, exits, status } = recorded;
  const flags = ['-j1', '--retry-delay', '0', '--halt', 'never', ...args, '--exec', EXIT_AS_NAMED];
  expect((await fleet().run(['p', ...namesOf(exits), ...flags])).exitCode).toBe(status);
});

test('by default a run halts once half of its jobs have failed', async () => {
  const report = await fleet(project(['bad1', 'bad2', 'c', 'd'])).finish(undefined, { jobs: 1 });
  expect(report).toMatchObject({ status: 'halted', exitStatus: 50 });
  expect(report.jobs.slice(2)).toMatchObject(Array(2).fill({ outcome: 'not-started', reason: 'halted' }));
});

test('soon lets a running job finish', async () => {
  const f = fleet();
  const run = await f.start(['slow', 'bad', 'c'], { exec: './job', jobs: 2, halt: 'soon,fail=1' });
  await expect.poll(run.notices).toContain('Halting');
  f.release('slow');
  expect(verdicts(await run.finished)).toEqual({ slow: 'ok', bad: 'exit', c: 'halted' });
});

test('now stops a running job, which gets no row in the job log', async () => {
  const f = fleet();
  const report = await f.finish(['slow', 'bad'], { exec: './job', jobs: 2, halt: 'now,fail=1' });
  expect(report).toMatchObject({ exitStatus: 3, jobs: [{ outcome: 'interrupted', reason: 'halted' }, {}] });
  expect(f.jobLogs()[0]).not.toContain('slow');
});

test.each([
  ['a timeout', './gate {}', 255],
  ['SIGKILL', 'kill -9 $$ # {}', 137],
])('fail=1 passes on the status of %s', async (cause, exec, status) => {
  const timeout = cause === 'a timeout' ? 0.05 : 0;
  expect((await fleet().finish(['a'], { exec, timeout, halt: 'now,fail=1' })).exitStatus).toBe(status);
});

test('done=2 without a failure exits 0', async () => {
  expect((await fleet().finish(['a', 'b', 'c'], { exec: 'true', jobs: 1, halt: 'soon,done=2' })).exitStatus).toBe(0);
});

test('invalid spiders count in the exit status, and never halt the rest', async () => {
  const f = fleet({
    ...project(['good']),
    'projects/p/spiders/json.json': '{"start_urls": [',
    'projects/p/spiders/regex.json': { start_urls: ['http://127.0.0.1/'], rules: [{ allow: ['('] }] },
    'projects/p/spiders/css.json': { start_urls: ['http://127.0.0.1/'], rules: [{ restrict_css: ['a[['] }] },
  });
  const report = await f.finish(['json', 'regex', 'css', '../up', 'good'], { halt: 'now,fail=1' });
  expect(report).toMatchObject({ status: 'finished', exitStatus: 4 });
  expect(report.jobs).toMatchObject([
    { reason: 'invalid', detail: expect.stringContaining('json.json') },
    { reason: 'invalid', detail: expect.stringMatching(/regex\.json.*allow/) },
    { reason: 'invalid', detail: expect.stringMatching(/css\.json.*restrict_css/) },
    { reason: 'invalid', detail: expect.stringContaining('not a spider name') },
    { outcome: 'ok' },
  ]);
});

test('an unknown name fails alone, with the nearest name', async () => {
  const { jobs } = await fleet(project(['guardian'])).finish(['gaurdian', 'guardian']);
  expect(jobs).toMatchObject([{ reason: 'invalid', detail: expect.stringContaining('guardian?') }, { outcome: 'ok' }]);
});
