import { execa } from 'execa';

export interface ShortCommand {
  readonly line: string;
  readonly cwd: string;
  readonly timeoutMs: number;
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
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
  const timer = setTimeout(() => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
  }, command.timeoutMs);
  // A mailer may leave a child behind that holds the stream open.
  child.once('exit', () => setTimeout(() => child.stderr.destroy(), 100).unref());
  const { exitCode } = await child;
  clearTimeout(timer);
  return { exitCode: exitCode ?? null, lastErrorLine: errorText.trim().split('\n').at(-1) ?? '' };
}
