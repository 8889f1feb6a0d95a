import type { Finding, ItemsProfile } from '../../model/crawl-profile.js';
import { counted, grouped, percent } from '../../text/wording.js';
import type { CheckInput } from './check.js';
import { hasRisen, itemsToClear, pooled, ratio, type Share } from './shares.js';
import { example, quoted } from './wording.js';

const FEWEST_PAGES = 3;
const LEAST_ON_FIRST_CRAWL = 0.3;
/** Items as short as `true | EUR` repeat by nature, so without a history only a sentence counts. */
const SENTENCE = /\p{L}+ \p{L}+ \p{L}+|\p{L}{12}/u;
const REMEDY = 'open that page, which may be a wall, an error page or a copy';

const sameIn = ({ commonest, count }: ItemsProfile): Share => ({
  count: Math.max(0, commonest.count - 1),
  of: Math.max(0, count - 1),
});
const copiesIn = ({ copies, count }: ItemsProfile): Share => ({ count: copies.count, of: count });

/** Different pages that give the same item, or many items that come more than once. */
export function repeated({ crawl: { items }, incremental, baseline }: CheckInput): Finding[] {
  if (!items) return [];
  const { usual: crawls, isOpen } = baseline('repeated');
  const usual = crawls.flatMap((past) => (past.items && past.items.count > 1 ? past.items : []));
  const isFirst = usual.length === 0;
  const found = (of: 'same-items' | 'copies', message: string, share: number): Finding[] => [
    {
      check: 'repeated',
      message,
      figure: { of },
      remedy: REMEDY,
      holds: !isFirst && !incremental,
      clearsAfter: itemsToClear(share) + 1,
    },
  ];
  const usually = (shareIn: typeof sameIn): string =>
    isFirst ? '' : `; usually ${percent(ratio(pooled(usual.map(shareIn))))}`;

  const { count, url, what = '' } = items.commonest;
  const isPlain = count >= FEWEST_PAGES && count >= items.count * LEAST_ON_FIRST_CRAWL && SENTENCE.test(what);
  const wasNeverSo = usual.every((past) => sameIn(past).count === 0);
  if (
    (isPlain && wasNeverSo) ||
    (count >= (isOpen ? 2 : FEWEST_PAGES) && hasRisen(sameIn(items), usual.map(sameIn), 0.1, isOpen))
  ) {
    return found(
      'same-items',
      `${grouped(count)} of ${counted(items.count, 'item')} are the same, "${quoted(what)}"${usually(sameIn)}${example(url)}`,
      count / items.count,
    );
  }
  // Where items often coincide, more of them do as a site grows.
  const copies = copiesIn(items);
  if (ratio(pooled(usual.map(copiesIn))) > 0.2 || !hasRisen(copies, usual.map(copiesIn), 0.25, isOpen)) return [];
  return found(
    'copies',
    `${percent(ratio(copies))} of ${counted(items.count, 'item')} are copies of another${usually(copiesIn)}${example(items.copies.url)}`,
    ratio(copies),
  );
}
