import {
  HELD_LINES,
  nextStepLines,
  REDESIGN_LINES,
  reportHeadingLines,
  SECOND_NIGHT_LINES,
  servingLines,
  siteLines,
} from '../app/demo/demo-lines.js';
import { startInbox } from '../app/demo/inbox.js';
import { requestRedesign, watchForRedesign } from '../app/demo/redesign.js';
import { BREAKABLE_SPIDER, DEMO_PROJECT } from '../app/demo/samples.js';
import { type Demo, startDemo } from '../app/demo/start-demo.js';
import { morningReport } from '../app/report/morning-report.js';
import { reportLines } from '../app/report/report-text.js';
import { startRun } from '../app/run/execute/start-run.js';
import { planRun } from '../app/run/plan/plan-run.js';
import type { CommandContext } from './command-context.js';
import { printLines } from './print/lines.js';
import { RunDisplay } from './run-display.js';
import { runFleet } from './run-fleet.js';
import { handleSignals } from './run-signals.js';
import { untilStopped } from './until-stopped.js';

export function redesignShop({ workspace, print }: CommandContext): void {
  requestRedesign(workspace);
  print({ redesigned: BREAKABLE_SPIDER }, () => REDESIGN_LINES);
}

export async function serveDemo({ workspace, print }: CommandContext, json: boolean): Promise<void> {
  const demo = await startDemo(workspace, watchForRedesign(workspace));
  try {
    const inbox = await startInbox((line) => (json ? undefined : printLines([line])));
    const stopped = untilStopped();
    print({ sites: demo.sites, notices: demo.notices, inbox: inbox.origin }, () => [
      ...siteLines(demo, inbox.origin),
      ...servingLines(demo, workspace),
    ]);
    await stopped.finally(inbox.close);
  } finally {
    demo.close();
  }
}

/** Crawls the redesigned shop without a word, so that the report alone tells of it. False if it was interrupted. */
async function showBreakage({ workspace, store }: CommandContext, { adaptDefinition }: Demo): Promise<boolean> {
  printLines(SECOND_NIGHT_LINES);
  const display = new RunDisplay({ quiet: true });
  const request = { project: DEMO_PROJECT, names: [BREAKABLE_SPIDER], adaptDefinition };
  const plan = await planRun(workspace, store, request, Date.now());
  const starting = startRun(workspace, store, plan, display.listener(DEMO_PROJECT, undefined));
  const run = await starting.then(({ finished }) => finished).finally(handleSignals(starting, display));
  if (run.status === 'interrupted') {
    process.exitCode = run.exitStatus;
    return false;
  }
  const { projects } = await morningReport(workspace, store, { project: DEMO_PROJECT });
  printLines([
    ...reportHeadingLines(workspace),
    ...projects.flatMap((page) => reportLines(page, Number.POSITIVE_INFINITY)),
    ...(run.jobs.some(({ reason }) => reason === 'held') ? HELD_LINES : []),
  ]);
  return true;
}

/** A good night, and then one on which a site has changed. The JSON document is that of the good night alone. */
export async function crawlDemo(context: CommandContext, json: boolean): Promise<void> {
  const { workspace, store } = context;
  let isRedesigned = false;
  const demo = await startDemo(workspace, () => isRedesigned);
  try {
    if (!json) printLines(siteLines(demo));
    const names = demo.sites.map(({ spider }) => spider);
    const { adaptDefinition } = demo;
    const request = { project: DEMO_PROJECT, names, adaptDefinition, options: { jobs: 'auto' } };
    const report = await runFleet(workspace, store, request, { json, yes: true });
    if (json || report?.exitStatus !== 0) return;
    isRedesigned = true;
    if (names.includes(BREAKABLE_SPIDER) && !(await showBreakage(context, demo))) return;
    printLines(nextStepLines(workspace));
  } finally {
    demo.close();
  }
}
