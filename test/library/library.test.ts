import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { planFleet, runFleet } from '../../dist/library/main.js';
import { readOptions } from '../../src/library/read-options.js';
import { root } from '../support/commands.js';
import { fleet, project, verdicts } from '../support/fleet.js';
import { isAlive } from '../support/processes.js';

test("tells each event in order, and keeps the workspace's .env to the run", async () => {
  const { home, has } = fleet({ ...project(['a', 'bad']), '.env': 'LOG_DIR=elsewhere' });
  const events = [];
  const options = { home, project: 'p', jobs: 1, retries: 2, retryDelay: 0, halt: 'never' };
  const report = await runFleet(options, { onEvent: (event) => events.push(event) });

  expect(events.map(({ type, spider, result }) => `${type} ${spider ?? result?.spider ?? ''}`.trim())).toEqual([
    'run-started',
    ...['job-started a', 'job-ended a'],
    ...['job-started bad', 'job-retrying bad', 'job-started bad', 'job-ended bad'],
  ]);
  expect(events[0]).toMatchObject({ run: report.run, plan: { order: ['a', 'bad'], jobs: 1, warnings: [] } });
  expect(report).toMatchObject({ status: 'finished', exitStatus: 1, jobs: [events[2].result, events[6].result] });
  expect(has(`elsewhere/p/${report.run}/joblog.tsv`)).toBe(true);
  expect(process.env.LOG_DIR).not.toBe('elsewhere');
});

test('an abort interrupts the run, and a resume keeps its options', async () => {
  const { home, untilStarted, release } = fleet();
  const stopping = new AbortController();
  const spiders = ['slow', 'b'];
  const running = runFleet({ home, project: 'p', spiders, exec: './job', jobs: 1 }, { signal: stopping.signal });
  await untilStarted('slow');
  stopping.abort();
  const first = await running;
  expect(first).toMatchObject({
    status: 'interrupted',
    jobs: [{ outcome: 'interrupted' }, { outcome: 'not-started' }],
  });

  release('all');
  const resume = { home, project: 'p', spiders, resume: true, exec: undefined };
  expect(verdicts(await runFleet(resume))).toEqual({ slow: 'ok', b: 'ok' });
  expect(verdicts(await runFleet(resume))).toEqual({ slow: 'already-done', b: 'already-done' });
  await expect(runFleet(resume, { signal: stopping.signal })).rejects.toBe(stopping.signal.reason);
});

test('a listener that throws stops the run, and gets its error back', async () => {
  const { home, sql } = fleet(project(['slow']));
  const error = new Error('a slip');
  const onEvent = () => {
    throw error;
  };
  await expect(runFleet({ home, project: 'p' }, { onEvent })).rejects.toBe(error);
  expect(sql('SELECT status FROM runs')).toEqual([{ status: 'interrupted' }]);
});

test("the caller's death ends the run", async () => {
  const { home, announced, sql } = fleet(project(['slow']));
  const script = `import('${join(root, 'dist/library/main.js')}').then(({ runFleet }) => runFleet({ project: 'p' }))`;
  const caller = execa(process.execPath, ['-e', script], { cwd: home, reject: false });
  const job = await announced('slow.pid');
  caller.kill('SIGKILL');
  await expect.poll(() => sql('SELECT status FROM runs')).toEqual([{ status: 'interrupted' }]);
  expect(isAlive(job)).toBe(false);
});

test("the supervisor's death is an error", async () => {
  const { home, untilStarted, sql } = fleet(project(['slow']));
  const running = runFleet({ home, project: 'p' });
  await untilStarted('slow');
  process.kill(sql('SELECT pid FROM runs')[0].pid, 'SIGKILL');
  await expect(running).rejects.toThrow('supervisor died (SIGKILL)');
});

test('a plan and a refused run leave nothing behind', async () => {
  const { home, has } = fleet(project(['a']));
  expect(await planFleet({ home, project: 'p' })).toMatchObject({ order: ['a'] });
  await expect(runFleet({ home, project: 'q' })).rejects.toThrow(/project.* q/);
  await expect(runFleet({ home, project: 'p', onEvent() {} })).rejects.toThrow('second argument');
  await expect(runFleet({ home, project: 'p' }, () => {})).rejects.toThrow('takes { onEvent, signal }');
  expect(has('data')).toBe(false);
});

test.each([
  [{ project: undefined }, 'project: is missing'],
  [{ timout: 5 }, 'timout: unknown key; did you mean timeout?'],
  [{ spiders: 'bbc' }, 'spiders: is "bbc"; write a list'],
  [{ retries: 0 }, 'retries: "0" is not a count'],
  [{ maxMemory: 512 }, 'maxMemory: "512" is not a size'],
  [{ timeout: Number.NaN }, 'timeout: is NaN'],
  [{ limit: 1.5 }, 'limit: "1.5" is not a count'],
  [{ exec: 'true', builtin: true }, 'exec cannot go with builtin'],
])('refuses %o', (options, message) => {
  expect(() => readOptions({ project: 'p', ...options })).toThrow(`options: ${message}`);
});
