// The ways in which one field's values go wrong.
import type { FieldProfile, Figure, ValueKind } from '../../model/crawl-profile.js';
import { counted, grouped, percent } from '../../text/wording.js';
import { sizeAt } from '../profile/value-kinds.js';
import { hasRisen, median, pooled, ratio, type Share, sum } from './shares.js';
import { example, quoted } from './wording.js';

interface Comparison {
  readonly name: string;
  readonly now: FieldProfile;
  readonly usual: readonly FieldProfile[];
  readonly isOpen: boolean;
  readonly incremental: boolean;
}

interface Change {
  /** It follows the field's name. */
  readonly message: string;
  readonly figure: Figure;
  /** Of the items that show it. */
  readonly share: number;
  readonly holds: boolean;
}

const KIND_WORDS: Record<ValueKind, string> = {
  number: 'a number',
  numeral: 'a figure in text',
  mixed: 'words with a figure',
  words: 'words',
  markup: 'markup',
  date: 'a date',
  url: 'an address',
  path: 'an address without its site',
  placeholder: 'a placeholder',
  boolean: 'true or false',
  list: 'a list',
  object: 'an object',
};
/** A title may or may not have a figure in it, and stay a title. */
const SAME_KINDS: Partial<Record<ValueKind, readonly ValueKind[]>> = {
  words: ['mixed'],
  path: ['url'],
  mixed: ['numeral'],
  markup: ['words', 'mixed'],
};
const DATE_NAME = /date|time|day|publish|posted|updated|modified|(?:_|\b)at$/i;
const SHORTEST_TEXT = 16;
/** Shorter values, such as a section or a count, coincide by chance. */
const SHORTEST_NAME = 6;
const FEWEST_FOR_VARIETY = 15;
const STEADY_CRAWLS = 3;
const FEWEST_WITH_ONE_DATE = 5;
/** To an eighth, a quarter and a half. The smaller the fall, the more short articles in a row it takes to show it. */
const SHORTENINGS = [
  { steps: 6, fewestItems: 1, margin: 0.3 },
  { steps: 4, fewestItems: 3, margin: 0.3 },
  { steps: 2, fewestItems: 8, margin: 0.6 },
];
/** In size steps: five times; thirty times. */
const LONGER_BY = 5;
const OTHER_MAGNITUDE = 10;

/** The more reliably a field was filled, the smaller the fall that counts. An optional one must vanish outright. */
function emptied({ now, usual, isOpen, incremental }: Comparison): Change | null {
  const empty = ({ of, filled }: FieldProfile): Share => ({ count: of - filled, of });
  const fill = 1 - ratio(pooled(usual.map(empty)));
  const isOptional = fill < 0.5;
  if (fill < 0.3 || (isOptional && (now.filled > 0 || usual.length < 3))) return null;
  const margin = fill >= 0.9 ? 0.15 : fill * 0.6;
  const isProven = hasRisen(empty(now), usual.map(empty), margin, isOpen);
  // A spider that watches a page or two reads the same ones every night, so there is no sample to weigh.
  const isOutright = !incremental && now.filled === 0 && fill === 1 && usual.length >= STEADY_CRAWLS;
  if (!isProven && !isOutright) return null;
  const figures = `${percent(now.filled / now.of)} of ${counted(now.of, 'item')}; usually ${percent(fill)}`;
  return {
    message: `is filled in ${figures}${example(now.emptyAt)}`,
    figure: { of: 'filled' },
    share: ratio(empty(now)),
    holds: isProven && !isOptional,
  };
}

function countOf({ kinds }: FieldProfile, kind: ValueKind): number {
  return kinds[kind]?.count ?? 0;
}

function mainKind(fields: readonly FieldProfile[], among = Object.keys(KIND_WORDS) as ValueKind[]): ValueKind {
  const total = (kind: ValueKind): number => sum(fields.map((field) => countOf(field, kind)));
  return among.reduce((best, kind) => (total(kind) > total(best) ? kind : best));
}

