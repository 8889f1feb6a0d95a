import type { CrawlControl, CrawlReport } from '../model/crawl-messages.js';
import type { MachineLoad, MemoryNeed } from './policy/admission.js';

export type OutputStream = 'stdout' | 'stderr';

/** One spider's place in a run. */
export interface FleetJob {
  readonly spider: string;
  readonly seq: number;
  /** The shell command, ready to run, or null for our own crawler. */
  readonly command: string | null;
  /** The Command column of the job log. */
  readonly loggedCommand: string;
  /** Whether the command writes its items to `{output}`. */
  readonly writesOutput: boolean;
  readonly cloudflare: boolean;
  readonly incremental: boolean;
  readonly hosts: readonly string[];
  readonly timeoutSeconds: number;
  readonly memory: MemoryNeed;
  readonly lastSeconds: number | null;
}

export interface JobExit {
  readonly exitCode: number | null;
  readonly signal: string | null;
  /** Why it never ran. */
  readonly startError: string | null;
  /** The machine that ran it, if not this one. */
  readonly host?: string;
}

export interface JobObserver {
  /** A promise asks for no more output until it resolves. */
  output(stream: OutputStream, chunk: Buffer): Promise<void> | undefined;
  report(report: CrawlReport): void;
  memory(megabytes: number): void;
}

export interface LaunchedJob {
  /** Resolves only when nothing of the job is left running. */
  readonly ended: Promise<JobExit>;
  /** Once its own process has exited, nothing that we do can be the reason for its result. */
  readonly exited: boolean;
  stop(killWithinMs?: number): void;
  control(control: CrawlControl): void;
}

/** Where jobs run. */
export interface Launcher {
  launch(job: FleetJob, observer: JobObserver): Promise<LaunchedJob>;
  /** Also tells each running job's observer how much memory it uses. */
  measure(): Promise<MachineLoad>;
}
