import type { LoggedCrawl } from '../../model/logged-crawl.js';
import type { FleetJob } from '../launcher.js';
import { LoggedFaults } from './logged-faults.js';
import { errorsIn, pagesWithoutStats } from './read-stats.js';

const SILENT: LoggedCrawl = {
  ...{ counts: null, pages: pagesWithoutStats(new LoggedFaults()), errors: errorsIn({}, new LoggedFaults()) },
  ...{ finishReason: null, isVerbose: false, hasJobdir: false, resumed: false, filtered: 0 },
};

/** Adds what the command itself shows: that it is Scrapy, though it logged nothing, and that it has a JOBDIR. */
export function loggedBy({ template }: Pick<FleetJob, 'template'>, logged: LoggedCrawl | null): LoggedCrawl | null {
  const hasJobdir = /\bJOBDIR=[^\s]/.test(template ?? '');
  const known = logged ?? (hasJobdir || /\bscrapy (?:crawl|runspider)\b/.test(template ?? '') ? SILENT : null);
  return known && hasJobdir ? { ...known, hasJobdir } : known;
}

/** Whether the checks would have anything to go by. */
export function saysAnything(logged: LoggedCrawl | null): boolean {
  if (!logged) return false;
  const { counts, finishReason, errors, pages } = logged;
  const faults = [...Object.values(errors), pages.refused, pages.failed];
  return counts !== null || (finishReason ?? 'finished') !== 'finished' || faults.some(({ count }) => count > 0);
}
