import type { Readable } from 'node:stream';
import { builtProgram } from '../machine/processes/built-programs.js';
import type { JobProcess, ProcessSpec } from '../machine/processes/job-process.js';
import type { ProcessKeeper } from '../machine/processes/process-keeper.js';
import type { MachineGauge } from '../machine/resources/machine-gauge.js';
import { CRAWLER_NODE_FLAGS, type CrawlControl, type CrawlOrder, type CrawlReport } from '../model/crawl-messages.js';
import type { StopPolicy } from '../model/stop-policy.js';
import type { FleetJob, JobObserver, LaunchedJob, Launcher, OutputStream } from './launcher.js';
import { LineSplitter } from './line-splitter.js';
import type { MachineLoad } from './policy/admission.js';

export interface LocalLauncherOptions {
  readonly keeper: ProcessKeeper;
  readonly gauge: MachineGauge;
  readonly cwd: string;
  readonly env: ProcessSpec['env'];
  /** `--memory`: the jobs are kept within this, as if it were all that the machine had. */
  readonly memoryCapMb: number | null;
  readonly measuresCpu: boolean;
  orderFor(job: FleetJob): Promise<CrawlOrder>;
  /** For jobs that do not all end by the keeper's own policy. */
  stopPolicyFor?(job: FleetJob): StopPolicy;
}

/** Runs each job as a child process of this one. */
export class LocalLauncher implements Launcher {
  readonly #options: LocalLauncherOptions;
  readonly #running = new Map<JobProcess, JobObserver>();

  constructor(options: LocalLauncherOptions) {
    this.#options = options;
  }

  async launch(job: FleetJob, observer: JobObserver): Promise<LaunchedJob> {
    const { keeper, cwd, env } = this.#options;
    const order = job.command === null ? await this.#options.orderFor(job) : null;
    const child = keeper.spawn(
      job.command === null
        ? { file: process.execPath, args: [...CRAWLER_NODE_FLAGS, builtProgram('crawler')], cwd, env, converses: true }
        : { file: '/bin/sh', args: ['-c', job.command], cwd, env, converses: false },
      this.#options.stopPolicyFor?.(job),
    );
    const [stdout, stderr, reports] = child.outputs;
    forwardOutput(stdout, 'stdout', observer);
    forwardOutput(stderr, 'stderr', observer);
    if (reports) forwardReports(reports, observer);
    const tell = (message: CrawlOrder | CrawlControl): void => {
      if (child.stdin?.writable) child.stdin.write(`${JSON.stringify(message)}\n`);
    };
    if (order) tell(order);

    this.#running.set(child, observer);
    return {
      ended: child.ended.finally(() => this.#running.delete(child)),
      get exited(): boolean {
        return child.exited;
      },
      stop: (_reason, killWithinMs) => child.stop(killWithinMs),
      control(control): void {
        if (order) tell(control);
        else if (control.type !== 'speed') child.freeze(control.type === 'pause');
      },
    };
  }

  async measure(): Promise<MachineLoad> {
    const { keeper, gauge, memoryCapMb, measuresCpu } = this.#options;
    const room = await gauge.memory();
    const snapshot = this.#running.size > 0 ? keeper.snapshot() : [];
    let usedMb = 0;
    for (const [child, observer] of this.#running) {
      const megabytes = child.memoryMb(snapshot);
      if (megabytes !== null) observer.memory(megabytes);
      usedMb += megabytes ?? 0;
    }
    const capMb = memoryCapMb ?? Number.POSITIVE_INFINITY;
    return {
      totalMb: Math.min(room.totalMb, capMb),
      availableMb: Math.min(room.availableMb, capMb - usedMb),
      idleCores: measuresCpu ? gauge.idleCores() : 0,
    };
  }
}

function forwardOutput(source: Readable | null | undefined, stream: OutputStream, observer: JobObserver): void {
  source?.on('data', (chunk: Buffer) => {
    const ready = observer.output(stream, chunk);
    if (!ready) return;
    source.pause();
    void ready.then(() => source.resume());
  });
}

function forwardReports(source: Readable, observer: JobObserver): void {
  const splitter = new LineSplitter();
  source.on('data', (chunk: Buffer) => {
    for (const line of splitter.take(chunk)?.toString().split('\n') ?? []) {
      if (line) observer.report(JSON.parse(line) as CrawlReport);
    }
  });
}
