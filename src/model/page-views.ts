// Stored pages as commands and routes show them. Times are ISO 8601.
import type { JobResult } from './jobs.js';
import type { ListTally, RetentionPolicy } from './page-lists.js';

export interface PageHead {
  readonly project: string;
  /** Null for a listed page. */
  readonly spider: string | null;
  readonly url: string;
  readonly title: string | null;
  readonly tags: readonly string[];
  readonly policy: RetentionPolicy;
  readonly language: string | null;
  readonly storedAt: string;
  readonly fetchedAt: string;
  readonly gone: boolean;
}

export interface StoredPage extends PageHead {
  readonly finalUrl: string;
  readonly text: string;
  readonly markdown: string | null;
}

export interface PageHit extends PageHead {
  /** Higher is better. It means nothing between queries. */
  readonly score: number;
  /** Plain text. */
  readonly snippet: string;
}

export interface PageCounts {
  readonly listed: number;
  /** As far as search and recrawl have indexed them. */
  readonly fromSpiders: number;
  /** Of the listed pages. */
  readonly gone: number;
  readonly bytes: number;
  readonly byPolicy: readonly [string, number][];
  readonly byTag: readonly [string, number][];
  readonly byDay: readonly [string, number][];
}

export interface PageStats extends Pick<PageCounts, 'listed' | 'fromSpiders' | 'gone' | 'bytes'> {
  readonly policies: readonly { readonly policy: string; readonly pages: number }[];
  readonly topTags: readonly { readonly tag: string; readonly pages: number }[];
  /** Listed pages by the local day of their last fetch, over the last seven days, newest first. */
  readonly recentActivity: readonly { readonly date: string; readonly pages: number }[];
}

export interface FailedUrl {
  readonly url: string;
  readonly reason: string | null;
}

export interface ListJobReport extends Pick<JobResult, 'outcome' | 'reason' | 'detail' | 'log'> {
  readonly project: string;
  readonly run: string;
  readonly job: string;
  /** Every URL has a result. Otherwise the same command continues it. */
  readonly finished: boolean;
}

/** The document of `batch --json` and `recrawl --json`. Counts include what an interrupted start had done. */
export interface ListReport {
  readonly finished: boolean;
  readonly exitStatus: number;
  readonly counts: ListTally & { readonly stored: number; readonly left: number };
  /** These two are of this start alone. */
  readonly seconds: number;
  readonly urlsPerSecond: number;
  readonly meanMilliseconds: number | null;
  /** The first 20. */
  readonly failures: readonly FailedUrl[];
  readonly failedFile: string | null;
  readonly jobs: readonly ListJobReport[];
  /** Faults of the run itself, such as a full disk. */
  readonly errors: readonly string[];
}
