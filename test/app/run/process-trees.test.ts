import { expect, test } from 'vitest';
import { fleet, project, reportOf, rowsOf, verdicts } from '../../support/fleet.js';
import { isAlive, killIfAlive, processesOf, testOnLinux } from '../../support/processes.js';

const FILES = {
  helper: '#!/bin/sh\necho $$ > "$1.pid"\nexec ./gate never\n',
  // Starts a helper in each way that a process can slip away, and goes on once they have all announced themselves.
  family: `#!/bin/sh
./helper plain &
setsid ./helper session &
env -i PATH="$PATH" ./helper bare &
(setsid ./helper daemon &)
for name in plain session bare daemon; do until [ -s $name.pid ]; do sleep 0.02; done; done
exec ./job "$1"
`,
  saver: `#!/bin/sh
trap 'echo TERM >> signals' TERM
echo "$1" >> started
until [ -e signals ] || [ ! -e gate ]; do sleep 0.05; done
sleep "$2"
echo saved > saved
`,
  stubborn: `#!/bin/sh\ntrap '' TERM\nexec ./job "$1"\n`,
};
const survivors = (f) => ['plain', 'session', 'bare', 'daemon'].filter((name) => isAlive(f.lines(`${name}.pid`)[0]));

function killWithWatchdog(f, run) {
  for (const { pid, watchdog } of processesOf(f.home)) if (watchdog) killIfAlive(pid);
  run.kill('SIGKILL');
  return run;
}

testOnLinux('descendants that hold its output end when a job exits, and its slot frees', async () => {
  const f = fleet(FILES);
  expect(verdicts(await f.finish(['a'], { exec: './family' }))).toEqual({ a: 'ok' });
  expect(survivors(f)).toEqual([]);
});

testOnLinux('the whole tree ends with an interrupted run', async () => {
  const f = fleet(FILES);
  const run = await f.start(['slow'], { exec: './family' });
  await f.untilStarted('slow');
  expect(survivors(f)).toHaveLength(4);
  run.interrupt('SIGTERM');
  expect([(await run.finished).exitStatus, survivors(f)]).toEqual([143, []]);
});

testOnLinux('setsid with a cleared environment does not escape a timeout', async () => {
  const f = fleet(FILES);
  const exec = 'env -i PATH="$PATH" setsid ./helper {} & wait';
  expect(verdicts(await f.finish(['hidden'], { exec, timeout: 1 }))).toEqual({ hidden: 'timeout' });
  expect(isAlive(await f.announced('hidden.pid'))).toBe(false);
});

testOnLinux('--keep-descendants spares those that left the group, and ends the group', async () => {
  const f = fleet(FILES);
  const { exitCode } = await f.run(['p', 'a', '--exec', './family', '--keep-descendants']);
  expect([exitCode, survivors(f)]).toEqual([0, ['session', 'daemon']]);
});

test('a job that needs time to save gets one SIGTERM and its grace, and is recorded as a timeout', async () => {
  const f = fleet(FILES);
  const report = await f.finish(['a'], { exec: './saver {} 1; :', timeout: 1 });
  expect([verdicts(report), f.lines('signals'), f.has('saved')]).toEqual([{ a: 'timeout' }, ['TERM'], true]);
  expect(rowsOf(f.jobLogs()[0])[0][6]).toBe('-1');
});

test('a job that ignores SIGTERM is killed after its grace', async () => {
  const f = fleet(FILES);
  const run = await f.start(['slow'], { exec: 'exec ./stubborn', grace: 0.2 });
  await f.untilStarted('slow');
  run.interrupt('SIGTERM');
  expect((await run.finished).jobs).toMatchObject([{ outcome: 'interrupted', signal: 'SIGKILL' }]);
});

test('--termseq sends its signals in turn', async () => {
  const f = fleet();
  const exec = `for s in USR1 HUP; do trap "echo $s >> signals" $s; done; echo {} >> started; while [ -e gate ]; do sleep 0.05; done`;
  const run = await f.start(['a'], { exec, termseq: 'USR1,400,HUP,400,KILL,25' });
  await f.untilStarted('a');
  run.interrupt('SIGTERM');
  await run.finished;
  expect(f.lines('signals')).toEqual(['USR1', 'HUP']);
});

testOnLinux('SIGKILL of the supervisor ends every tree', async () => {
  const f = fleet(FILES);
  const run = f.run(['p', 'slow', '--exec', './family']);
  await f.untilStarted('slow');
  run.kill('SIGKILL');
  await expect.poll(() => processesOf(f.home)).toEqual([]);
});

testOnLinux.each([
  ['alone', (_f, run) => run.kill('SIGKILL')],
  ['with its watchdog', killWithWatchdog],
])('after the supervisor is killed %s, a resume runs what is left, never beside a survivor', async (_, kill) => {
  const exclusive = { command: 'flock -n {}.lock ./stubborn {}' };
  const f = fleet({ ...FILES, ...project({ b: {}, slow: exclusive, z: {} }) });
  const run = f.run(['p', '-j1', '--grace', '1']);
  await f.untilStarted('slow');
  const [survivor] = f.lines('slow.pid');
  kill(f, run);
  await run;
  f.write({ ...project(['a']), started: '' });
  const resumed = f.run(['p', '--resume', '--json']);
  await f.untilStarted('slow');
  expect(isAlive(survivor)).toBe(false);
  f.release('slow');
  expect(verdicts(reportOf(await resumed))).toEqual({ a: 'ok', b: 'already-done', slow: 'ok', z: 'ok' });
  expect(f.started().sort()).toEqual(['a', 'slow', 'z']);
});

testOnLinux('the next command records a dead run as crashed, and any run ends its survivors', async () => {
  const f = fleet(FILES);
  const run = f.run(['p', 'slow', 'z', '-j1', '--exec', './family']);

  await f.untilStarted('slow');
  await killWithWatchdog(f, run);
  expect(survivors(f)).toHaveLength(4);
  await f.finish(['other'], { exec: 'true' });
  expect(survivors(f)).toEqual([]);
  expect(f.sql("SELECT outcome, reason FROM jobs WHERE spider != 'other' ORDER BY seq")).toEqual([
    { outcome: 'interrupted', reason: 'crashed' },
    { outcome: 'not-started', reason: 'crashed' },
  ]);
});

test('a second SIGINT kills what the first could not stop', async () => {
  const f = fleet(FILES);
  const run = f.run(['p', 'a', 'b', '-j1', '--exec', 'exec ./saver {} 60', '--grace', '1h', '--json']);
  let said = '';
  run.stderr.on('data', (chunk) => {
    said += chunk;
  });
  await f.untilStarted('a');
  run.kill('SIGINT');
  await f.announced('signals');
  // One that follows too closely is taken for an echo of the first.
  await expect.poll(() => said.includes('Killing') || !run.kill('SIGINT'), { interval: 250 }).toBe(true);
  const result = await run;
  expect([result.exitCode, f.has('saved')]).toEqual([130, false]);
  expect(reportOf(result).jobs).toMatchObject([
    { outcome: 'interrupted', reason: 'signal', signal: 'SIGKILL' },
    { outcome: 'not-started', reason: 'signal' },
  ]);
});
