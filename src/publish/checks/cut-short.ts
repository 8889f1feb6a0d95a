import type { Finding } from '../../model/crawl-profile.js';
import { itsJobdir } from '../../model/logged-crawl.js';
import { CUT_SHORT } from '../../model/source-reasons.js';
import { counted, grouped } from '../../text/wording.js';
import type { CheckInput } from './check.js';
import { median } from './shares.js';
import { example, quoted } from './wording.js';

const GAPS = {
  queue: 'Scrapy was killed before it could save its JOBDIR, so the crawl that went on from there may lack pages',
  items: 'Scrapy went on from its JOBDIR, and the items from before that are not here',
};
const RECENT_CRAWLS = 7;

/** A list of pages that broke off hides all that came after, however few pages failed. */
export function pagingCutShort({ crawl }: CheckInput): Finding[] {
  const { count = 0, url, what } = crawl.pages?.cut ?? {};
  if (count === 0) return [];
  const message = `${counted(count, 'paged list')} could not be read to the end${example(url, what?.replace(CUT_SHORT, ''))}`;
  const remedy = 'try that page with crawlctl test {spider} URL';
  return [{ check: 'cut-short', message, figure: { of: 'cut-lists' }, remedy }];
}

/** Scrapy stopped at one of its `closespider_*` limits, or a part of a continued crawl is missing. */
export function cutShort({ crawl, incremental, limits, baseline }: CheckInput): Finding[] {
  const { usual } = baseline('cut-short');
  const { finishReason: reason, gap, counts } = crawl;
  const whole = incremental ? 0 : median(usual.slice(0, RECENT_CRAWLS).map((past) => past.counts.items));
  const holds = counts.items * 2 < whole && limits.maxLostRecordsPercentage === undefined;
  if (gap) {
    // The detail of a held crawl leaves out each check's remedy.
    const message = `${GAPS[gap]}; delete ${itsJobdir(crawl)}`;
    return [{ check: 'cut-short', message, remedy: 'then run it again', holds }];
  }
  if (!reason?.startsWith('closespider_') || limits.finishReasons?.includes(reason)) return [];
  // Such a crawl is among the usual ones only if the operator has accepted one.
  if (usual.some(({ finishReason }) => finishReason === reason)) return [];
  const after = crawl.isUncounted ? '' : ` after ${counted(counts.items, 'item')}`;
  const usually = whole > 0 ? `; usually it finishes with ${grouped(whole)}` : '';
  const message = `Scrapy stopped at its ${quoted(reason.toUpperCase())}${after}${usually}`;
  const remedy = `raise that limit, add "${quoted(reason)}" to safetyChecks.finishReasons`;
  return [{ check: 'cut-short', message, remedy, holds }];
}
