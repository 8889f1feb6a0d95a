import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { systemClock as clock } from '../machine/clock.js';
import { builtProgram } from '../machine/processes/built-programs.js';
import type { JobProcess, ProcessSpec } from '../machine/processes/job-process.js';
import type { ProcessKeeper } from '../machine/processes/process-keeper.js';
import { scrapyEnvironment } from '../machine/python-environment.js';
import type { MachineGauge } from '../machine/resources/machine-gauge.js';
import { ProcessLimits } from '../machine/resources/process-limits.js';
import { CRAWLER_NODE_FLAGS, type CrawlControl, type CrawlOrder } from '../model/crawl-messages.js';
import type { StopPolicy } from '../model/stop-policy.js';
import { runtimeDir } from '../model/workspace.js';
import { parseCrawlReport } from './crawl-report.js';
import { resolveVariables } from './job-inputs.js';
import type { JobOutput } from './job-output.js';
import {
  type AttemptResult,
  type FleetJob,
  type LaunchedJob,
  type Launcher,
  type OutputStream,
  WATCH_MS,
} from './launcher.js';
import { LineSplitter } from './line-splitter.js';
import { LocalJob } from './local-job.js';
import type { MachineLoad } from './policy/admission.js';
import type { JobLimits } from './policy/job-limits.js';

/** A scan costs by the process, so hundreds of them are scanned less often than the machine is measured. */
const SCAN_REST_MS_PER_PROCESS = 5;
const LONGEST_SCAN_REST_MS = 1500;

export interface LocalLauncherOptions {
  readonly keeper: ProcessKeeper;
  readonly gauge: MachineGauge;
  readonly cwd: string;
  readonly env: ProcessSpec['env'];
  /** `--memory`: the jobs are kept within this, as if it were all that the machine had. */
  readonly memoryCapMb: number | null;
  readonly measuresCpu: boolean;
  orderFor(job: FleetJob): Promise<CrawlOrder>;
  /** Which run, project and spider the job belongs to, for its environment. */
  runVariablesOf?(job: FleetJob): ProcessSpec['env'];
  limitsFor(job: FleetJob): JobLimits;
  /** For jobs that do not all end by the keeper's own policy. */
  stopPolicyFor?(job: FleetJob): StopPolicy;
}

/** Runs each job as a child process of this one. */
export class LocalLauncher implements Launcher {
  readonly #options: LocalLauncherOptions;
  readonly #limits = new ProcessLimits();
  readonly #running = new Map<JobProcess, LocalJob>();
  #nextScanAt = 0;

  constructor(options: LocalLauncherOptions) {
    this.#options = options;
  }

  async launch(job: FleetJob, output: JobOutput): Promise<LaunchedJob> {
    const { keeper, cwd } = this.#options;
    const env = environmentOf(job, output, cwd, { ...this.#options.env, ...this.#options.runVariablesOf?.(job) });
    const order = job.command === null ? await this.#options.orderFor(job) : null;
    const child = keeper.spawn(
      order
        ? crawlerProcess(order, cwd, env)
        : { file: '/bin/sh', args: ['-c', job.command ?? ''], cwd, env, converses: false },
      this.#options.stopPolicyFor?.(job),
    );
    const [stdout, stderr, reports] = child.outputs;
    forwardOutput(stdout, 'stdout', output);
    forwardOutput(stderr, 'stderr', output);
    if (reports) forwardReports(reports, output);
    const tell = (message: CrawlOrder | CrawlControl): void => {
      if (child.stdin?.writable) child.stdin.write(`${JSON.stringify(message)}\n`);
    };
    if (order) tell(order);
    const control = (message: CrawlControl): void => {
      if (order) tell(message);
      else if (message.type !== 'speed') child.freeze(message.type === 'pause');
    };
    const limits = this.#options.limitsFor(job);
    const complete = (end: AttemptResult): Promise<AttemptResult> => withFeedProfile(job, end, cwd);
    const launched = new LocalJob(job, { child, output, control, complete, clock, limits, watchMs: WATCH_MS });
    const forget = (): boolean => this.#running.delete(child);
    this.#running.set(child, launched);
    child.ended.then(forget, forget);
    return launched;
  }

  async measure(): Promise<MachineLoad> {
    const { gauge, memoryCapMb, measuresCpu } = this.#options;
    const room = await gauge.memory();
    if (clock.now() >= this.#nextScanAt) this.#watchJobs();
    let usedMb = 0;
    for (const launched of this.#running.values()) usedMb += launched.figures.memoryMb ?? 0;
    const capMb = memoryCapMb ?? Number.POSITIVE_INFINITY;
    return {
      totalMb: Math.min(room.totalMb, capMb),
      availableMb: Math.min(room.availableMb, capMb - usedMb),
      ceiling: this.#limits.ceiling(this.#running.size),
      idleCores: measuresCpu ? gauge.idleCores() : 0,
    };
  }

  #watchJobs(): void {
    const snapshot = this.#running.size > 0 ? this.#options.keeper.snapshot() : [];
    this.#nextScanAt = clock.now() + Math.min(snapshot.length * SCAN_REST_MS_PER_PROCESS, LONGEST_SCAN_REST_MS);
    for (const [child, launched] of this.#running) launched.watch(child.memoryMb(snapshot));
  }
}

/** Node 22 and later keep what they compile in that folder, which shortens the start of every later crawler. */
function crawlerProcess({ workspace }: CrawlOrder, cwd: string, env: ProcessSpec['env']): ProcessSpec {
  const cached = { NODE_COMPILE_CACHE: join(runtimeDir(workspace), 'compile-cache'), ...env };
  const args = [...CRAWLER_NODE_FLAGS, builtProgram('crawler')];
  return { file: process.execPath, args, cwd, env: cached, converses: true };
}

function environmentOf(job: FleetJob, output: JobOutput, cwd: string, env: ProcessSpec['env']): ProcessSpec['env'] {
  if (!job.variables && !job.scrapy) return env;
  const { env: own, secrets } = resolveVariables(job.variables ?? [], env);
  output.hide(secrets);
  const all = { ...env, ...own };
  return job.scrapy ? { ...all, ...scrapyEnvironment(cwd, all) } : all;
}

/** A feed of the command's own is on the machine that ran it, which may be a worker. */
async function withFeedProfile(
  { spider, writesOutput }: FleetJob,
  end: AttemptResult,
  cwd: string,
): Promise<AttemptResult> {
  const { logged, result, startedAt } = end;
  if (writesOutput || !logged?.feed?.items || result.outcome !== 'ok') return end;
  const { profileFeed } = await import('../publish/commands/profile-feed.js');
  return { ...end, logged: { ...logged, items: await profileFeed(logged.feed, { spider, cwd, startedAt }) } };
}

export function forwardOutput(source: Readable | null | undefined, stream: OutputStream, output: JobOutput): void {
  source?.on('data', (chunk: Buffer) => {
    const ready = output.take(stream, chunk);
    if (!ready) return;
    source.pause();
    void ready.then(() => source.resume());
  });
}

function forwardReports(source: Readable, output: JobOutput): void {
  const splitter = new LineSplitter();
  source.on('data', (chunk: Buffer) => {
    for (const line of splitter.take(chunk)?.toString().split('\n') ?? []) {
      const report = line && parseCrawlReport(line);
      if (report) output.takeReport(report);
    }
  });
}
