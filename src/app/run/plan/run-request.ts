import type { Definition } from '../../../model/definition.js';
import type { ListOrder } from '../../../model/page-lists.js';
import type { RunOptions } from '../../../model/runs.js';
import type { EarlierRun } from './earlier-run.js';
import type { SpiderSource } from './spider-source.js';

export interface ResumeRequest {
  /** Also run what failed. */
  readonly failed: boolean;
  /** Start a new run if the earlier one began longer ago than this. */
  readonly withinSeconds?: number | undefined;
  /** This run, rather than the latest. */
  readonly run?: string | undefined;
  /** Of its spiders, run these alone, whether they failed or were cut off. The others keep their record. */
  readonly spiders?: ReadonlySet<string> | undefined;
}

/** A run that went on record before its plan was made, for its `beforeRun` hook. */
export interface BegunRun {
  readonly id: string;
  readonly earlier: EarlierRun;
}

export interface RunRequest {
  readonly project: string;
  /** Absent for the project's active spiders. */
  readonly names?: readonly string[] | undefined;
  readonly options?: RunOptions;
  /** The cluster to use unless the options, or those of a resumed run, say where to run. */
  readonly defaultCluster?: string | undefined;
  readonly begun?: BegunRun | undefined;
  readonly resume?: ResumeRequest | undefined;
  /** The run that has stood in the queue for this request. With `ownCrawl` it waits for a spider that another run has. */
  readonly queued?: { readonly run: string; readonly ownCrawl: boolean } | undefined;
  /** Makes the run a trial, whose crawls stop at this many items and are not published. */
  readonly limit?: number | undefined;
  /** Makes the names jobs on lists of URLs. Like a trial, such a run leaves no mark on the spiders' history. */
  readonly lists?: { readonly source: SpiderSource; orderFor(job: string): ListOrder };
  /** Changes each definition for this run alone. */
  readonly adaptDefinition?: (definition: Definition) => Definition;
}

/** A batch, or a trial with a limit. Someone is waiting for it, and it has no hooks, notifications or history. */
export function isOneOff({ limit, lists }: RunRequest): boolean {
  return limit !== undefined || lists !== undefined;
}

/** A one-off or a variant. What it finds is not delivered or notified, and says nothing of a spider's health. */
export function isTrial(plan: {
  readonly request: RunRequest;
  readonly options: { readonly variant?: unknown };
}): boolean {
  return isOneOff(plan.request) || Boolean(plan.options.variant);
}
