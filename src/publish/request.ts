import type { RecordSettings } from '../dataset/record/records.js';
import type { CrawlCounts } from '../model/crawl-counts.js';
import type { SafetyChecks } from '../model/definition.js';
import type { LoggedCrawl } from '../model/logged-crawl.js';

/** Whose crawl it is. The caller must have the spider to itself. */
export interface SpiderPlace {
  readonly project: string;
  readonly spider: string;
  /** The spider's data folder. */
  readonly folder: string;
}

export interface FinishedCrawl extends SpiderPlace {
  readonly run: string;
  /** A trial's items are written where `inspect` finds them, and are never published. */
  readonly trial: boolean;
  /** The spider is set to give only new items, even if this first crawl of it gave them all. */
  readonly incremental: boolean;
  readonly limits: SafetyChecks;
}

/** A built-in crawl, made here or on a worker, whose items are in the spider's crawl.db. */
export interface CheckpointRequest extends FinishedCrawl {
  readonly from: 'checkpoint';
  readonly counts: CrawlCounts;
  readonly cleansUrls: boolean;
}

/** The file that a command wrote to `{output}`. */
export interface OutputRequest extends FinishedCrawl {
  readonly from: 'output';
  readonly file: string;
  /** What a Scrapy child logged at its end. */
  readonly loggedCounts: CrawlCounts | null;
  readonly logged?: LoggedCrawl | null;
  /** A trial's items are also kept in `trials/` under this name, where the next trial does not replace them. */
  readonly keptAs?: string | undefined;
}

/** A Scrapy command that keeps its own items. It is judged and recorded, and nothing is published. */
export interface LogRequest extends FinishedCrawl {
  readonly from: 'log';
  /** Where `{output}` would be. */
  readonly file: string;
  readonly logged: LoggedCrawl;
  readonly isScrapai: boolean;
}

/** The crawl that the operator accepts. */
export interface HeldRequest extends SpiderPlace {
  readonly from: 'held';
}

/** Before every attempt: whatever a kill left half published. Its result is the crawl that this run has published. */
export interface InterruptedRequest extends SpiderPlace {
  readonly from: 'interrupted';
  readonly run: string;
  /** A half-published crawl of this definition, saved since this time, stands for this run's crawl. */
  readonly adopts?: { readonly definitionHash: string; readonly savedSince: number } | undefined;
  /** For a built-in spider, whose records are then brought up to date for the attempt. */
  readonly record?: RecordSettings | undefined;
}

/** Plain data, so that it can cross to another thread. */
export type PublishRequest = CheckpointRequest | OutputRequest | LogRequest | HeldRequest | InterruptedRequest;
