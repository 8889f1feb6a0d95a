import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { LinuxProcessTable } from '../../src/machine/processes/linux-process-table.js';
import { MARK_VARIABLE } from '../../src/machine/processes/process-table.js';
import { ProcessTree } from '../../src/machine/processes/process-tree.js';
import { PsProcessTable } from '../../src/machine/processes/ps-process-table.js';
import { isAlive, testOnLinux } from '../support/processes.js';
import { has, testWith } from '../support/programs.js';

const entry = (pid, more = {}) => ({ pid, parent: 1, group: pid, session: pid, birth: 'then', marks: [], ...more });
const membersIn = (snapshot) => {
  const options = { mark: 'run.1', root: { pid: 10, birth: 'then' }, keepDescendants: false, rootIsRecent: false };
  return new ProcessTree({ snapshot: () => snapshot }, options).members().map(({ pid }) => pid);
};

test("a stranger with a dead job's pid is no member, nor are its children", () => {
  expect(membersIn([entry(10, { birth: 'now' }), entry(11, { parent: 10, group: 10, session: 10 })])).toEqual([]);
});

test('members are known by birth, parent, session or mark, and a like mark is not enough', () => {
  const ours = [entry(10), entry(11, { parent: 10 }), entry(12, { session: 11 }), entry(13, { marks: ['run.1'] })];
  const snapshot = [...ours, entry(14, { marks: ['run.10'] }), entry(15)].reverse();
  expect(membersIn(snapshot).sort()).toEqual([10, 11, 12, 13]);
});

async function endsTreeWithDaemon(openTable) {
  const start = (line, env) => spawn('sh', ['-c', line], { detached: true, env: { PATH: process.env.PATH, ...env } });
  const mark = `test${process.pid}.1`;
  const bystander = start('exec sleep 60', { [MARK_VARIABLE]: `${mark}0` });
  onTestFinished(() => void bystander.kill());
  const job = start(`(setsid sh -c 'echo $$; exec sleep 60' &); exec sleep 60`, { [MARK_VARIABLE]: mark });
  const daemon = Number(await once(job.stdout, 'data'));

  const table = openTable();
  const root = { pid: job.pid, birth: table.birthOf(job.pid) };
  const tree = new ProcessTree(table, { mark, root, keepDescendants: false, rootIsRecent: true });
  const members = tree.members();
  expect(members).toContainEqual(expect.objectContaining(root));
  expect(members.reduce((sum, member) => sum + table.memoryMbOf(member), 0)).toBeGreaterThan(0);
  await tree.end([{ signal: 'SIGTERM', waitMs: 5000 }]);
  expect([job.pid, daemon, bystander.pid].map(isAlive)).toEqual([false, false, true]);
}

testOnLinux('through /proc, a tree with a daemon is measured and ended, and a bystander is not', () =>
  endsTreeWithDaemon(() => new LinuxProcessTable('younger')),
);

testWith('ps on Linux', process.platform === 'linux' && has('ps'))('the same holds through ps', () =>
  endsTreeWithDaemon(() => new PsProcessTable()),
);

test('trees that end together share their looks at the process table', async () => {
  let snapshots = 0;
  const table = {
    snapshot() {
      snapshots += 1;
      return [];
    },
  };
  const trees = Array.from({ length: 300 }, (_, index) => new ProcessTree(table, { mark: `m.${index}`, root: null }));
  await Promise.all(trees.map((tree) => tree.end([{ signal: 'SIGTERM', waitMs: 1000 }])));
  expect(snapshots).toBe(1);
});
