import { execa } from 'execa';

export interface ShortCommand {
  readonly line: string;
  readonly cwd: string;
  readonly timeoutMs: number;
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
  /** Kills it. */
  readonly signal?: AbortSignal;
  readonly keepsOutput?: boolean;
}

export interface ShortCommandResult {
  /** Null when it was killed, by the time limit or otherwise. */
  readonly exitCode: number | null;
  readonly lastErrorLine: string;
  /** The end of its standard error. */
  readonly errorText: string;
  /** Empty without `keepsOutput`. */
  readonly output: string;
}

const KEPT_CHARACTERS = 20_000;
const LONGEST_LINE = 2000;
const KEPT_OUTPUT_CHARACTERS = 50_000_000;

/** Runs a shell line that is no job, such as a notification. Past its time limit its whole group is killed. */
export async function runShortCommand(command: ShortCommand): Promise<ShortCommandResult> {
  const child = execa('/bin/sh', ['-c', command.line], {
    cwd: command.cwd,
    env: command.env ?? {},
    input: command.input ?? '',
    stdout: command.keepsOutput ? 'pipe' : 'ignore',
    buffer: false,
    detached: true,
    reject: false,
  });
  let [output, errorText] = ['', ''];
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    if (output.length < KEPT_OUTPUT_CHARACTERS) output += text;
  });
  child.stderr.on('data', (chunk: Buffer) => {
    errorText = (errorText + chunk.toString()).slice(-KEPT_CHARACTERS);
  });
  const kill = (): void => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
  };
  const timer = setTimeout(kill, command.signal?.aborted ? 0 : command.timeoutMs);
  command.signal?.addEventListener('abort', kill);
  // A mailer may leave a child behind that holds the stream open.
  const letGo = (): void => {
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  };
  child.once('exit', () => setTimeout(letGo, command.keepsOutput ? 5000 : 100).unref());
  const { exitCode } = await child;
  clearTimeout(timer);
  command.signal?.removeEventListener('abort', kill);
  const lastErrorLine = errorText.trim().split('\n').at(-1)?.slice(-LONGEST_LINE) ?? '';
  return { exitCode: exitCode ?? null, lastErrorLine, errorText, output };
}
