import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { test } from 'vitest';

/** For tests that read /proc, or need setsid, flock or /dev/full. */
export const testOnLinux = test.runIf(process.platform === 'linux');

/** A zombie is dead: in a container, nothing may ever collect it. */
export function isAlive(pid: number | string) {
  try {
    // A slim Linux has no ps, and without it every process would pass for dead.
    if (process.platform === 'linux') return !/^State:\s+Z/m.test(readFileSync(`/proc/${Number(pid)}/status`, 'utf8'));
    return !/^\s*Z/.test(execFileSync('ps', ['-o', 'state=', '-p', String(pid)], { encoding: 'utf8' }));
  } catch {
    return false;
  }
}

/** What runs in a test's own folder, and the watchdogs and reapers that name it. */
export function processesOf(home: string) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
      const watchdog = command.includes(` ${home}/data/.runtime `);
      return watchdog || readlinkSync(`/proc/${pid}/cwd`) === home ? { pid: Number(pid), command, watchdog } : [];
    } catch {
      return [];
    }
  });
}

export function killIfAlive(pid: number | string) {
  try {
    process.kill(Number(pid), 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

export function peakMemoryMb(pid: number) {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}
