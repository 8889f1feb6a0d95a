import { explainStorageFault } from '../../../errors/storage-fault.js';
import { errorMessage } from '../../../errors/user-error.js';
import type { JobOutput } from '../../../fleet/job-output.js';
import type { AttemptResult, FleetJob, LaunchedJob, Launcher } from '../../../fleet/launcher.js';
import { loggedBy, saysAnything } from '../../../fleet/scrapy/logged-by.js';
import { SpiderLog } from '../../../fleet/spider-log.js';
import type { CrawlCounts } from '../../../model/crawl-counts.js';
import type { CrawlOrder, CrawlReport, CrawlResult } from '../../../model/crawl-messages.js';
import type { JobResult } from '../../../model/jobs.js';
import type { LoggedCrawl } from '../../../model/logged-crawl.js';
import type { JudgedBy } from '../../../model/warnings.js';
import { spiderDataDir, spiderLogFile, type Workspace, workspacePath } from '../../../model/workspace.js';
import { keepUnfinished, withJobdirAdvice } from '../../../publish/commands/unfinished-attempt.js';
import { clearOutput } from '../../../publish/files/leftovers.js';
import { publish } from '../../../publish/publish.js';
import type { OutputRequest } from '../../../publish/request.js';
import { printable, withoutPasswords } from '../../../text/printable.js';
import { commandOutputFile } from '../plan/job-maker.js';
import type { RunPlan } from '../plan/plan-run.js';
import type { OpenRun } from '../record/open-run.js';

export type OutputPlace = Omit<OutputRequest, 'from' | 'limits' | 'loggedCounts' | 'logged' | 'keptAs'>;

/** The result of a job whose crawl was published after its process had ended. */
export function withCrawlResult(
  result: JobResult,
  { counts, output, failure, changes = null, warnings = [] }: CrawlResult,
): JobResult {
  const judgedBy: JudgedBy = result.judgedBy === 'log' ? 'log' : 'crawl';
  const published = { ...result, items: counts.items, output, changes, warnings, judgedBy };
  return failure ? { ...published, outcome: 'failed', ...failure } : published;
}

/** Connects a run's jobs to the spiders' data: what a crawler is told, and what becomes of a command's output. */
export class JobData {
  readonly #workspace: Workspace;
  readonly #plan: RunPlan;
  readonly #run: OpenRun;
  /** Until an attempt has fetched a page, the old checkpoint may still be there. After that, a retry continues. */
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
      fresh: this.#stillFresh.has(spider),
      limit: request.limit ?? null,
      replay: this.#plan.options.replay,
      watchesOutages: this.#plan.fleet.settings.outageWait > 0,
      list: request.lists?.orderFor(spider),
    };
  }

  /** The launcher, with `{output}` made ready before each command that writes to it. */
  preparing(launcher: Launcher): Launcher {
    const launch = async (job: FleetJob, output: JobOutput): Promise<LaunchedJob> => {
      const published = await this.prepare(job);
      if (!published) return launcher.launch(job, output);
      output.takeReport(published);
      const ended = Promise.resolve(output.judge(job, { startedAt: Date.now(), exitCode: 0 }));
      return { ended, exited: true, stop(): void {}, control(): void {} };
    };
    return { launch, measure: () => launcher.measure() };
  }

  /** Returns the result instead if this run has published the spider already, and only failed to record it. */
  async prepare(job: FleetJob): Promise<CrawlReport | null> {
    if (!job.writesOutput) return null;
    const place = this.placeOf(job);
    const published = await publish({ from: 'interrupted', ...place });
    if (!published) clearOutput(place.file, place.incremental);
    return published && { type: 'result', ...published };
  }

  async conclude(job: FleetJob, end: AttemptResult): Promise<JobResult> {
    const isPending = end.unchecked && end.result.outcome === 'ok';
    const attempted = isPending ? await this.#publishCrawl(job, end.result, end.unchecked) : end.result;
    if (attempted.pages) this.#stillFresh.delete(job.spider);
    const logged = loggedBy(job, end.logged ?? null);
    const isOk = attempted.outcome === 'ok';
    const unchecked = isOk && attempted.output === null && (job.writesOutput || saysAnything(logged));
    const result = unchecked ? await this.#check(job, attempted, logged) : withJobdirAdvice(attempted, logged);
    // An attempt that reached nothing in an outage must not replace what the one before it left.
    const wasInVain = attempted.reason === 'outage' && end.contact?.answered === 0 && !logged?.resumed;
    if (!isOk && !wasInVain && (job.writesOutput || logged?.hasJobdir)) keepUnfinished(this.placeOf(job).file, logged);
    return {
      ...result,
      output: result.output && workspacePath(this.#workspace, result.output),
      log: workspacePath(this.#workspace, spiderLogFile(this.#run.logDir, job.spider)),
    };
  }

  /** What the crawler would have done itself, had no page gone unanswered. */
  async #publishCrawl(job: FleetJob, result: JobResult, counts: CrawlCounts): Promise<JobResult> {
    const { finishCrawl } = await import('../../../crawl/finish-crawl.js');
    const lines: string[] = [];
    const crawl = await finishCrawl(
      { order: await this.orderFor(job), publish, say: (line) => lines.push(line) },
      counts,
    );
    const failure = crawl.failure && { ...crawl.failure, detail: printable(withoutPasswords(crawl.failure.detail)) };
    if (failure) lines.push(failure.detail);
    // The job's own log has told of any fault of the disk.
    const log = new SpiderLog(spiderLogFile(this.#run.logDir, job.spider), () => {});
    log.append(Buffer.from(lines.map((line) => `${line}\n`).join('')));
    log.close();
    return { ...withCrawlResult(result, { ...crawl, failure }), exitCode: failure ? 1 : 0 };
  }

  async #check(job: FleetJob, result: JobResult, logged: LoggedCrawl | null): Promise<JobResult> {
    const place = this.placeOf(job);
    try {
      const { spiders, config, definitionOf } = this.#plan.source.loaded;
      const isDefined = spiders.some(({ name }) => name === job.spider);
      const { safetyChecks: limits = {} } = isDefined ? await definitionOf(job.spider) : config;
      const loggedCounts = logged?.counts ?? null;
      const incremental = place.incremental || loggedCounts?.incremental === true;
      const crawl = { ...place, incremental, limits };
      if (job.writesOutput || !logged) {
        const keptAs = this.#plan.options.variant && `${place.run}.jsonl`;
        return withCrawlResult(result, await publish({ from: 'output', ...crawl, loggedCounts, logged, keptAs }));
      }
      const isScrapai = /\bscrapai\b/.test(job.template ?? '');
      const judged = withCrawlResult(result, await publish({ from: 'log', ...crawl, logged, isScrapai }));
      return { ...judged, judgedBy: 'log', items: loggedCounts ? judged.items : result.items };
    } catch (error) {
      const detail = errorMessage(explainStorageFault(error, place.folder));
      return { ...result, outcome: 'failed', reason: 'exit', detail };
    }
  }

  placeOf({ spider, incremental }: FleetJob): OutputPlace {
    const { project, id, trial } = this.#run.row;
    const folder = spiderDataDir(this.#workspace, project, spider);
    return {
      project,
      spider,
      folder,
      incremental,
      file: commandOutputFile(this.#workspace, project, { spider, incremental }, this.#plan.options),
      run: id,
      trial: trial === 1,
    };
  }
}
