import { causeOfFailures, causeOfLoss } from '../dataset/changes.js';
import { hasPages } from '../dataset/held.js';
import type { Dataset } from '../dataset/open-dataset.js';
import { pastCrawls, recordProfile } from '../dataset/profiles.js';
import type { CrawlFailure } from '../model/crawl-messages.js';
import type { CrawlProfile, Finding } from '../model/crawl-profile.js';
import type { Hold } from '../model/held-crawl.js';
import type { Warning } from '../model/warnings.js';
import { runChecks } from './checks/run-checks.js';
import { warningOf, withoutAcceptAdvice } from './checks/wording.js';
import { storedProfile } from './profile/stored-profile.js';
import type { FinishedCrawl } from './request.js';

export interface Judgement {
  readonly warnings: readonly Warning[];
  /** Null when it may be published, or has no file that could be held. */
  readonly hold: Hold | null;
  /** For a crawl that is mostly lost. */
  readonly failure: CrawlFailure | null;
}

/** Compares a crawl with the spider's usual ones, and records it. `crawl` is null for a command that keeps its own items. */
export function judgeCrawl(
  dataset: Dataset,
  request: FinishedCrawl,
  crawl: number | null,
  profile: CrawlProfile,
): Judgement {
  const { run, incremental, limits } = request;
  const findings = runChecks({ crawl: profile, incremental, limits, history: pastCrawls(dataset, { run, crawl }) });
  const breaches = findings.flatMap(({ breach }) => breach ?? []);
  const isLoss =
    crawl !== null && breaches.some(({ check }) => check === 'maxLostRecordsPercentage') && hasPages(dataset, crawl);
  const cause =
    (isLoss ? causeOfLoss(dataset, crawl) : null) ??
    (crawl !== null && breaches.length > 0 ? causeOfFailures(dataset, crawl) : null);
  const told = findings.map(
    (finding): Finding => (finding.breach && cause ? { ...finding, message: `${finding.message}; ${cause}` } : finding),
  );
  recordProfile(dataset, { run, crawl }, storedProfile(profile, findings), told);

  const fatal = findings.find(({ fails }) => fails);
  const others = findings
    .filter(({ breach }) => !breach)
    .toSorted((one, other) => Number(other.holds ?? false) - Number(one.holds ?? false));
  const isHeld = crawl !== null && findings.some(({ holds }) => holds);
  const warnings = told.map((finding) => warningOf(finding, request));
  return {
    // A failed crawl leaves nothing to accept.
    warnings: fatal
      ? warnings.map(({ check, message }) => ({ check, message: withoutAcceptAdvice(message) }))
      : warnings,
    hold: isHeld
      ? { breaches, cause, incremental, warnings: others.map(({ check, message }) => ({ check, message })) }
      : null,
    failure: fatal?.fails
      ? { reason: fatal.fails, detail: warningOf({ ...fatal, isLimit: true }, request).message }
      : null,
  };
}
