import type { Dataset } from '../../dataset/open-dataset.js';
import { type CrawlCounts, type CrawlFault, diagnoseCounts } from '../../model/crawl-counts.js';
import { counted } from '../../text/wording.js';
import { example, JUNK_REMEDY } from '../checks/wording.js';
import { pagesProfileIn } from '../profile/pages-profile.js';
import { diagnoseBlankItems } from './blank-items.js';
import { explainFault } from './explain-fault.js';

/** An incremental crawl may have nothing new but an odd page or two, such as a gallery. */
const FEWEST_NEW_PAGES = 5;

/** Why a built-in crawl is no success, or null. An incremental one does not fail for a page that it had lost before. */
export function diagnoseCrawl(
  dataset: Dataset,
  crawl: number,
  counts: CrawlCounts,
  mayBeEmpty: boolean,
): CrawlFault | null {
  if (counts.items > 0) return diagnoseBlankItems(dataset, crawl, counts);
  const { incremental } = counts;
  const news = pagesProfileIn(dataset, crawl, incremental ? 'earlier' : 'none');
  // A spider of templates has no start page, and would seem healthy from its second night of nothing but losses.
  const hasOnlyLosses = incremental && news.read === 0 && news.known === 0;
  const { read, refused, failed, missing, junk, blank } = hasOnlyLosses ? pagesProfileIn(dataset, crawl) : news;
  const fewest = read > 0 && (incremental || mayBeEmpty) ? FEWEST_NEW_PAGES : 1;
  const losses = { refused: refused.count, failed: failed.count + missing.count };
  if (junk.count >= Math.max(fewest, blank.count, losses.refused + losses.failed)) {
    const detail = `found no item, and ${counted(junk.count, 'page')} with a wall or an error page in place of the content`;
    return {
      reason: 'blocked',
      detail: `${detail}${example(junk.url, junk.what)}; ${JUNK_REMEDY}`,
    };
  }
  const fault = diagnoseCounts({ ...counts, ...losses, succeeded: incremental ? read : counts.succeeded }, mayBeEmpty);
  if (blank.count >= fewest && (fault === null || fault.reason === 'empty')) {
    const detail = `found no item, and ${counted(blank.count, 'blank page')}${example(blank.url, blank.what)}`;
    return { reason: 'empty', detail: `${detail}; check the selectors against it with crawlctl test` };
  }
  return fault && explainFault(dataset, crawl, fault);
}
