import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixtures } from '../../support/commands.js';
import { fleet, project } from '../../support/fleet.js';

const CASES = JSON.parse(readFileSync(join(fixtures, 'gnu-parallel/halt-cases.json'), 'utf8'));
const EXIT_AS_NAMED = 'job={}; IFS=_; set -- $job; echo $1 >> started; exit $2';
const namesOf = (exits) => exits.map((code, index) => `${index + 1}_${code}`);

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

test('now stops a running job, which gets no row in the job log', async () => {
  const f = fleet();
  const report = await f.finish(['slow', 'bad'], { exec: './job', jobs: 2, halt: 'now,fail=1' });
  expect(report).toMatchObject({ exitStatus: 3, jobs: [{ outcome: 'interrupted', reason: 'halted' }, {}] });
  expect(f.jobLogs()[0]).not.toContain('slow');
});

test('fail=1 passes on the status of a job that was killed', async () => {
  expect((await fleet().finish(['a'], { exec: 'kill -9 $$ # {}', halt: 'now,fail=1' })).exitStatus).toBe(137);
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
