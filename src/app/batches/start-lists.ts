import type { FleetEvent } from '../../fleet/fleet-events.js';
import { settledIn } from '../../model/page-lists.js';
import type { ListReport } from '../../model/page-views.js';
import type { Workspace } from '../../model/workspace.js';
import { factsOf, summaryOf } from '../../spiders/spider-facts.js';
import type { Store } from '../../store/store.js';
import { type LiveRun, type RunListener, startRun } from '../run/execute/start-run.js';
import { planRun } from '../run/plan/plan-run.js';
import type { RunRequest } from '../run/plan/run-request.js';
import type { ListJob } from './list-job.js';
import { concludeList, type ListOutcome, unstartedOutcome } from './list-outcome.js';
import { listReport } from './list-report.js';
import { recordRecrawl } from './record-recrawl.js';
import type { StagedLists } from './staged-lists.js';

export interface ListWork {
  readonly lists: StagedLists;
  readonly jobs: readonly ListJob[];
  /** Discard checkpoints first. */
  readonly fresh?: boolean | undefined;
}

export interface LiveLists extends Pick<LiveRun, 'interrupt' | 'kill'> {
  readonly runs: readonly string[];
  readonly finished: Promise<ListReport>;
  /** In URLs. */
  progress(): { readonly done: number; readonly total: number };
}

export const SILENT_LISTENER: RunListener = { event(): void {}, linesOf: () => () => undefined };

function requestFor(project: string, jobs: readonly ListJob[], { lists, fresh }: ListWork): RunRequest {
  const byName = new Map(jobs.map((job) => [job.definition.name, job]));
  const jobOf = (name: string): ListJob => byName.get(name) as ListJob;
  const spiders = jobs.map(({ definition }) => ({
    ...summaryOf(definition.name, factsOf(definition, definition.name), {}),
    unsupported: null,
  }));
  const loaded = {
    config: {},
    exists: true,
    spiders,
    warnings: [],
    warningsFor: () => [],
    inputsOf: (name: string) => ({ env: jobOf(name).definition.env }),
    definitionOf: async (name: string) => jobOf(name).definition,
  };
  return {
    project,
    names: [...byName.keys()],
    // No timeout: a list is finite, and a job that makes no progress is stopped as stalled.
    options: { lists: true, builtin: true, timeout: '0', halt: 'never', ...(fresh && { fresh }) },
    lists: {
      source: { loaded, from: undefined, scrapaiCommand: null, env: {} },
      orderFor: (name) => ({ ...jobOf(name).order, file: lists.file }),
    },
  };
}

/** Starts a run for each project, side by side, so that no project's last URLs hold up another's. */
export async function startLists(
  workspace: Workspace,
  store: Store,
  work: ListWork,
  listener: RunListener,
): Promise<LiveLists> {
  const { lists, jobs } = work;
  const since = Date.now();
  const outcomes = new Map<ListJob, ListOutcome>();
  const runs: LiveRun[] = [];
  const sizeOf = (job: ListJob): number => lists.sizeOf(job.order.name);
  const find = (project: string, name: string): ListJob =>
    jobs.find((job) => job.project === project && job.definition.name === name) as ListJob;
  lists.seal();
  try {
    for (const project of new Set(jobs.map((job) => job.project))) {
      const own = jobs.filter((job) => job.project === project);
      const event = (happened: FleetEvent): void => {
        listener.event(happened);
        if (happened.type !== 'job-ended') return;
        // At once, because from now on another command may take up the job and its checkpoint.
        const job = find(project, happened.result.spider);
        outcomes.set(job, concludeList(workspace, job, run.id, sizeOf(job), since));
      };
      const plan = await planRun(workspace, store, requestFor(project, own, work));
      const run: LiveRun = await startRun(workspace, store, plan, { ...listener, event });
      runs.push(run);
    }
  } catch (error) {
    for (const run of runs) run.interrupt('SIGTERM');
    await Promise.allSettled(runs.map(({ finished }) => finished));
    throw error;
  }
  const outcomeOf = (project: string, name: string): ListOutcome =>
    outcomes.get(find(project, name)) ?? unstartedOutcome(sizeOf(find(project, name)));
  const sum = (counts: readonly number[]): number => counts.reduce((all, count) => all + count, 0);
  return {
    runs: runs.map(({ id }) => id),
    finished: Promise.all(runs.map(({ finished }) => finished)).then(async (reports) => {
      for (const job of jobs) {
        const message = await recordRecrawl(workspace, store, job);
        if (message !== null) listener.event({ type: 'notice', message });
      }
      return listReport(reports, outcomeOf, (Date.now() - since) / 1000);
    }),
    progress: () => ({
      done:
        sum([...outcomes.values()].map(({ tally }) => settledIn(tally))) +
        sum(runs.flatMap((run) => run.progress().running.map(({ pages }) => pages ?? 0))),
      total: sum(jobs.map(sizeOf)),
    }),
    interrupt(signal): void {
      for (const run of runs) run.interrupt(signal);
    },
    kill(): void {
      for (const run of runs) run.kill();
    },
  };
}
