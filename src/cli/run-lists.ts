import { SingleBar } from 'cli-progress';
import { type ListWork, type LiveLists, startLists } from '../app/pages/start-lists.js';
import type { RunListener } from '../app/run/start-run.js';
import { formatDuration } from '../model/duration.js';
import { grouped } from '../model/wording.js';
import type { CommandContext } from './command-context.js';
import { listSummary } from './print/list-summary.js';
import type { DisplayOptions, RunDisplay } from './run-display.js';
import { handleSignals } from './run-signals.js';

const REFRESH_MS = 250;

/** Returns the function that takes the bar down. */
function showBar(live: LiveLists): () => void {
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
  return () => {
    clearInterval(timer);
    bar.stop();
  };
}

/** Jobs on lists in this terminal, to their summary. Sets the exit status. `facts` are added to the JSON document. */
export async function runLists(
  { workspace, store }: CommandContext,
  work: ListWork,
  display: RunDisplay,
  { quiet }: DisplayOptions,
  facts: object = {},
): Promise<void> {
  const hasBar = !quiet && process.stderr.isTTY && process.env.TERM !== 'dumb';
  const { linesOf } = display.listener('', undefined);
  const listener: RunListener = {
    event: (event) => (event.type === 'notice' ? display.say([event.message], 'stderr') : undefined),
    // Under a bar, the crawlers' lines go to their logs alone.
    linesOf: hasBar ? () => () => undefined : linesOf,
  };
  const starting = startLists(workspace, store, work, listener);
  const releaseSignals = handleSignals(starting, display);
  try {
    const live = await starting;
    const hideBar = hasBar ? showBar(live) : undefined;
    const report = await live.finished.finally(hideBar);
    if (report.exitStatus !== 0 || !quiet) display.say(listSummary(report, workspace));
    display.document({ ...report, ...facts });
    process.exitCode = report.exitStatus;
  } finally {
    releaseSignals();
  }
}
