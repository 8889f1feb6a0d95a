import type { CrawlProfile, ErrorsProfile, Finding, Sighting } from '../../model/crawl-profile.js';
import { counted, grouped, percent } from '../../text/wording.js';
import type { CheckInput } from './check.js';
import { hasRisen, median, pooled, ratio, type Share, sum } from './shares.js';
import { example, quoted } from './wording.js';

interface Rule {
  readonly kind: keyof ErrorsProfile;
  /** How many went well, beside `count` that did not. */
  good(crawl: CrawlProfile, count: number): number;
  /** Given the count and the whole. */
  say(count: string, of: number): string;
  /** The least rise in its share, and the least share that is told when there is no history. */
  readonly rise: number;
  readonly atFirst: number;
  /** Each is a page or an item that was lost to a fault, so that most of them fail the crawl. */
  readonly isLoss: boolean;
}

const items = ({ counts }: CrawlProfile): number => counts.items;
const unharmedPages = ({ pages }: CrawlProfile, count: number): number => Math.max(0, (pages?.read ?? 0) - count);
const LOSS = { rise: 0.05, atFirst: 0.15, isLoss: true };
const RULES: readonly Rule[] = [
  {
    ...LOSS,
    kind: 'callbacks',
    // Listings give no items, and their good health must not hide that of the pages that do.
    good: (crawl, count) => Math.min(items(crawl), crawl.counts.pages ? unharmedPages(crawl, count) : items(crawl)),
    say: (count, of) => `the spider raised an exception on ${count} of ${counted(of, 'page')}`,
  },
  {
    ...LOSS,
    kind: 'pipelines',
    good: items,
    say: (count, of) => `a pipeline failed on ${count} of ${counted(of, 'item')}`,
  },
  {
    ...LOSS,
    kind: 'unwritten',
    // An item that missed the project's own feed may still be among ours.
    good: (crawl, count) => (crawl.scraped === undefined ? items(crawl) : Math.max(0, crawl.scraped - count)),
    say: (count, of) => `${count} of ${counted(of, 'scraped item')} were not written`,
  },
  {
    ...{ kind: 'dropped', good: items, rise: 0.25, atFirst: 0.75, isLoss: false },
    say: (count, of) => `a pipeline dropped ${count} of ${counted(of, 'item')}`,
  },
  {
    ...{ kind: 'other', good: unharmedPages, rise: 0.15, atFirst: 0.25, isLoss: false },
    say: (count) => `it logged ${count} other errors`,
  },
];
/** Once is enough for these. */
const EVENTS = [
  ['start', 'the spider raised an exception in start()', 'errors'],
  ['feed', 'a feed could not be written', 'errors'],
  ['closing', 'a pipeline failed as it closed, and may not have saved its items', undefined],
] as const;
const REMEDY = 'see its log with crawlctl logs {spider}';
const FEWEST = 3;
const MANY = 10;
const RECENT_CRAWLS = 3;

/** A command's exceptions, pipeline and feed errors, and an ending that the spider chose itself. */
export function errors(input: CheckInput): Finding[] {
  const { crawl, limits } = input;
  const logged = crawl.errors;
  if (!logged) return [];
  const events = EVENTS.filter(([kind]) => logged[kind].count > 0).map(([kind, text, fails]) =>
    finding(text + exampleOf(logged[kind]), { fails, figure: { of: 'errors', kind } }),
  );
  const shares = crawl.isUncounted ? uncounted(input) : RULES.flatMap((rule) => applyRule(rule, logged, input));
  const found = [...ownEnding(input), ...events];
  const { maxErrors } = limits;
  if (maxErrors === undefined) return [...found, ...shares];
  const { dropped: _noErrors, ...faults } = logged;
  const count = sum(Object.values(faults).map((sighting) => sighting.count));
  if (count <= maxErrors) return found.filter(({ fails }) => fails);
  const message = `it logged ${counted(count, 'error')} (maxErrors is ${grouped(maxErrors)})${exampleOf(largest(faults))}`;
  return [
    ...found,
    ...shares.filter(({ fails }) => fails),
    finding(message, { figure: { of: 'errors' }, isLimit: true }),
  ];
}

const exampleOf = ({ url, what }: Sighting): string => example(url, what);

function finding(message: string, more: Partial<Finding> = {}): Finding {
  // Accepting a crawl does not stop these from failing it again.
  return { check: 'errors', message, remedy: REMEDY, isLimit: more.fails !== undefined, ...more };
}

