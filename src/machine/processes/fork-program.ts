import { fork } from 'node:child_process';

export interface ForkedProgram<Sent> {
  send(message: Sent): void;
  /** Resolves after its last message, with how it ended. */
  readonly ended: Promise<string>;
}

/** Runs one of our own programs for its messages. The terminal's signals pass it by; it sees our end as `disconnect`. */
export function forkProgram<Sent extends object | string, Received>(
  file: string,
  receive: (message: Received) => void,
): ForkedProgram<Sent> {
  const child = fork(file, { detached: true, execArgv: [], stdio: 'ignore', serialization: 'advanced' });
  child.on('message', (message) => receive(message as Received));
  const ended = new Promise<string>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve(signal ?? `exit code ${code}`));
  });
  return { ended, send: (message) => void child.send?.(message, () => {}) };
}
