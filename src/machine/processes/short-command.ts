import { execa } from 'execa';

export interface ShortCommand {
  readonly line: string;
  readonly cwd: string;
  readonly timeoutMs: number;
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
  /** Kills it. */
  readonly signal?: AbortSignal;
}

export interface ShortCommandResult {
  /** Null when it was killed, by the time limit or otherwise. */
  readonly exitCode: number | null;
  readonly lastErrorLine: string;
}

const KEPT_CHARACTERS = 2000;

/** Runs a shell line that is no job, such as a notification. Past its time limit its whole group is killed. */
export async function runShortCommand(command: ShortCommand): Promise<ShortCommandResult> {
  const child = execa('/bin/sh', ['-c', command.line], {
    cwd: command.cwd,
    env: command.env ?? {},
    input: command.input ?? '',
    stdout: 'ignore',
    buffer: false,
    detached: true,
    reject: false,
  });
  let errorText = '';
  child.stderr.on('data', (chunk: Buffer) => {
    errorText = (errorText + chunk.toString()).slice(-KEPT_CHARACTERS);
  });
  const kill = (): void => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
  };
  const timer = setTimeout(kill, command.signal?.aborted ? 0 : command.timeoutMs);
  command.signal?.addEventListener('abort', kill);
  // A mailer may leave a child behind that holds the stream open.
  child.once('exit', () => setTimeout(() => child.stderr.destroy(), 100).unref());
  const { exitCode } = await child;
  clearTimeout(timer);
  command.signal?.removeEventListener('abort', kill);
  return { exitCode: exitCode ?? null, lastErrorLine: errorText.trim().split('\n').at(-1) ?? '' };
}
