import type { CrawlProfile, Finding, PastCrawl } from '../../model/crawl-profile.js';
import type { SafetyChecks } from '../../model/definition.js';
import type { CheckName } from '../../model/warnings.js';
import type { Baseline } from './baseline.js';

export interface CheckInput {
  readonly crawl: CrawlProfile;
  /** Each crawl gives only the items that are new. */
  readonly incremental: boolean;
  readonly limits: SafetyChecks;
  /** Newest first. */
  readonly history: readonly PastCrawl[];
  /** What this crawl is to be compared with, for one check or one field. */
  baseline(check: CheckName, field?: string): Baseline;
}

const FEWEST_REPLACED = 3;

/** Whether a bad crawl would take the place of good data. An incremental one does if it is mostly changed items. */
export function replacesItems({ incremental, crawl: { counts, repeats } }: CheckInput): boolean {
  return !incremental || (repeats?.revisited ?? 0) >= Math.max(FEWEST_REPLACED, counts.items / 2);
}

/** A pure function. A crawl about which it finds nothing may become part of the baseline. */
export type Check = (input: CheckInput) => Finding[];
