import type { Dataset } from '../../dataset/open-dataset.js';
import { pastCrawls } from '../../dataset/profiles.js';
import type { CrawlResult } from '../../model/crawl-messages.js';
import type { LoggedCrawl } from '../../model/logged-crawl.js';
import { CHECK_NAMES } from '../../model/warnings.js';
import { isUsual } from '../checks/baseline.js';
import { failureWithoutRecord, faultOfEmpty, profileOfLog } from '../commands/command-profile.js';
import { joinedLogs } from '../commands/continuation.js';
import { earlierLogBeside, saveEarlierLog } from '../files/leftovers.js';
import { judgeCrawl } from '../judge-crawl.js';
import type { LogRequest } from '../request.js';

const NEED_COUNTS = CHECK_NAMES.filter((name) => name !== 'errors' && name !== 'cut-short');
/** A site whose listings are all new each night has quiet days too. */
const ORDINARY_LOSS_OF_NEWS = 60;

/** Judges a command that keeps its own items by what Scrapy logged. There is nothing to publish or hold. */
export function judgeLog(dataset: Dataset, given: LogRequest): CrawlResult {
  const { file, trial } = given;
  const { resumed, hasJobdir, filtered } = given.logged;
  const saved = earlierLogBeside(file);
  // A crawl that was stopped on its last requests leaves none waiting, and the next attempt finds nothing to do.
  const isContinued = resumed || (hasJobdir && filtered > 0 && given.logged.counts?.items === 0);
  const earlier = isContinued && (resumed || !saved?.finishReason?.startsWith('closespider_')) ? saved : null;
  const logged = earlier ? joinedLogs(earlier, given.logged) : given.logged;
  const isUncounted = logged.counts === null;
  const isPartlyCounted = resumed && !earlier?.counts;
  const incremental = isUncounted || isPartlyCounted || isIncremental(dataset, given, logged);
  const limits = {
    ...(logged.counts?.incremental && { maxLostRecordsPercentage: ORDINARY_LOSS_OF_NEWS }),
    ...given.limits,
    ignore: [...(given.limits.ignore ?? []), ...(isUncounted ? NEED_COUNTS : isPartlyCounted ? ['lost-items'] : [])],
  };
  const request = { ...given, incremental, limits };
  const items = Math.max(0, (logged.counts?.items ?? 0) - logged.errors.unwritten.count);
  const profile = {
    ...profileOfLog(logged, items, incremental),
    items: logged.items,
    ...(isUncounted && { isUncounted }),
  };
  const { counts } = profile;
  const fault = isUncounted ? null : faultOfEmpty(counts, logged, limits.minItems === 0);
  const isOpen = hasJobdir && (logged.finishReason ?? 'finished') !== 'finished';
  if (!trial) saveEarlierLog(file, isOpen ? logged : null);
  if (fault || trial) return { counts, output: null, failure: failureWithoutRecord(dataset, request, profile, fault) };
  const { failure, warnings } = judgeCrawl(dataset, request, null, profile);
  return { counts, output: null, failure, warnings };
}

/** ScrapAI is incremental unless told otherwise, and deltafetch counts what it skips. If it skipped nothing, this is all. */
function isIncremental(dataset: Dataset, request: LogRequest, { counts, pages }: LoggedCrawl): boolean {
  if (!request.incremental || pages.known || !(request.isScrapai || counts?.incremental)) return request.incremental;
  if (counts?.items) return false;
  const last = pastCrawls(dataset, { run: request.run, crawl: null }).find(isUsual)?.profile;
  const isReadInVain = last?.counts.incremental === false && pages.read > 2 && pages.read * 2 > last.counts.succeeded;
  return !isReadInVain;
}
