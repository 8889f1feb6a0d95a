import { join } from 'node:path';
import { execa, type Options } from 'execa';
import { onTestFinished } from 'vitest';

export const root = join(import.meta.dirname, '../..');
export const fixtures = join(root, 'test/fixtures');

/** Runs a built command as cron would: no terminal, no input, and little but PATH. */
function command(name: string) {
  return (home: string, args: string[], options: Options = {}) => {
    const child = execa(join(root, 'bin', name), args, {
      cwd: home,
      reject: false,
      extendEnv: false,
      ...(options.input === undefined && { stdin: 'ignore' }),
      ...options,
      env: { PATH: process.env.PATH, ...options.env },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  };
}

export const parallelCrawl = command('parallel-crawl');
export const crawlctl = command('crawlctl');
