// Lists of URLs, which batch and recrawl hand to the crawler, and where their pages are kept.
import { join } from 'node:path';
import type { Workspace } from './workspace.js';

/** `permanent`, `session_only` or `30_days`, as Crawl4AI's RAG server spells them. */
export type RetentionPolicy = 'permanent' | 'session_only' | `${number}_days`;

export interface Labels {
  readonly tags: readonly string[];
  /** Null keeps a stored page's policy, and makes a new page permanent. */
  readonly policy: RetentionPolicy | null;
}

export interface ListEntry {
  readonly url: string;
  /** The operator named it, so it may be a private address. */
  readonly trusted: boolean;
  /** Null when the page is only to be refreshed. */
  readonly labels: Labels | null;
}

/** What turns a crawl order into a job on a list. */
export interface ListOrder {
  readonly file: string;
  /** Which of the file's lists. */
  readonly name: string;
  /** A checkpoint continues only under the same key. */
  readonly key: string;
  /** The spider whose pages these are, or null for listed pages. */
  readonly spider: string | null;
  /** That spider's, as its crawls have it. */
  readonly definitionHash?: string | undefined;
  /** Pages in any other language are skipped. Empty takes all. */
  readonly languages: readonly string[];
  /** The route of a RAG server that is to fetch and store the pages in our place. */
  readonly api: string | null;
}

/** What became of one entry. */
export type ListResult = 'new' | 'changed' | 'unchanged' | 'sent' | 'gone' | 'skipped' | 'failed';

export interface ListTally extends Record<ListResult, number> {
  total: number;
}

export function emptyTally(): ListTally {
  return { total: 0, new: 0, changed: 0, unchanged: 0, sent: 0, gone: 0, skipped: 0, failed: 0 };
}

export function storedIn(tally: ListTally): number {
  return tally.new + tally.changed + tally.unchanged + tally.sent;
}

export function settledIn(tally: ListTally): number {
  return storedIn(tally) + tally.gone + tally.skipped + tally.failed;
}

/** No spider's name starts with @. */
export function pageStoreFile(workspace: Workspace, project: string): string {
  return join(workspace.dataDir, project, '@pages', 'pages.db');
}

export function vectorStoreFile(workspace: Workspace, project: string): string {
  return join(workspace.dataDir, project, '@pages', 'vectors.db');
}

/** Holds a folder for each job that has not finished. */
export function listCheckpointsDir(workspace: Workspace, project: string): string {
  return join(workspace.dataDir, project, '@pages', 'unfinished');
}