function largest(sightings: Readonly<Record<string, Sighting>>): Sighting {
  return Object.values(sightings).reduce((most, other) => (other.count > most.count ? other : most));
}

function ownEnding({ crawl: { finishReason: reason = 'finished' }, limits }: CheckInput): Finding[] {
  if (reason === 'finished' || limits.finishReasons?.includes(reason)) return [];
  if (reason === 'closespider_errorcount')
    return [finding('Scrapy gave up at its CLOSESPIDER_ERRORCOUNT', { fails: 'exit' })];
  if (reason.startsWith('closespider_')) return [];
  const remedy = 'if that is a good ending, add it to safetyChecks.finishReasons';
  return [finding(`the spider closed itself with the reason "${quoted(reason)}"`, { fails: 'errors', remedy })];
}

function applyRule(rule: Rule, logged: ErrorsProfile, { crawl, baseline }: CheckInput): Finding[] {
  const sighting = logged[rule.kind];
  if (sighting.count === 0) return [];
  const { usual: crawls, isOpen } = baseline('errors');
  const past = crawls.filter((one) => one.definitionHash !== undefined && !one.isUncounted);
  const countIn = (one: CrawlProfile): number => one.errors?.[rule.kind].count ?? 0;
  // An incremental spider meets the same bad pages every night, and only what is beyond those is news.
  const shareIn = (one: CrawlProfile, earlier: readonly CrawlProfile[]): Share => {
    const standing = one.counts.incremental ? median(earlier.slice(0, RECENT_CRAWLS).map(countIn)) : 0;
    const count = Math.max(0, countIn(one) - standing);
    return { count, of: count + rule.good(one, countIn(one)) };
  };
  const now = shareIn(crawl, past);
  const usual = past.map((one, at) => shareIn(one, past.slice(at + 1)));
  const usualShare = ratio(pooled(usual));
  const mayBeStanding = past.length === 0 && now.count < MANY && (crawl.pages?.known ?? 0) > now.count * 5;
  const isAll = now.count === now.of && (!crawl.counts.incremental || now.count >= (crawl.pages?.read || FEWEST));
  const isEnough = isAll || (now.count >= FEWEST && !mayBeStanding);
  const isMost = rule.isLoss && isEnough && ratio(now) > 0.5 && usualShare <= 0.5;
  const isFound =
    pooled(usual).of === 0
      ? isEnough && now.count >= FEWEST && ratio(now) >= rule.atFirst
      : hasRisen(now, usual, Math.max(rule.rise, Math.min(usualShare, 0.3)), isOpen);
  if (!isFound && !isMost) return [];
  const usually =
    past.length === 0
      ? ''
      : `; usually ${rule.kind === 'other' ? grouped(median(past.map(countIn))) : percent(usualShare)}`;
  // With no error to show for them, the items may have been filtered on purpose.
  const isProven = rule.kind !== 'unwritten' || sighting.what !== undefined || isAll;
  const message = `${rule.say(grouped(now.count), now.of)}${usually}${exampleOf(sighting)}`;
  return [
    finding(message, { figure: { of: 'errors', kind: rule.kind }, ...(isMost && isProven && { fails: 'errors' }) }),
  ];
}

/** With neither statistics nor items there is no share to weigh, so the count is compared with the usual count. */
function uncounted({ crawl, baseline }: CheckInput): Finding[] {
  const faultsIn = ({ errors: logged, pages }: CrawlProfile): Record<string, Sighting> => {
    if (!logged || !pages) return {};
    const { callbacks, pipelines, unwritten, other } = logged;
    const own: Record<string, Sighting> = other.count >= MANY ? { other } : {};
    return { callbacks, pipelines, unwritten, ...own, refused: pages.refused, failed: pages.failed };
  };
  const countIn = (one: CrawlProfile): number => sum(Object.values(faultsIn(one)).map(({ count }) => count));
  const usual = baseline('errors').usual.map(countIn);
  const most = Math.max(0, ...usual);
  if (countIn(crawl) <= (most === 0 ? 0 : 2 * most + FEWEST)) return [];
  const usually = usual.length === 0 ? '' : `; usually ${grouped(median(usual))}`;
  const message = `it logged ${counted(countIn(crawl), 'error')}, and no statistics to weigh that against${usually}`;
  return [finding(message + exampleOf(largest(faultsIn(crawl))), { figure: { of: 'errors' } })];
}
