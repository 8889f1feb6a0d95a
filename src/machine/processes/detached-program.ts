import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';

const KEPT_ERROR_BYTES = 16_384;

export interface DetachedOrder {
  readonly file: string;
  readonly args: readonly string[];
  readonly input: string;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** An existing folder, for two files that have no name. */
  readonly scratchDir: string;
}

export interface DetachedProgram {
  readonly pid: number | undefined;
  /** With the last line of its standard error. It does not keep this process alive. */
  readonly ended: Promise<{ readonly exitCode: number | null; readonly lastLine: string }>;
}

function namelessFile(folder: string): number {
  const file = join(folder, `.detached-${randomUUID()}`);
  const descriptor = openSync(file, 'wx+', 0o600);
  rmSync(file);
  return descriptor;
}

function lastLineOf(descriptor: number): string {
  const buffer = Buffer.alloc(KEPT_ERROR_BYTES);
  const length = readSync(descriptor, buffer, { position: Math.max(0, fstatSync(descriptor).size - buffer.length) });
  return buffer.toString('utf8', 0, length).trimEnd().split('\n').at(-1) ?? '';
}

/** Starts one of our programs in a session of its own. It has files in place of pipes, so it needs nothing of us. */
export function startDetached({ file, args, input, cwd, env, scratchDir }: DetachedOrder): DetachedProgram {
  const [stdin, stderr] = [namelessFile(scratchDir), namelessFile(scratchDir)];
  writeSync(stdin, input, 0);
  const child = spawn(process.execPath, [file, ...args], {
    cwd,
    env,
    detached: true,
    stdio: [stdin, 'ignore', stderr],
  });
  closeSync(stdin);
  child.unref();
  const ended: DetachedProgram['ended'] = new Promise((resolve) => {
    child.once('error', (error) => resolve({ exitCode: null, lastLine: error.message }));
    child.once('exit', (exitCode) => resolve({ exitCode, lastLine: lastLineOf(stderr) }));
  });
  return { pid: child.pid, ended: ended.finally(() => closeSync(stderr)) };
}
