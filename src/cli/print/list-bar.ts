import type { LiveLists } from '../../app/batches/start-lists.js';
import { formatDuration } from '../../text/duration.js';
import { grouped } from '../../text/wording.js';
import { bar } from './bar.js';

export const CLEAR_LINE = '\r\x1b[K';
const REFRESH_MS = 250;
const BAR_CELLS = 20;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function barLine(done: number, total: number, rate: number): string {
  const pace =
    rate > 0 ? `, ${rate.toFixed(1)} URLs/s, ${formatDuration(Math.ceil(Math.max(0, total - done) / rate))} left` : '';
  return `${bar(done, total, BAR_CELLS)} ${grouped(done)}/${grouped(total)} URLs${pace}`;
}

/** One line on a terminal. Returns the function that takes it down, as a signal does too. */
export function showListBar(live: LiveLists): () => void {
  const terminal = process.stderr;
  let first: { done: number; at: number } | undefined;
  const timer = setInterval(() => {
    const { done, total } = live.progress();
    if (done > 0) first ??= { done, at: performance.now() };
    const rate = first ? ((done - first.done) * 1000) / (performance.now() - first.at) : 0;
    terminal.write(CLEAR_LINE + barLine(done, total, rate).slice(0, (terminal.columns || 80) - 1));
  }, REFRESH_MS);
  const hide = (): void => {
    for (const signal of SIGNALS) process.off(signal, hide);
    clearInterval(timer);
    terminal.write(CLEAR_LINE);
  };
  for (const signal of SIGNALS) process.prependListener(signal, hide);
  return hide;
}
