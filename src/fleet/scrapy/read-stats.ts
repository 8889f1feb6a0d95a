// What Scrapy's statistics and logged faults say of a crawl's pages and errors.
import type { CrawlCounts } from '../../model/crawl-counts.js';
import type { ErrorsProfile, PagesProfile, Sighting } from '../../model/crawl-profile.js';
import type { ScrapyStats } from '../../model/warnings.js';
import { type LoggedFaults, lossOfStatus, type PageLoss } from './logged-faults.js';

type Counted = readonly (readonly [name: string, count: number])[];

const NONE: Sighting = { count: 0 };
const total = (entries: Counted): number => entries.reduce((sum, [, count]) => sum + count, 0);
const between = (least: number, value: number, most: number): number => Math.max(least, Math.min(value, most));

export function numberIn(stats: ScrapyStats, key: string): number {
  const value = stats[key];
  return typeof value === 'number' ? value : 0;
}

/** The counts whose keys begin so, by the rest of the key. */
function under(stats: ScrapyStats, prefix: string): Counted {
  const keys = Object.keys(stats).filter((key) => key.startsWith(prefix));
  return keys.map((key) => [key.slice(prefix.length), numberIn(stats, key)]);
}

function commonest(entries: Counted): string | undefined {
  return entries.filter(([, count]) => count > 0).sort(([, one], [, other]) => other - one)[0]?.[0];
}

function withLoss(entries: Counted, loss: PageLoss): Counted {
  return entries.filter(([name]) => /^[45]\d\d\b/.test(name) && lossOfStatus(Number.parseInt(name, 10)) === loss);
}

/** The downloader counts every try and robots.txt too, so those are taken out. */
export function pagesIn(stats: ScrapyStats, faults: LoggedFaults): { counts: CrawlCounts; pages: PagesProfile } {
  const stat = (key: string): number => numberIn(stats, key);
  const answers: Counted = under(stats, 'downloader/response_status_count/').map(([status, count]) => [
    status,
    Math.max(0, count - stat(`robotstxt/response_status_count/${status}`)),
  ]);
  const exceptions = under(stats, 'downloader/exception_type_count/');
  const ignored = total(exceptions.filter(([name]) => name.endsWith('.IgnoreRequest')));
  const retried = (loss: PageLoss): number => total(withLoss(under(stats, 'retry/reason_count/'), loss));
  const answered = (loss: PageLoss): number => total(withLoss(answers, loss));
  const givenUp = (loss: PageLoss): number =>
    total(withLoss(under(stats, 'httperror/response_ignored_status_count/'), loss));

  const received = stat('response_received_count') || stat('downloader/response_count') || total(answers);
  const pages = Math.max(0, received - stat('robotstxt/response_count'));
  const good = answers.filter(([status]) => Number(status) < 300 || status === '304');
  const read = answers.length > 0 ? total(good) : pages;
  // A middleware may try again unseen, through another proxy say, and then the spider never receives the bad answer.
  const bad = pages - read;
  const final = (loss: PageLoss, most: number): number => between(givenUp(loss), answered(loss) - retried(loss), most);
  const missing = final('missing', bad);
  const refusals = final('refused', bad - missing - givenUp('failed'));
  const unanswered = Math.max(0, stat('downloader/exception_count') - ignored);
  const errors = unanswered + answered('failed');
  const lasting = Math.max(
    Math.min(errors, stat('retry/max_reached') - Math.min(refusals, retried('refused'))),
    errors - stat('retry/count') + retried('refused') + retried('missing'),
  );
  const forRobots = total(under(stats, 'robotstxt/exception_count/'));
  const failed = between(givenUp('failed'), lasting - forRobots, unanswered + Math.max(0, bad - missing - refusals));
  const forbidden = read === 0 ? stat('robotstxt/forbidden') : 0;

  const sighting = (loss: PageLoss, count: number, others: Counted = []): Sighting => {
    const statuses: Counted = withLoss(answers, loss).map(([status, times]) => [`HTTP ${status}`, times]);
    return { count, url: faults.sighting(loss).url, what: commonest([...statuses, ...others]) };
  };
  const named: Counted = exceptions.map(([name, count]) => [name.slice(name.lastIndexOf('.') + 1), count]);
  const items = stat('item_scraped_count');
  const incremental = under(stats, 'deltafetch/').length > 0;
  return {
    counts: { pages, items, succeeded: read, refused: refusals + forbidden, failed: failed + missing, incremental },
    pages: {
      read,
      withItems: Math.min(items, read),
      known: incremental ? stat('deltafetch/skipped') : null,
      refused: sighting('refused', refusals + forbidden, [['forbidden by robots.txt', forbidden]]),
      failed: sighting(
        'failed',
        failed,
        named.filter(([name]) => name !== 'IgnoreRequest'),
      ),
      missing: sighting('missing', missing),
      junk: NONE,
      blank: NONE,
    },
  };
}

export function pagesWithoutStats(faults: LoggedFaults): PagesProfile {
  const [refused, failed, missing] = [
    faults.sighting('refused'),
    faults.sighting('failed'),
    faults.sighting('missing'),
  ];
  return { read: 0, withItems: 0, known: null, refused, failed, missing, junk: NONE, blank: NONE };
}

/** The log may have fewer than the statistics count, or the statistics may be missing. */
export function errorsIn(stats: ScrapyStats, faults: LoggedFaults): ErrorsProfile {
  const atLeast = (logged: Sighting, count: number, what?: string): Sighting => ({
    ...logged,
    what: logged.what ?? what,
    count: Math.max(logged.count, count),
  });
  const exceptions = under(stats, 'spider_exceptions/').filter(([name]) => name !== 'count');
  const raised = Math.max(total(exceptions), numberIn(stats, 'spider_exceptions/count'));
  const feeds = under(stats, 'feedexport/failed_count/');
  const known = {
    callbacks: atLeast(faults.sighting('callbacks'), raised, commonest(exceptions)),
    pipelines: faults.sighting('pipelines'),
    unwritten: faults.sighting('unwritten'),
    start: faults.sighting('start'),
    feed: atLeast(faults.sighting('feed'), total(feeds), commonest(feeds)),
    closing: faults.sighting('closing'),
  };
  const ofRequests = numberIn(stats, 'retry/max_reached') + numberIn(stats, 'downloader/exception_count');
  const explained = Object.values(known).reduce((sum, { count }) => sum + count, ofRequests);
  const unexplained = numberIn(stats, 'log_count/ERROR') + numberIn(stats, 'log_count/CRITICAL') - explained;
  const dropped = faults.sighting('dropped');
  // Drops that are not logged may well be duplicates.
  return { ...known, dropped, other: atLeast(faults.sighting('other'), faults.showsLevels ? 0 : unexplained) };
}
