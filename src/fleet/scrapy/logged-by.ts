import type { LoggedCrawl } from '../../model/logged-crawl.js';
import type { FleetJob } from '../launcher.js';
import { LoggedFaults } from './logged-faults.js';
import { errorsIn, pagesWithoutStats } from './read-stats.js';

const SILENT: LoggedCrawl = {
  ...{ counts: null, pages: pagesWithoutStats(new LoggedFaults()), errors: errorsIn({}, new LoggedFaults()) },
  ...{ finishReason: null, isVerbose: false, hasJobdir: false, resumed: false, filtered: 0 },
};

/** The operator is told to delete this folder, so one with quotes or variables in it is not guessed at. */
const PLAIN_JOBDIR = /\sJOBDIR=([\p{L}\p{N}_./-]+)(?=\s|$)/u;

/** Adds what the command itself shows: that it is Scrapy, though it logged nothing, and that it has a JOBDIR. */
export function loggedBy(
  { template, loggedCommand }: Pick<FleetJob, 'template' | 'loggedCommand'>,
  logged: LoggedCrawl | null,
): LoggedCrawl | null {
  const hasJobdir = /\bJOBDIR=[^\s]/.test(template ?? '');
  const known = logged ?? (hasJobdir || /\bscrapy (?:crawl|runspider)\b/.test(template ?? '') ? SILENT : null);
  if (!known || !hasJobdir) return known;
  return { ...known, hasJobdir, jobdir: known.jobdir ?? PLAIN_JOBDIR.exec(loggedCommand)?.[1] };
}

/** Whether the checks would have anything to go by. */
export function saysAnything(logged: LoggedCrawl | null): boolean {
  if (!logged) return false;
  const { counts, finishReason, errors, pages } = logged;
  const faults = [...Object.values(errors), pages.refused, pages.failed];
  return counts !== null || (finishReason ?? 'finished') !== 'finished' || faults.some(({ count }) => count > 0);
}
