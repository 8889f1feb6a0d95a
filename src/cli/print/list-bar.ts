import { SingleBar } from 'cli-progress';
import type { LiveLists } from '../../app/pages/start-lists.js';
import { formatDuration } from '../../model/duration.js';
import { grouped } from '../../model/wording.js';

const REFRESH_MS = 250;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Returns the function that takes the bar down, as a signal does too. */
export function showListBar(live: LiveLists): () => void {
  const bar = new SingleBar({
    stream: process.stderr,
    format: '{bar} {words}',
    barsize: 20,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    // No terminal mode is changed that a SIGKILL would leave behind.
    linewrap: true,
    gracefulExit: false,
    clearOnComplete: true,
    forceRedraw: true,
  });
  let first: { done: number; at: number } | undefined;
  const refresh = (): void => {
    const { done, total } = live.progress();
    if (done > 0) first ??= { done, at: performance.now() };
    const rate = first ? ((done - first.done) * 1000) / (performance.now() - first.at) : 0;
    const pace =
      rate > 0
        ? `, ${rate.toFixed(1)} URLs/s, ${formatDuration(Math.ceil(Math.max(0, total - done) / rate))} left`
        : '';
    bar.update(done, { words: `${grouped(done)}/${grouped(total)} URLs${pace}` });
  };
  bar.start(live.progress().total, 0, { words: '' });
  const timer = setInterval(refresh, REFRESH_MS);
  const hide = (): void => {
    for (const signal of SIGNALS) process.off(signal, hide);
    clearInterval(timer);
    bar.stop();
  };
  for (const signal of SIGNALS) process.prependListener(signal, hide);
  return hide;
}
