import type { Contact } from '../model/contact.js';
import type { CrawlCounts } from '../model/crawl-counts.js';
import type { CrawlControl } from '../model/crawl-messages.js';
import type { ExplainedOutcome, JobProgress, JobResult } from '../model/jobs.js';
import type { LoggedCrawl } from '../model/logged-crawl.js';
import type { SpiderLimits } from '../model/project.js';
import type { JobVariable } from './job-inputs.js';
import type { JobOutput } from './job-output.js';
import type { MachineLoad, MemoryNeed } from './policy/admission.js';
import type { Timed } from './policy/deadline.js';

/** How often a launcher's `measure` is called. */
export const WATCH_MS = 250;

export type OutputStream = 'stdout' | 'stderr';

/** One spider's place in a run. */
export interface FleetJob extends Timed {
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
  /** Those of the spider's own that no flag overrides. */
  readonly limits?: SpiderLimits | undefined;
  readonly variables?: readonly JobVariable[] | undefined;
  /** Scrapy is to load our plugin. */
  readonly scrapy?: boolean | undefined;
  readonly memory: MemoryNeed;
}

export interface AttemptResult {
  readonly result: JobResult;
  readonly startedAt: number;
  readonly stdoutBytes: number;
  /** The worker that ran it. */
  readonly host?: string | undefined;
  /** The kernel's limit that kept it from starting. */
  readonly blockedBy?: string | undefined;
  /** What a Scrapy child logged. */
  readonly logged?: LoggedCrawl | null;
  /** Absent for a command that tells nothing of its requests. */
  readonly contact?: Contact | undefined;
  /** Of a built-in crawl that lost pages to the network, and has yet to be checked and published. */
  readonly unchecked?: CrawlCounts | undefined;
}

/** How a running job is doing. Its seconds leave out pauses. */
export interface JobFigures extends Pick<JobProgress, 'seconds' | 'pages' | 'items' | 'memoryMb' | 'slowed'> {
  readonly peakMemoryMb?: number | null;
  readonly contact?: Contact | undefined;
}

export interface LaunchedJob {
  /** Resolves only when nothing of the job is left running. */
  readonly ended: Promise<AttemptResult>;
  readonly figures?: JobFigures | undefined;
  /** Why it is being stopped, where the launcher may have a reason of its own, such as a timeout. */
  readonly stoppedFor?: ExplainedOutcome | null;
  /** Once its own process has exited, nothing that we do can be the reason for its result. */
  readonly exited: boolean;
  stop(reason: ExplainedOutcome, killWithinMs: number): void;
  control(control: CrawlControl): void;
}

/** Where jobs run. A launcher times its jobs, keeps them within their limits, and judges them. */
export interface Launcher {
  /** Which jobs it has room for now, or null for none. Without it, admission alone decides. */
  openings?(): ((job: FleetJob) => boolean) | null;
  launch(job: FleetJob, output: JobOutput): Promise<LaunchedJob>;
  /** Called a few times a second. It also brings each running job's figures up to date. */
  measure(): Promise<MachineLoad>;
}
