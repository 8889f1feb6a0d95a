import type { Contact } from './contact.js';
import type { CrawlChanges, CrawlCounts } from './crawl-counts.js';
import type { Definition } from './definition.js';
import type { FailureReason, Slowdown } from './jobs.js';
import type { ListOrder } from './page-lists.js';
import type { Warning } from './warnings.js';
import type { Workspace } from './workspace.js';

export const REPORT_DESCRIPTOR = 3;

/** Later versions have other defaults, and lack some of these flags. */
const NODE_20_FLAGS = [
  // It optimises code so eagerly that compiling takes a fifth of a crawl's CPU.
  '--interrupt-budget=400000',
  '--baseline-batch-compilation-threshold=65536',
  // It shrinks a waiting crawler's heap in several collections, where one does nearly as much.
  '--memory-reducer-single-gc',
];

export const CRAWLER_NODE_FLAGS: readonly string[] = [
  '--max-semi-space-size=4',
  // One large page would lead V8 to put parts of every later page in the old generation, where each keeps its page alive.
  '--no-allocation-site-pretenuring',
  // A crawler has one core's worth of work, and helper threads only add to its CPU time and memory.
  '--single-threaded-gc',
  // Between full collections, V8 would let the heap grow fourfold with pages that are done with.
  '--heap-growing-percent=130',
  ...(process.versions.node.startsWith('20.') ? NODE_20_FLAGS : []),
];

export interface CrawlOrder {
  readonly workspace: Workspace;
  readonly project: string;
  /** A crawl that this run has already published is reported again, not repeated. */
  readonly run: string;
  /** Validated, with the project's defaults merged in. */
  readonly definition: Definition;
  /** Discard the page checkpoint first. */
  readonly fresh: boolean;
  /** A trial stops at this many items, in scratch state, and is never published. */
  readonly limit: number | null;
  /** Fetch this list into the project's page store, in place of the definition's own URLs. */
  readonly list?: ListOrder | undefined;
  /** Take every answer from the spider's archive. */
  readonly replay?: boolean | undefined;
  /** On a worker: keep the crawl in this folder, and leave its checks and publishing to the submitter. */
  readonly workerFolder?: string;
  /** Leave a crawl that lost pages to the network unchecked: the run knows whether the fault was its own. */
  readonly watchesOutages?: boolean;
}

export type CrawlControl =
  /** Null returns to the definition's own rate. */
  | { readonly type: 'speed'; readonly pagesPerSecond: number | null }
  | { readonly type: 'pause' }
  | { readonly type: 'unpause' };

export interface CrawlFailure {
  readonly reason: FailureReason;
  /** One line with the cause and, where there is one, the remedy. */
  readonly detail: string;
}

/** What became of a crawl that ended by itself. */
export interface CrawlResult {
  readonly counts: CrawlCounts;
  /** The absolute path of the file that holds the items. */
  readonly output: string | null;
  readonly failure: CrawlFailure | null;
  /** For a built-in crawl that was published or held. */
  readonly changes?: CrawlChanges | null;
  readonly warnings?: readonly Warning[];
  readonly contact?: Contact;
  /** It is still a checkpoint, for the run to publish or to continue. */
  readonly isUnchecked?: boolean;
}

export type CrawlReport =
  /** About once a second while it changes, less often otherwise, and before a stopped crawl exits. */
  | {
      readonly type: 'progress';
      readonly counts: CrawlCounts;
      readonly queued: number;
      readonly slowed?: Slowdown;
      readonly contact?: Contact;
    }
  /** Once, when the crawl ends by itself. The process then exits 0, or 1 after a failure. */
  | ({ readonly type: 'result' } & CrawlResult);
