import { explainStorageFault } from '../../../errors/storage-fault.js';
import { errorMessage } from '../../../errors/user-error.js';
import type { JobOutput } from '../../../fleet/job-output.js';
import type { AttemptResult, FleetJob, LaunchedJob, Launcher } from '../../../fleet/launcher.js';
import type { CrawlOrder } from '../../../model/crawl-messages.js';
import type { JobResult } from '../../../model/jobs.js';
import { spiderDataDir, spiderLogFile, type Workspace, workspacePath } from '../../../model/workspace.js';
import { commandOutputFile } from '../plan/job-maker.js';
import type { RunPlan } from '../plan/plan-run.js';
import type { OpenRun } from '../record/open-run.js';
import type { OutputPlace } from './command-output.js';

/** Connects a run's jobs to the spiders' data: what a crawler is told, and what becomes of a command's output. */
export class JobData {
  readonly #workspace: Workspace;
  readonly #plan: RunPlan;
  readonly #run: OpenRun;
  /** A retry keeps the checkpoint that the first attempt made. */
  readonly #stillFresh: Set<string>;

  constructor(workspace: Workspace, plan: RunPlan, run: OpenRun) {
    this.#workspace = workspace;
    this.#plan = plan;
    this.#run = run;
    this.#stillFresh = new Set(plan.fresh);
  }

  async orderFor({ spider }: FleetJob): Promise<CrawlOrder> {
    const { project, source, request } = this.#plan;
    const definition = await source.loaded.definitionOf(spider);
    return {
      workspace: this.#workspace,
      project,
      run: this.#run.row.id,
      definition: request.adaptDefinition?.(definition) ?? definition,
      fresh: this.#stillFresh.delete(spider),
      limit: request.limit ?? null,
      list: request.lists?.orderFor(spider),
    };
  }

  /** The launcher, with `{output}` made ready before each command that writes to it. */
  preparing(launcher: Launcher): Launcher {
    const launch = async (job: FleetJob, output: JobOutput): Promise<LaunchedJob> => {
      const published = job.writesOutput && (await import('./command-output.js')).prepareOutput(this.placeOf(job));
      if (!published) return launcher.launch(job, output);
      output.takeReport(published);
      const ended = Promise.resolve(output.judge(job, { startedAt: Date.now(), exitCode: 0 }));
      return { ended, exited: true, stop(): void {}, control(): void {} };
    };
    return { launch, measure: () => launcher.measure() };
  }

  async conclude(job: FleetJob, end: AttemptResult): Promise<JobResult> {
    const attempted = end.result;
    const unpublished = job.writesOutput && attempted.outcome === 'ok' && attempted.output === null;
    const result = unpublished ? await this.#publish(job, end) : attempted;
    return {
      ...result,
      output: result.output && workspacePath(this.#workspace, result.output),
      log: workspacePath(this.#workspace, spiderLogFile(this.#run.logDir, job.spider)),
    };
  }

  async #publish(job: FleetJob, end: AttemptResult): Promise<JobResult> {
    const place = this.placeOf(job);
    try {
      const { spiders, config, definitionOf } = this.#plan.source.loaded;
      const isDefined = spiders.some(({ name }) => name === job.spider);
      const { safetyChecks = {} } = isDefined ? await definitionOf(job.spider) : config;
      return await (await import('./command-output.js')).deliverOutput(place, end, safetyChecks);
    } catch (error) {
      const detail = errorMessage(explainStorageFault(error, place.folder));
      return { ...end.result, outcome: 'failed', reason: 'exit', detail };
    }
  }

  placeOf({ spider, incremental }: FleetJob): OutputPlace {
    const { project, id, trial } = this.#run.row;
    const folder = spiderDataDir(this.#workspace, project, spider);
    return {
      project,
      folder,
      incremental,
      file: commandOutputFile(this.#workspace, project, spider),
      run: id,
      trial: trial === 1,
    };
  }
}
