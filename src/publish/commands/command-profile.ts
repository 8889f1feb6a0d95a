import type { Dataset } from '../../dataset/open-dataset.js';
import { pastCrawls } from '../../dataset/profiles.js';
import { type CrawlCounts, diagnoseCounts, NO_COUNTS } from '../../model/crawl-counts.js';
import type { CrawlFailure } from '../../model/crawl-messages.js';
import { COMMAND_HASH, type CrawlProfile } from '../../model/crawl-profile.js';
import { itsJobdir, type LoggedCrawl } from '../../model/logged-crawl.js';
import { runChecks } from '../checks/run-checks.js';
import { quoted, warningOf } from '../checks/wording.js';
import type { FinishedCrawl } from '../request.js';

const SPENT_JOBDIR =
  'remembers the pages of an earlier crawl, so delete it after each crawl that finishes or is killed';

/** What the log adds to a profile. Without statistics, each item stands for a page that was read. */
export function profileOfLog(logged: LoggedCrawl, items: number, incremental: boolean): CrawlProfile {
  const { refused, failed, missing } = logged.pages;
  const guessed = { ...NO_COUNTS, succeeded: items, refused: refused.count, failed: failed.count + missing.count };
  return {
    counts: { ...(logged.counts ?? guessed), items, incremental },
    definitionHash: COMMAND_HASH,
    pages: logged.counts ? logged.pages : { ...logged.pages, read: items, withItems: items },
    errors: logged.errors,
    scraped: logged.counts?.items,
    finishReason: logged.finishReason ?? undefined,
    jobdir: logged.jobdir,
  };
}

/** Why a crawl that gave no item is no success, or null. */
export function faultOfEmpty(
  counts: CrawlCounts,
  logged: LoggedCrawl | null,
  mayBeEmpty: boolean,
): CrawlFailure | null {
  const fault = diagnoseCounts(counts, mayBeEmpty);
  if (!fault || !logged) return fault;
  const { pages, errors, hasJobdir, resumed, filtered, isVerbose } = logged;
  const isSpent = fault.reason === 'empty' && hasJobdir && !resumed && (filtered > 0 || !isVerbose);
  const causes = {
    blocked: pages.refused.what,
    unreachable: (pages.missing.count > pages.failed.count ? pages.missing : pages.failed).what,
    empty: errors.callbacks.what ?? errors.dropped.what,
  };
  const cause = causes[fault.reason];
  return {
    ...fault,
    detail: `${fault.detail}${cause ? ` (${quoted(cause)})` : ''}${isSpent ? `; ${itsJobdir(logged)} ${SPENT_JOBDIR}` : ''}`,
  };
}

/** For a crawl that is not to be recorded: a trial, or one with no item. Its errors say more than its counts do. */
export function failureWithoutRecord(
  dataset: Dataset,
  request: FinishedCrawl,
  crawl: CrawlProfile,
  fault: CrawlFailure | null,
): CrawlFailure | null {
  const { run, trial, incremental, limits } = request;
  const history = trial ? [] : pastCrawls(dataset, { run, crawl: null });
  const fatal = runChecks({ crawl, incremental, limits, history }).find(
    ({ check, fails }) => fails && (check === 'errors' || !fault || fault.reason === 'empty'),
  );
  return fatal?.fails
    ? { reason: fatal.fails, detail: warningOf({ ...fatal, isLimit: true }, request).message }
    : fault;
}
