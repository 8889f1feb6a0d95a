// Whether a share has really risen, or a small sample only makes it look so.

/** So many of so many. */
export interface Share {
  readonly count: number;
  readonly of: number;
}

/** A night has a few dozen comparisons, and most of them cannot come near this. */
const RAREST_BY_CHANCE = 0.0003;
/** What was found last night needs less proof, and so does a change from none to all. */
const RAREST_WHEN_OPEN = 0.05;
const RAREST_FOR_ALL_OR_NONE = 0.003;
/** A site's pages are not independent draws, so no history counts for more than this many. */
const MOST_WEIGHT = 200;
const FEWEST_FOR_A_RANGE = 20;
const FEWEST_FOR_ALL_OR_NONE = 3;
const SMALL_SAMPLE = 5;
const POOLED_CRAWLS = 2;

export const ratio = ({ count, of }: Share): number => (of > 0 ? count / of : 0);

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Of two middle values, the lower. */
export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;
}

export function pooled(shares: readonly Share[]): Share {
  return { count: sum(shares.map(({ count }) => count)), of: sum(shares.map(({ of }) => of)) };
}

/** The chance of `now.count` or more, when all that is known of the true share is `usual`: a beta-binomial tail. */
export function chanceOf(now: Share, usual: Share): number {
  const weight = Math.min(usual.of, MOST_WEIGHT);
  const [yes, no] = [ratio(usual) * weight + 0.5, (1 - ratio(usual)) * weight + 0.5];
  const draws = Math.round(Math.min(now.of, MOST_WEIGHT));
  let chance = 1;
  for (let drawn = 0; drawn < draws; drawn++) chance *= (yes + drawn) / (yes + no + drawn);
  let tail = chance;
  for (let count = draws; count > Math.round(ratio(now) * draws); count--) {
    chance *= (count * (no + draws - count)) / ((draws - count + 1) * (yes + count - 1));
    tail += chance;
  }
  return tail;
}

/** Whether a share is at least `margin` above the usual ones (newest first), beyond their own range and beyond chance. */
export function hasRisen(now: Share, usualShares: readonly Share[], margin: number, isOpen: boolean): boolean {
  const usual = usualShares.filter(({ of }) => of > 0);
  if (now.count <= 0 || usual.length === 0) return false;
  const highest = Math.max(0, ...usual.filter(({ of }) => of >= FEWEST_FOR_A_RANGE).map(ratio));
  if (ratio(now) < Math.max(ratio(pooled(usual)) + margin, highest + margin / 2)) return false;
  if (isOpen && chanceOf(now, pooled(usual)) < RAREST_WHEN_OPEN) return true;
  // One or two items a night prove nothing alone, so the last nights are counted with them.
  for (let joined = 0; joined <= (now.of < SMALL_SAMPLE ? POOLED_CRAWLS : 0) && joined < usual.length; joined++) {
    if (isBeyondChance(pooled([now, ...usual.slice(0, joined)]), pooled(usual.slice(joined)))) return true;
  }
  return false;
}

function isBeyondChance(now: Share, usual: Share): boolean {
  const isAllOrNone = now.count >= now.of && usual.count === 0;
  if (isAllOrNone && Math.min(now.of, usual.of) >= FEWEST_FOR_ALL_OR_NONE) return true;
  return now.count >= 2 && chanceOf(now, usual) < (isAllOrNone ? RAREST_FOR_ALL_OR_NONE : RAREST_BY_CHANCE);
}

/** How many good items in a row make it nine to one that a fault in this share of them is over. */
export function itemsToClear(share: number): number {
  return Math.max(1, Math.ceil(Math.log(0.1) / Math.log(1 - Math.min(share, 0.99))));
}
