import { errorMessage } from '../../errors/user-error.js';
import type { JobResult } from '../../model/jobs.js';
import { withMute } from '../../model/mutes.js';
import type { RunReport } from '../../model/runs.js';
import { isJudged } from '../../model/spider-health.js';
import type { Warning } from '../../model/warnings.js';
import { recountRun } from '../../store/run-records.js';
import type { AfterHooksParts } from '../hooks/after-hooks.js';
import { crawledSpiders } from '../inspect/crawled-spiders.js';
import type { RunPlan } from '../run/plan/plan-run.js';
import { amendJob } from '../run/record/late-warnings.js';
import type { OpenRun } from '../run/record/open-run.js';
import { carryOut, unfinished } from './deliver.js';
import { bySpider, recordDeliveries, type SpiderDeliveries, withDeliveries } from './delivery-warnings.js';
import { mayDeliver, withDestinations } from './plan-delivery.js';
import type { DeliveredSpider } from './send-owed.js';

type Parts = Pick<AfterHooksParts, 'workspace' | 'store' | 'writes' | 'isMuted' | 'notice'>;

/** Jobs that end within this time of each other share one process. */
const GATHER_MS = 2000;
const WATCH_MS = 500;
const BEFORE_DEADLINE_MS = 1000;

/** A live run's deliveries. They go on beside its jobs, one process at a time, and hold no slot. */
export class RunDeliveries {
  readonly #plan: RunPlan;
  readonly #run: OpenRun;
  readonly #parts: Parts;
  readonly #delivers: boolean;
  readonly #stop = new AbortController();
  /** Those whose job has been judged in this run, and of them, those that have not been tried since. */
  readonly #judged = new Set<string>();
  readonly #untried = new Set<string>();
  readonly #tried = new Map<string, SpiderDeliveries>();
  readonly #notes: Warning[] = [];
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<void> = Promise.resolve();
  #isFinishing = false;

  constructor(plan: RunPlan, run: OpenRun, parts: Parts) {
    this.#plan = plan;
    this.#run = run;
    this.#parts = parts;
    const publishes = !run.row.trial && !plan.request.lists;
    this.#delivers = publishes && mayDeliver(parts.workspace, parts.store, plan.project, plan.source.loaded.config);
  }

  jobEnded(result: JobResult): void {
    if (!this.#delivers || !isJudged(result)) return;
    this.#judged.add(result.spider);
    if (result.outcome !== 'ok' || result.output === null) return;
    this.#untried.add(result.spider);
    this.#timer ??= setTimeout(() => this.#sendUntried(), GATHER_MS);
  }

  /** What has not been sent stays owed. */
  stop(): void {
    this.#stop.abort();
  }

  /** Call once the jobs have ended. Tries all that the project owes, and calls `watch` meanwhile. */
  async finish(watch: () => void): Promise<void> {
    if (!this.#delivers) return;
    this.#isFinishing = true;
    clearTimeout(this.#timer);
    const { cutOffs, jobsUntil } = this.#plan.hooks;
    const cutOff = (cutOffs.afterSpider?.at ?? jobsUntil ?? Number.POSITIVE_INFINITY) - BEFORE_DEADLINE_MS;
    const stopIfLate = (): unknown => Date.now() >= cutOff && this.stop();
    const timer = setInterval(() => {
      watch();
      stopIfLate();
    }, WATCH_MS);
    stopIfLate();
    await this.#sending;
    await this.#send(() => crawledSpiders(this.#parts.workspace, this.#plan.project));
    clearInterval(timer);
  }

  /** The report, with the warnings of the deliveries that are still owed. */
  completed(report: RunReport): RunReport {
    const jobs = report.jobs.map((job) => {
      const tried = this.#judged.has(job.spider) && this.#tried.get(job.spider);
      return tried
        ? withMute({ ...job, warnings: withDeliveries(job.warnings, report.project, tried) }, this.#parts)
        : job;
    });
    return { ...report, jobs, warnings: [...report.warnings, ...this.#notes] };
  }

  #sendUntried(): void {
    this.#sending = this.#send(() => [...this.#untried]).then(() => {
      const hasMore = this.#untried.size > 0 && !this.#isFinishing && !this.#stop.signal.aborted;
      this.#timer = hasMore ? setTimeout(() => this.#sendUntried(), GATHER_MS) : undefined;
    });
  }

  async #send(namesOf: () => string[]): Promise<void> {
    const { workspace, store, notice } = this.#parts;
    const { project, source } = this.#plan;
    let spiders: DeliveredSpider[] = [];
    try {
      const names = namesOf();
      spiders = withDestinations(workspace, store, project, source.loaded.config, names);
      const { results, notes } = await carryOut({ workspace, project, spiders }, this.#stop.signal);
      this.#notes.push(...notes.map((message): Warning => ({ check: 'delivery', message })));
      this.#record(bySpider(names, results, true));
    } catch (error) {
      if (!this.#stop.signal.aborted) notice(`Nothing was delivered: ${errorMessage(error)}.`);
      const left = spiders.filter(({ name }) => this.#untried.has(name));
      this.#record(
        bySpider(
          left.map(({ name }) => name),
          unfinished(left, 'the run ended first'),
          true,
        ),
      );
      if (spiders.length === 0) this.#untried.clear();
    }
  }

  #record(tried: ReadonlyMap<string, SpiderDeliveries>): void {
    const { store, writes } = this.#parts;
    const { id: run, project } = this.#run.row;
    const hasFault = (own: SpiderDeliveries | undefined): boolean => own?.results.some(({ fault }) => fault) ?? false;
    const jobs = [...tried].filter(
      ([spider, own]) => this.#judged.has(spider) && [own, this.#tried.get(spider)].some(hasFault),
    );
    for (const [spider, own] of tried) {
      this.#untried.delete(spider);
      this.#tried.set(spider, own);
    }
    writes.add(() => {
      recordDeliveries(store, project, tried);
      for (const [spider, own] of jobs)
        amendJob(store, run, spider, (warnings) => withDeliveries(warnings, project, own));
      if (jobs.length > 0) recountRun(store, run);
    });
  }
}
