import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { root } from '../support/commands.js';
import { fleet, rowsOf } from '../support/fleet.js';
import { testWith } from '../support/programs.js';

/** Runs the command in a tmux server of the test's own. Its exit status goes to the file `status`. */
function terminal(f, args: string, { columns = 100, rows = 30 } = {}) {
  const tmux = (...words) =>
    execaSync('tmux', ['-u', '-f', '/dev/null', '-S', `${f.home}/tmux`, ...words], { cwd: f.home, reject: false });
  const line = `trap : INT HUP; "${join(root, 'bin/parallel-crawl')}" ${args}; echo $? > status; ./gate never`;
  tmux('new-session', '-d', '-x', String(columns), '-y', String(rows), 'sh', '-c', line);
  onTestFinished(() => void tmux('kill-server'));
  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-500').stdout;
  return {
    screen,
    shows: (text) => expect.poll(screen, { interval: 100 }).toMatch(text),
    type: (...keys) => tmux('send-keys', ...keys),
    close: () => tmux('kill-server'),
  };
}

testWith('tmux').each([
  ['y', ['a']],
  ['', []],
])('the answer %j to the prompt starts %j', async (answer, started) => {
  const f = fleet();
  const { shows, type } = terminal(f, 'p a --exec ./job');
  await shows('Continue? (y/N)');
  type(answer, 'Enter');
  expect([await f.announced('status'), f.started()]).toEqual(['0', started]);
});

testWith('tmux')(
  "another --exec that is typed for a night's only spider is a trial, unlike one from cron",
  async () => {
    const f = fleet();
    await f.finish(['a'], { exec: './job' });
    const { shows, type } = terminal(f, "p a --exec './job bad{}'");
    await shows(/it is a trial and publishes nothing.*Continue/s);
    type('Enter');
    await f.announced('status');
    expect((await f.run(['p', 'a', '--dry-run', '--exec', './job bad{}'])).stderr).toBe('');
  },
);

testWith('tmux')('in a small window the bars stay below whole lines, and leave no trace', async () => {
  const f = fleet();
  const names = Array.from({ length: 9 }, (_, index) => `slow_spider_with_a_long_name_${index}`);
  const long = 'x'.repeat(130);
  const exec = `echo ${long}; ./job {}; echo bye`;
  const { shows, screen } = terminal(f, `p ${names.join(' ')} -y -j0 --exec '${exec}'`, { columns: 44, rows: 12 });
  await shows(/0\/9 done, 9 running.*\n( {2}slow_.*\n)+ {2}and \d more/);
  f.release(...names);
  await f.announced('status');
  const text = screen().replace(/ +$/gm, '');
  expect(text).not.toMatch(/[█░]|^ {2}and \d more/m);
  expect(text.match(new RegExp(`^\\[slow\\w+\\]\\s+(${long}|bye)$`, 'gm'))).toHaveLength(18);
});

testWith('tmux')('Ctrl-C asks the spiders to stop, and a second one kills them', async () => {
  const f = fleet({
    stubborn:
      '#!/bin/sh\ntrap "echo INT >> signals" INT\ntrap "echo TERM >> signals" TERM\necho a >> started\nwhile [ -e gate ]; do sleep 0.05; done\n',
  });
  const { shows, type, screen } = terminal(f, 'p a b -y -j1 --grace 1h --exec ./stubborn');
  await f.untilStarted('a');
  type('C-c');
  await shows(/Ctrl-C again.*stopping/s);
  await f.announced('signals');
  type('C-c');
  expect([await f.announced('status'), f.lines('signals')]).toEqual(['130', ['TERM']]);
  await shows('parallel-crawl p --resume');
  expect(screen()).not.toMatch(/[█░]/);
});

testWith('tmux')('a run outlives its terminal', async () => {
  const f = fleet();
  const { shows, close } = terminal(f, `p slow b -y -j1 --exec './job {}; echo said'`);
  await shows('0/2 done');
  close();
  f.release('slow');
  expect([await f.announced('status'), rowsOf(f.jobLogs()[0]).length]).toEqual(['0', 2]);
});

testWith('tmux')('a terminal that is stopped with Ctrl-S holds up no job', async () => {
  const f = fleet();
  const { shows, type } = terminal(f, `p slow b -y -j1 --exec './job {}; seq 3000'`);
  await shows('0/2 done');
  type('C-s');
  f.release('slow');
  await expect.poll(() => rowsOf(f.jobLogs()[0])).toHaveLength(2);
  type('C-q');
  await shows(/\[b\]\s+3000\n.*Finished in/s);
});
