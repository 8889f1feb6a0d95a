import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';
import type { LiveRun } from '../app/run/start-run.js';
import type { RunDisplay } from './run-display.js';

type Stoppable = Pick<LiveRun, 'interrupt' | 'kill'>;

/** npm and `timeout` deliver one signal twice, to the process and to its group. */
const ECHO_MS = 25;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/**
 * The first SIGINT or SIGTERM stops the run gracefully, and the second kills its jobs. A hang-up only ends the bars.
 * Returns the function that takes the handlers off again.
 */
export function handleSignals(run: Promise<Stoppable>, display: RunDisplay): () => void {
  let firstAt: number | undefined;
  const whenLive = (act: (live: Stoppable) => void): void => void run.then(act, () => {});
  const stop = (signal: NodeJS.Signals): void => {
    if (firstAt === undefined) {
      firstAt = performance.now();
      whenLive((live) => live.interrupt(signal));
      display.say(
        [`Stopping: the spiders get time to save. ${signal === 'SIGINT' ? 'Ctrl-C' : signal} again kills them.`],
        'stderr',
      );
    } else if (performance.now() - firstAt > ECHO_MS) {
      whenLive((live) => live.kill());
      display.say(['Killing the spiders.'], 'stderr');
    }
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  process.on('SIGHUP', () => display.hideProgress());
  outliveTerminal();
  return () => {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  };
}

/** As it exits, Node restores the terminal's modes, and aborts if that has hung up. It passes over closed descriptors. */
function outliveTerminal(): void {
  const terminals = [0, 1, 2].filter(isatty);
  process.once('exit', () => {
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
  });
}