function changedKind({ now, usual, isOpen }: Comparison): Change | null {
  const kind = mainKind(usual);
  // Short text with a figure in it is a quantity, such as "3 reviews". Longer text is a title that happens to have one.
  const isTitle = kind === 'mixed' && sizeAt(medianStep(usual)) >= SHORTEST_TEXT;
  const same = [kind, ...(SAME_KINDS[kind] ?? []), ...(isTitle ? ['words'] : [])];
  const others = (Object.keys(KIND_WORDS) as ValueKind[]).filter((other) => !same.includes(other));
  const odd = (field: FieldProfile): Share => ({
    count: sum(others.map((other) => countOf(field, other))),
    of: field.filled,
  });
  const usualShare = ratio(pooled(usual.map(odd)));
  // A field that gains real values has been mended.
  if (
    kind === 'placeholder' ||
    usualShare > 0.4 ||
    !hasRisen(odd(now), usual.map(odd), usualShare > 0.1 ? 0.5 : 0.2, isOpen)
  )
    return null;
  const other = mainKind([now], others);
  const { url, what = '' } = now.kinds[other] ?? {};
  const figures = `${percent(ratio(odd(now)))} of ${counted(now.filled, 'item')}; usually ${KIND_WORDS[kind]} in ${percent(1 - usualShare)}`;
  return {
    message: `is ${KIND_WORDS[other]} in ${figures}${example(url, `"${what}"`)}`,
    figure: { of: 'kind', odd: others, usually: KIND_WORDS[kind] },
    share: ratio(odd(now)),
    holds: true,
  };
}

/** One night's articles may well share a date, unless they never have, as when it includes the time. */
function mayShareDate(now: FieldProfile, usual: readonly FieldProfile[], isOpen: boolean): boolean {
  const telling = usual.filter(({ filled }) => filled > 2);
  const neverDid = telling.length >= STEADY_CRAWLS && usual.every(({ commonest }) => commonest.count <= 1);
  return !neverDid || now.commonest.count < Math.max(now.filled, isOpen ? 2 : FEWEST_WITH_ONE_DATE);
}

function turnedConstant({ name, now, usual, isOpen, incremental }: Comparison): Change | null {
  const isDate = DATE_NAME.test(name) || mainKind(usual) === 'date';
  if (incremental && isDate && mayShareDate(now, usual, isOpen)) return null;
  const repeats = ({ commonest, filled }: FieldProfile): Share => ({
    count: Math.max(0, commonest.count - 1),
    of: Math.max(0, filled - 1),
  });
  const usualShare = ratio(pooled(usual.map(repeats)));
  const isUnique =
    usualShare <= 0.15 && median(usual.filter(({ filled }) => filled > 1).map(({ variety }) => variety)) > 0.9;
  // They may also share an author or a section, and a sale may give many products one price.
  const fewest = isOpen
    ? 2
    : isUnique && sizeAt(medianStep(usual)) >= SHORTEST_NAME && mainKind(usual) !== 'number'
      ? 3
      : isUnique
        ? 6
        : 12;
  const least = isUnique ? 0.3 : usualShare <= 0.15 && !incremental ? 0.5 : 0.97;
  if (usualShare > 0.9 || now.commonest.count < fewest || ratio(repeats(now)) < least) return null;
  const isAllSame = now.commonest.count === now.filled && usualShare === 0 && pooled(usual.map(repeats)).of >= 2;
  if (!isAllSame && !hasRisen(repeats(now), usual.map(repeats), Math.min(0.25, 0.9 * (1 - usualShare)), isOpen))
    return null;
  const { count, url, what = '' } = now.commonest;
  const usually = usualShare < 0.01 ? 'its values all differ' : `its commonest value is in ${percent(usualShare)}`;
  const message = `is "${quoted(what)}" in ${percent(count / now.filled)} of ${counted(now.filled, 'item')}; usually ${usually}${example(url)}`;
  return { message, figure: { of: 'constant' }, share: count / now.filled, holds: usualShare <= 0.6 };
}

