import type { CrawlProfile, Finding } from '../../model/crawl-profile.js';
import { counted, grouped } from '../../text/wording.js';
import type { CheckInput } from './check.js';
import { failedPages } from './failed-pages.js';
import { median } from './shares.js';
import { example } from './wording.js';

const FEWEST = 3;
/** An incremental crawl asks for its few dead links every night, and may ask for little else. */
const FEWEST_IF_INCREMENTAL = 5;
const RECENT_CRAWLS = 3;
const REMEDY = 'see its log with crawlctl logs {spider}';

const lostIn = ({ pages }: CrawlProfile): number => (pages ? pages.refused.count + pages.failed.count : 0);

/** Fails a command most of whose requests were refused or failed. A smaller share is a matter for `failedPages`. */
export function lostRequests(input: CheckInput): Finding[] {
  const { crawl, limits, baseline } = input;
  const { pages, counts } = crawl;
  if (!pages || !crawl.errors) return failedPages(input);
  const lesser = failedPages(input).map((finding) => ({ ...finding, remedy: REMEDY }));
  // Only Scrapy's statistics tell how many of a command's requests went well.
  if (counts.pages === 0 || limits.maxFailedUrls !== undefined) return lesser;
  const usual = baseline('failed-pages').usual.slice(0, RECENT_CRAWLS);
  const lost = lostIn(crawl);
  const news = lost - median(usual.map(lostIn));
  const isMost = counts.incremental ? news > pages.read : lost > pages.read && news * 2 > lost;
  if (!isMost || news < (counts.incremental ? FEWEST_IF_INCREMENTAL : FEWEST)) return lesser;
  const isBlocked = pages.refused.count >= pages.failed.count;
  const { url, what } = isBlocked ? pages.refused : pages.failed;
  const share = `${grouped(lost)} of ${counted(lost + pages.read, 'request')}`;
  const usually = usual.length === 0 ? '' : `; usually ${grouped(median(usual.map(lostIn)))}`;
  return [
    {
      check: 'failed-pages',
      message: `${isBlocked ? `the site refused ${share}` : `${share} failed`}${usually}${example(url, what)}`,
      figure: { of: 'losses', losses: ['refused', 'failed'] },
      remedy: REMEDY,
      fails: isBlocked ? 'blocked' : 'unreachable',
      isLimit: true,
    },
  ];
}
