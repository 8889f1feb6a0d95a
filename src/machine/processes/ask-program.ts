import { execa } from 'execa';
import { UserError } from '../../errors/user-error.js';
import { MB } from '../../model/units.js';

export interface Question {
  readonly file: string;
  /** One line. The program reads it with `answerQuestion`, and so never outlives this process. */
  readonly line: string;
  readonly heapMb: number;
  readonly answerMb: number;
  readonly timeoutMs: number;
  /** How long it has to end by itself once it is told to stop. */
  readonly killAfterMs?: number;
  readonly signal?: AbortSignal;
}

export type Answer<Result> = { readonly result: Result } | { readonly fault: 'timeout' | 'too-large' | 'died' };

const KILL_AFTER_MS = 3000;

/** Runs one of our own programs for its answer, within limits of time and memory. Its UserError is thrown here. */
export async function askProgram<Result>(question: Question): Promise<Answer<Result>> {
  const { file, line, heapMb, answerMb, timeoutMs, killAfterMs = KILL_AFTER_MS, signal } = question;
  signal?.throwIfAborted();
  const child = execa(process.execPath, [`--max-old-space-size=${heapMb}`, file], {
    stderr: 'ignore',
    maxBuffer: answerMb * MB,
    // Ctrl-C reaches it as the end of its input, which lets it close a browser.
    detached: true,
    reject: false,
  });
  let killer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    child.stdin.end();
    killer ??= setTimeout(() => child.kill('SIGKILL'), killAfterMs);
  };
  const deadline = setTimeout(stop, timeoutMs);
  signal?.addEventListener('abort', stop);
  child.stdin.write(`${line}\n`);
  const { stdout, failed, isMaxBuffer } = await child;
  clearTimeout(deadline);
  clearTimeout(killer);
  signal?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
  if (killer) return { fault: 'timeout' };
  if (isMaxBuffer) return { fault: 'too-large' };
  if (failed) return { fault: 'died' };
  const reply = JSON.parse(stdout);
  if ('userError' in reply) throw new UserError(reply.userError);
  return reply;
}
