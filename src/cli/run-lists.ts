import { type ListWork, SILENT_LISTENER, startLists } from '../app/batches/start-lists.js';
import type { RunListener } from '../app/run/execute/start-run.js';
import type { CommandContext } from './command-context.js';
import { canDrawBars } from './print/bar.js';
import { CLEAR_LINE, showListBar } from './print/list-bar.js';
import { listSummary } from './print/list-summary.js';
import type { DisplayOptions, RunDisplay } from './run-display.js';
import { handleSignals } from './run-signals.js';

/** Jobs on lists in this terminal, to their summary. Sets the exit status. `facts` are added to the JSON document. */
export async function runLists(
  { workspace, store }: CommandContext,
  work: ListWork,
  display: RunDisplay,
  { quiet }: DisplayOptions,
  facts: object = {},
): Promise<void> {
  const hasBar = !quiet && canDrawBars();
  const { linesOf } = display.listener('', undefined);
  const listener: RunListener = {
    event(event): void {
      if (event.type !== 'notice') return;
      if (hasBar) process.stderr.write(CLEAR_LINE);
      display.say([event.message], 'stderr');
    },
    // Under a bar, the crawlers' lines go to their logs alone.
    linesOf: hasBar ? SILENT_LISTENER.linesOf : linesOf,
  };
  const starting = startLists(workspace, store, work, listener);
  const releaseSignals = handleSignals(starting, display);
  try {
    const live = await starting;
    const hideBar = hasBar ? showListBar(live) : undefined;
    const report = await live.finished.finally(hideBar);
    if (report.exitStatus !== 0 || !quiet) display.say(listSummary(report, workspace));
    display.document({ ...report, ...facts });
    process.exitCode = report.exitStatus;
  } finally {
    releaseSignals();
  }
}
