import { execa } from 'execa';
import { builtProgram } from './built-programs.js';

export interface Watchdog {
  dismiss(): Promise<void>;
}

/**
 * Ends the jobs if this process is killed. A shell waits on a pipe from us, for under 2 MB; the kernel closes the
 * pipe however we die, and only then does the shell turn into the reaper.
 */
export function startWatchdog(folder: string, supervisor: string): Watchdog {
  const reaper = [process.execPath, builtProgram('reaper'), folder, supervisor];
  const shell = execa('/bin/sh', ['-c', 'read goodbye || exec "$@"', 'parallel-crawl-watchdog', ...reaper], {
    detached: true,
    cleanup: false,
    reject: false,
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return {
    async dismiss(): Promise<void> {
      shell.stdin.end('\n');
      await shell;
    },
  };
}