/** Names or texts that all differed, and are now a handful, as when a selector finds the category in their place. */
function lostVariety({ now, usual }: Comparison): Change | null {
  const large = usual.filter(({ filled }) => filled >= FEWEST_FOR_VARIETY);
  const isText = ['words', 'mixed', 'url'].includes(mainKind(usual)) && sizeAt(medianStep(usual)) >= SHORTEST_TEXT;
  if (!isText || now.filled < FEWEST_FOR_VARIETY || now.variety > 0.35) return null;
  if (large.length === 0 || large.some(({ variety }) => variety < 0.9)) return null;
  const figures = `${percent(1 - now.variety)} of ${counted(now.filled, 'item')}; usually its values all differ`;
  const { url, what = '' } = now.commonest;
  return {
    message: `repeats an earlier value in ${figures}${example(url, `"${what}"`)}`,
    figure: { of: 'variety' },
    share: 1 - now.variety,
    holds: true,
  };
}

export function sizesWhere({ sizes }: FieldProfile, isCounted: (step: number) => boolean): Share {
  const steps = Object.entries(sizes);
  return {
    count: sum(steps.map(([step, count]) => (isCounted(Number(step)) ? count : 0))),
    of: sum(steps.map(([, count]) => count)),
  };
}

function medianStep(fields: readonly FieldProfile[]): number {
  const steps = [...new Set(fields.flatMap(({ sizes }) => Object.keys(sizes).map(Number)))].sort((a, b) => a - b);
  return (
    steps.find((step) => ratio(pooled(fields.map((field) => sizesWhere(field, (other) => other <= step)))) >= 0.5) ?? 0
  );
}

function changedSize({ now, usual, isOpen, incremental }: Comparison): Change | null {
  const kind = mainKind(usual);
  const middle = medianStep(usual);
  const size = (step: number): string =>
    step < 0 ? sizeAt(step).toPrecision(1) : grouped(Math.round(Number(sizeAt(step).toPrecision(2))));
  const beyond = (edge: number, margin: number, holds: boolean): Change | null => {
    const isSmaller = edge < middle;
    const outside = (field: FieldProfile): Share =>
      sizesWhere(field, (step) => (isSmaller ? step <= edge : step >= edge));
    if (!hasRisen(outside(now), usual.map(outside), margin, isOpen)) return null;
    const bound = `${isSmaller ? 'under' : 'over'} ${size(edge + (isSmaller ? 0.5 : -0.5))}${kind === 'number' ? '' : ' characters long'}`;
    const figures = `${percent(ratio(outside(now)))} of ${counted(now.filled, 'item')}; usually about ${size(middle)}`;
    return {
      message: `is ${bound} in ${figures}${example(isSmaller ? now.smallestAt : now.largestAt)}`,
      figure: { of: 'size', edge, isSmaller, bound },
      share: ratio(outside(now)),
      holds,
    };
  };
  // A new article has few comments or views, however many the old ones have.
  if (kind === 'number')
    return incremental
      ? null
      : (beyond(middle + OTHER_MAGNITUDE, 0.6, false) ?? beyond(middle - OTHER_MAGNITUDE, 0.6, false));
  if (kind === 'date' || kind === 'url' || kind === 'path' || sizeAt(middle) < SHORTEST_TEXT)
    return beyond(middle + 2 * LONGER_BY, 0.5, false);
  for (const { steps, fewestItems, margin } of SHORTENINGS) {
    const change = now.filled >= fewestItems && beyond(middle - steps, margin, true);
    if (change) return change;
  }
  return beyond(middle + LONGER_BY, 0.5, false);
}

/** The first that applies is the one that is told. */
export const FIELD_CHANGES: readonly ((comparison: Comparison) => Change | null)[] = [
  emptied,
  changedKind,
  turnedConstant,
  lostVariety,
  changedSize,
];
