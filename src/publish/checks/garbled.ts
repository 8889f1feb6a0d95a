import type { Finding, ItemsProfile } from '../../model/crawl-profile.js';
import { counted, percent } from '../../text/wording.js';
import { type CheckInput, replacesItems } from './check.js';
import { hasRisen, itemsToClear, pooled, ratio, type Share } from './shares.js';
import { example } from './wording.js';

/** Every large site has a few pages that were garbled before they were published. */
const LEAST_RISE = 0.05;
const LEAST_ON_FIRST_CRAWL = 0.2;
const REMEDY =
  'if the page declares no character set, set DEFAULT_ENCODING, such as to windows-1252; otherwise compare the declared one with its bytes';

const shareIn = ({ garbled, count }: ItemsProfile): Share => ({ count: garbled.count, of: count });

/** Text that was decoded with the wrong character set. */
export function garbled(input: CheckInput): Finding[] {
  const { items } = input.crawl;
  if (!items) return [];
  const { usual: crawls, isOpen } = input.baseline('garbled');
  const usual = crawls.flatMap((past) => (past.items?.count ? shareIn(past.items) : []));
  const now = shareIn(items);
  const isFirst = usual.length === 0;
  const isFound = isFirst
    ? now.count >= 2 && ratio(now) >= LEAST_ON_FIRST_CRAWL
    : hasRisen(now, usual, LEAST_RISE, isOpen);
  if (!isFound) return [];
  const usually = isFirst ? '' : `; usually ${percent(ratio(pooled(usual)))}`;
  const { url, what } = items.garbled;
  const message = `text is garbled in ${percent(ratio(now))} of ${counted(now.of, 'item')}${usually}${example(url, `in ${what}`)}`;
  const holds = !isFirst && replacesItems(input);
  return [{ check: 'garbled', message, remedy: REMEDY, holds, clearsAfter: itemsToClear(ratio(now)) }];
}
