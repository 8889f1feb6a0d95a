import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../support/commands.js';
import { fleet, project, reportOf, verdicts } from '../../support/fleet.js';

const namesOf = (count) => Array.from({ length: count }, (_, index) => `s${index}`);

const COUNTING = `for n in $(seq 36); do echo "Crawled $n pages (at 1 pages/min), scraped $n items"; sleep 0.1; done`;

test('a supervisor that was suspended past the limits of its jobs judges them as usual', async () => {
  const does = (command, timeout) => ({ command: `echo {} >> started; ${command}`, timeout });
  const spiders = {
    inTime: does('./gate a', 3),
    unread: does('./gate a; seq 100000; sleep 0.1', 3),
    busy: does(COUNTING, 0),
    hanging: does('./gate never', 1),
  };
  const f = fleet(project(spiders));
  const run = f.run(['p', '-j0', '--stall-timeout', '1', '--halt', 'never', '-q', '--json']);
  await f.untilStarted(...Object.keys(spiders));
  await sleep(100);
  run.kill('SIGSTOP');
  f.release('a');
  await sleep(3000);
  run.kill('SIGCONT');
  expect(verdicts(reportOf(await run))).toEqual({ inTime: 'ok', unread: 'ok', busy: 'ok', hanging: 'timeout' });
});

async function runUnder(limit, count, user = []) {
  const { home, release } = fleet();
  chmodSync(home, 0o777);
  const run = [process.execPath, join(root, 'bin/parallel-crawl'), 'p', ...namesOf(count), '-j0', '--yes', '--json'];
  const [file, ...args] = [...user, 'bash', '-c', `ulimit ${limit}; exec "$@"`, '-', ...run];
  const options = { cwd: home, reject: false, stdin: 'ignore', extendEnv: false, env: { PATH: process.env.PATH } };
  const child = execa(file, [...args, '--exec', './gate {} | cat'], options);
  onTestFinished(() => void child.kill('SIGKILL'));
  // The jobs pile up until the limit has been named.
  child.stderr.on('data', (text) => text.includes('ulimit') && release('all'));
  const { stdout, stderr, exitCode } = await child;
  expect(exitCode, stderr).toBe(0);
  expect(JSON.parse(stdout).jobs).toMatchObject(Array(count).fill({ outcome: 'ok', attempts: 1 }));
  return stderr;
}

test('120 jobs wait their turn under ulimit -n 256, and one message names it', async () => {
  expect((await runUnder('-n 256', 120)).match(/ulimit -n/g)).toHaveLength(1);
});

function threadsOf(uid) {
  const statusOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/status`, 'utf8');
    } catch {
      return '';
    }
  };
  const own = readdirSync('/proc')
    .filter(Number)
    .map(statusOf)
    .filter((status) => status.includes(`Uid:\t${uid}\t`));
  return own.reduce((sum, status) => sum + Number(/Threads:\s+(\d+)/.exec(status)[1]), 0);
}

// The limit counts all of a user's threads, and root ignores it. So root runs this as a user who has none.
test.runIf(process.platform === 'linux')('jobs wait their turn under ulimit -u, and one message names it', async () => {
  const uid = process.getuid() || 54321;
  const user = process.getuid() === 0 ? ['setpriv', `--reuid=${uid}`, `--regid=${uid}`, '--clear-groups'] : [];
  expect((await runUnder(`-u ${threadsOf(uid) + 120}`, 60, user)).match(/ulimit -u/g)).toHaveLength(1);
});
