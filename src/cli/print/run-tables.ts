import { isDegraded } from '../../model/jobs.js';
import type { HookView, JobView, RunView } from '../../model/run-views.js';
import { runState } from '../../model/runs.js';
import { checksIn, messagesBeyond } from '../../model/warnings.js';
import { formatDuration } from '../../text/duration.js';
import { causeOf, localTime, tallyWords } from '../../text/wording.js';
import { table } from './table.js';

export function statusText(run: RunView): string {
  return `${runState(run)}${run.trial ? ' (trial)' : ''}`;
}

export function runTable(runs: readonly RunView[]): string[] {
  return table(
    ['RUN', 'PROJECT', 'STARTED', 'TOOK', 'STATUS', 'SPIDERS'],
    runs.map((run) => [
      run.run,
      run.project,
      localTime(run.startedAt),
      formatDuration(run.seconds),
      statusText(run),
      tallyWords(run.tally, run.degraded) || null,
    ]),
  );
}

export function jobTable(jobs: readonly JobView[]): string[] {
  const rows = jobs.map((job) => [
    job.spider,
    isDegraded(job) ? 'degraded' : (job.outcome ?? job.state),
    job.attempts,
    job.seconds === null || job.attempts === 0 ? null : formatDuration(job.seconds),
    job.pages,
    job.items,
    job.memoryMb ?? job.peakMemoryMb,
    job.reason === null ? checksIn(job.warnings) : causeOf(job),
  ]);
  return table(['SPIDER', 'STATE', 'TRIES', 'TIME', 'PAGES', 'ITEMS', 'MB', ''], rows);
}

export function hookTable(hooks: readonly HookView[]): string[] {
  const rows = hooks.map(({ hook, spider, state, seconds, detail }) => [
    hook,
    spider,
    state,
    seconds === null ? null : formatDuration(seconds),
    state === 'failed' || state === 'interrupted' ? detail : '',
  ]);
  return rows.length > 0 ? ['', ...table(['HOOK', 'SPIDER', 'STATE', 'TIME', ''], rows)] : [];
}

/** Too long for a cell of the table. */
export function warningLines(jobs: readonly JobView[]): string[] {
  const lines = jobs.flatMap((job) => messagesBeyond(job).map((message) => `  ${job.spider}  ${message}`));
  return lines.length > 0 ? ['', 'Warnings:', ...lines] : [];
}

/** What to type next, for runs that left something undone. */
export function resumeHints(runs: readonly (RunView & { readonly hooks?: readonly HookView[] })[]): string[] {
  return runs
    .filter(
      ({ tally, trial, lists, status, hooks = [] }) =>
        !trial &&
        !lists &&
        status !== 'running' &&
        (tally.interrupted + tally['not-started'] > 0 || hooks.some(({ state }) => state === 'interrupted')),
    )
    .map(({ project, run }) => `To continue: parallel-crawl ${project} --resume --run ${run}`);
}
