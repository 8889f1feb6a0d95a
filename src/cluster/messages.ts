// What a submitter and a worker say to each other. Queued jobs and results are stored, so keys must not be renamed.

import type { AttemptResult, FleetJob } from '../fleet/launcher.js';
import type { MachineLoad, MemoryNeed } from '../fleet/policy/admission.js';
import type { WorkerFacts } from '../model/cluster.js';
import type { Contact } from '../model/contact.js';
import type { CrawlCounts } from '../model/crawl-counts.js';
import type { CrawlOrder } from '../model/crawl-messages.js';
import type { ExplainedOutcome, JobProgress } from '../model/jobs.js';
import type { StopPolicy } from '../model/stop-policy.js';

/** All that a worker needs to run one attempt, except the spider's state, which travels as a `ChunkedFile`. */
export interface Assignment {
  readonly project: string;
  readonly spider: string;
  readonly run: string;
  readonly work: { readonly template: string } | Pick<CrawlOrder, 'definition' | 'fresh' | 'limit'>;
  /** With `${NAME}` as it was written, which the worker replaces from its own environment. */
  readonly variables?: FleetJob['variables'];
  readonly scrapy?: boolean | undefined;
  readonly cloudflare: boolean;
  readonly incremental: boolean;
  readonly memory: MemoryNeed;
  readonly timeoutSeconds: number;
  readonly stallSeconds: number;
  readonly maxMemoryMb: number;
  readonly stopPolicy: StopPolicy;
}

/** A job that goes on from its own checkpoint must not discard it. */
export function continuing(assignment: Assignment): Assignment {
  return 'template' in assignment.work ? assignment : { ...assignment, work: { ...assignment.work, fresh: false } };
}

/** A file that waits in the database, in compressed chunks: a spider's state, or a command's output. */
export interface ChunkedFile {
  readonly name: string;
  readonly chunks: number;
  readonly bytes: number;
}

/** The name of the state that a job began with. A file of any other name comes from a worker. */
export const SUBMITTED_FILE = 'submitted';

/** The whole of what the submitter wants now, so that a worker that takes over needs no history. */
export interface Control {
  readonly stop: { readonly reason: ExplainedOutcome; readonly killWithinMs: number | null } | null;
  readonly paused: boolean;
  readonly pagesPerSecond: number | null;
}

export const NO_CONTROL: Control = { stop: null, paused: false, pagesPerSecond: null };

/** A notification to submitters is one of these and a spider's name. One to workers is a queue's name or a job's id. */
export type JobEvent = 'output' | 'change';

/** A job's return value, which only the holder of its lock can set. */
export interface Completion {
  readonly end: AttemptResult;
  /** The crawl's final state, or the command's output. */
  readonly parcel: ChunkedFile | null;
  /** Of a built-in crawl that reached its end, and awaits its checks. */
  readonly counts: CrawlCounts | null;
  /** Set when the job is handed back because of a fault of the worker's machine. */
  readonly workerFault?: string;
}

export interface Heartbeat extends WorkerFacts {
  readonly load: MachineLoad & { readonly slots: number };
  /** By job id. */
  readonly jobs: Readonly<Record<string, JobProgress & { readonly contact?: Contact | undefined }>>;
}
