import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, test } from 'vitest';
import { root } from '../support/commands.js';
import { keptWorkspace, RELEASES } from '../support/kept-workspace.js';
import { scratch } from '../support/scratch.js';

const crawlctl = join(root, 'bin/crawlctl');
/** Containers often forbid it. There, a file size limit of 0 stands in for the full disk. */
const canMount =
  execaSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'disk', '/tmp'], { reject: false }).exitCode === 0;

test('prune removes logs although no file may grow, and does not advise itself', async () => {
  const { home, env } = await keptWorkspace(RELEASES[0]);
  const script = 'ls logs/shop | wc -l; (ulimit -f 0; "$0" prune --logs 1s 2>&1) | cat; ls logs/shop | wc -l';
  const { stdout } = await execa('sh', ['-c', script, crawlctl], { cwd: home, env });
  expect(stdout).toMatch(/^ *5\n.*removed the logs of 4 runs, but the disk is still full.*\n *1$/);
  expect(stdout).not.toContain('with crawlctl prune');
});

test.runIf(canMount)('prune frees a file system that has no free byte, and then removes records', async () => {
  const { home, env } = await keptWorkspace(RELEASES[0]);
  const script = `mount -t tmpfs -o size=8m disk "$1" && cp -r . "$1" && cd "$1" && export TMPDIR="$1" &&
    ! cat /dev/zero 2>/dev/null > "logs/shop/$(ls logs/shop | head -1)/big.log" &&
    "$0" report shop --json > /dev/null; "$0" prune --logs 1s --history 1s --json`;
  const { stdout, stderr } = await execa('unshare', ['-rm', 'sh', '-c', script, crawlctl, scratch()], {
    cwd: home,
    env,
  });
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toMatchObject({ logFolders: 4, runs: 4 });
  expect(JSON.parse(stdout).logBytes).toBeGreaterThan(4_000_000);
});
