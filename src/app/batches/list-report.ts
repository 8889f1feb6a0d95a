import { emptyTally, type ListTally, settledIn, storedIn } from '../../model/page-lists.js';
import type { ListReport } from '../../model/page-views.js';
import type { RunReport } from '../../model/runs.js';
import { type ListOutcome, SHOWN_FAILURES } from './list-outcome.js';

const FIRST_SIGNAL_STATUS = 129;

/** Sums up the runs of one command. */
export function listReport(
  runs: readonly RunReport[],
  outcomeOf: (project: string, job: string) => ListOutcome,
  seconds: number,
): ListReport {
  const ended = runs.flatMap(({ run, project, jobs }) =>
    jobs.map(({ spider: job, outcome, reason, detail, log }) => {
      const result = outcomeOf(project, job);
      return { result, view: { project, run, job, outcome, reason, detail, log, finished: result.finished } };
    }),
  );
  const outcomes = ended.map(({ result }) => result);
  const sum = (part: (outcome: ListOutcome) => number): number => outcomes.reduce((all, one) => all + part(one), 0);
  const tally = emptyTally();
  for (const key of Object.keys(tally) as (keyof ListTally)[]) tally[key] = sum((one) => one.tally[key]);

  const finished = outcomes.every((one) => one.finished);
  const errors = [...runs.flatMap((run) => run.errors), ...outcomes.flatMap(({ error }) => error ?? [])];
  const bySignal = runs.find(({ exitStatus }) => exitStatus >= FIRST_SIGNAL_STATUS)?.exitStatus;
  const requested = sum(({ effort }) => effort.requested);
  return {
    finished,
    exitStatus: bySignal ?? (finished && tally.failed + errors.length === 0 ? 0 : 1),
    counts: { ...tally, stored: storedIn(tally), left: tally.total - settledIn(tally) },
    seconds: Number(seconds.toFixed(3)),
    urlsPerSecond: Number((sum(({ effort }) => effort.requestedSince) / (seconds || 1)).toFixed(1)),
    meanMilliseconds: requested > 0 ? Math.round(sum(({ effort }) => effort.milliseconds) / requested) : null,
    failures: outcomes.flatMap(({ failures }) => failures).slice(0, SHOWN_FAILURES),
    failedFile: outcomes.find(({ failedFile }) => failedFile !== null)?.failedFile ?? null,
    jobs: ended.map(({ view }) => view),
    errors,
  };
}
