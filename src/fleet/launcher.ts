import type { CrawlCounts } from '../model/crawl-counts.js';
import type { CrawlControl, CrawlReport } from '../model/crawl-messages.js';
import type { ExplainedOutcome, JobProgress, JobResult } from '../model/jobs.js';
import type { MachineLoad, MemoryNeed } from './policy/admission.js';

export type OutputStream = 'stdout' | 'stderr';

/** One spider's place in a run. */
export interface FleetJob {
  readonly spider: string;
  readonly seq: number;
  /** The shell command, ready to run, or null for our own crawler. */
  readonly command: string | null;
  /** The command before its placeholders were replaced. */
  readonly template: string | null;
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
}

/** Of a job that had no process. */
export const NO_EXIT: JobExit = { exitCode: null, signal: null, startError: null };

export interface AttemptResult {
  readonly result: JobResult;
  readonly startedAt: number;
  readonly stdoutBytes: number;
  /** The worker that ran it. */
  readonly host?: string | undefined;
  /** What a Scrapy child logged at its end. */
  readonly loggedCounts?: CrawlCounts | null;
}

export interface JobObserver {
  /** A promise asks for no more output until it resolves. */
  output(stream: OutputStream, chunk: Buffer): Promise<void> | undefined;
  report(report: CrawlReport): void;
  memory(megabytes: number): void;
  /** How a remote job is doing, in place of `report` and `memory`. */
  relay(progress: JobProgress): void;
}

export interface LaunchedJob {
  /** Resolves only when nothing of the job is left running. A remote job comes back already judged. */
  readonly ended: Promise<JobExit | AttemptResult>;
  /** Once its own process has exited, nothing that we do can be the reason for its result. */
  readonly exited: boolean;
  stop(reason: ExplainedOutcome, killWithinMs: number): void;
  control(control: CrawlControl): void;
}

/** Where jobs run. */
export interface Launcher {
  /** Its jobs are timed, limited and judged where they run, so that all this holds while we are away. */
  readonly isRemote?: boolean;
  /** Which jobs it has room for now, or null for none. Without it, admission alone decides. */
  openings?(): ((job: FleetJob) => boolean) | null;
  launch(job: FleetJob, observer: JobObserver): Promise<LaunchedJob>;
  /** Also tells each running job's observer how much memory it uses. */
  measure(): Promise<MachineLoad>;
}
