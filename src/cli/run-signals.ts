import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';
import type { LiveRun } from '../app/run/execute/start-run.js';
import type { RunDisplay } from './run-display.js';

type Stoppable = Pick<LiveRun, 'interrupt' | 'kill'>;

/** npm and `timeout` deliver one signal twice, to the process and to its group. */
const ECHO_MS = 25;

export interface StopActions {
  first(signal: NodeJS.Signals): void;
  again(): void;
}

/** Returns the function that takes the handlers off again. */
export function onStopSignals(signals: readonly NodeJS.Signals[], { first, again }: StopActions): () => void {
  let firstAt: number | undefined;
  const stop = (signal: NodeJS.Signals): void => {
    if (firstAt === undefined) {
      firstAt = performance.now();
      first(signal);
    } else if (signal !== 'SIGHUP' && performance.now() - firstAt > ECHO_MS) {
      again();
    }
  };
  for (const signal of signals) process.on(signal, stop);
  outliveTerminal();
  return () => {
    for (const signal of signals) process.off(signal, stop);
  };
}

/** The first SIGINT or SIGTERM stops the run gracefully, and the second kills its jobs. A hang-up only ends the bars. */
export function handleSignals(run: Promise<Stoppable>, display: RunDisplay): () => void {
  const whenLive = (act: (live: Stoppable) => void): void => void run.then(act, () => {});
  process.on('SIGHUP', () => display.hideProgress());
  return onStopSignals(['SIGINT', 'SIGTERM'], {
    first(signal): void {
      whenLive((live) => live.interrupt(signal));
      const again = `${signal === 'SIGINT' ? 'Ctrl-C' : signal} again kills them`;
      display.say([`Stopping: the spiders get time to save. ${again}.`], 'stderr');
    },
    again(): void {
      whenLive((live) => live.kill());
      display.say(['Killing the spiders.'], 'stderr');
    },
  });
}

/** As it exits, Node restores the terminal's modes, and aborts if that has hung up. It passes over closed descriptors. */
function outliveTerminal(): void {
  const terminals = [0, 1, 2].filter(isatty);
  process.once('exit', () => {
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
  });
}
