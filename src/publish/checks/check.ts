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

/** A pure function. A crawl about which it finds nothing may become part of the baseline. */
export type Check = (input: CheckInput) => Finding[];
