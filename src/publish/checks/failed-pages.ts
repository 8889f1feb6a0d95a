import type { CrawlProfile, Finding, PageLoss, PagesProfile } from '../../model/crawl-profile.js';
import { counted, grouped, percent } from '../../text/wording.js';
import { pagesProfileFrom } from '../profile/pages-profile.js';
import type { CheckInput } from './check.js';
import { hasRisen, median, pooled, ratio, type Share, sum } from './shares.js';
import { describeBreach, example, JUNK_REMEDY, seePages } from './wording.js';

interface Rule extends Pick<Finding, 'check'> {
  readonly remedy?: string;
  readonly losses: readonly PageLoss[];
  /** It follows "3 of 20 pages". */
  readonly verb: string;
  /** The least rise in the share of all pages. An incremental crawl's few new ones need twice that. */
  readonly rise: number;
  /** The least share that is told when there is no history. */
  readonly atFirst: number;
}

/** Of the pages of a crawl that has no other to be compared with. */
export const MOST_UNTOLD_JUNK = 0.25;
const ERRORS = ' --status errors';
const RULES: readonly Rule[] = [
  {
    check: 'failed-pages',
    losses: ['refused', 'failed'],
    verb: 'failed or were refused',
    rise: 0.1,
    atFirst: 0.25,
  },
  { check: 'failed-pages', losses: ['missing'], verb: 'were not found', rise: 0.25, atFirst: 0.6 },
  {
    check: 'repeated',
    losses: ['junk'],
    verb: 'were walls or error pages, and gave no item',
    rise: 0.1,
    atFirst: MOST_UNTOLD_JUNK,
    remedy: JUNK_REMEDY,
  },
  {
    check: 'field',
    losses: ['blank'],
    verb: 'gave nothing, and will be fetched again',
    rise: 0.15,
    atFirst: 0.5,
    remedy: 'check the selectors against that page',
  },
];
const ALL_LOSSES = RULES.flatMap(({ losses }) => losses);
const FEWEST_AT_FIRST = 3;
const FEWEST_DEAD_LINKS = 3;
const RECENT_CRAWLS = 3;

const pagesOf = ({ pages, counts }: CrawlProfile): PagesProfile => pages ?? pagesProfileFrom(counts);
const lost = (pages: PagesProfile, losses: readonly PageLoss[]): number => sum(losses.map((loss) => pages[loss].count));

/** Pages that were asked for and gave nothing, in a share well above the usual. */
export function failedPages(input: CheckInput): Finding[] {
  const { counts, pages } = input.crawl;
  const { maxFailedUrls: limit } = input.limits;
  const failedUrls = counts.failed + counts.refused;
  if (limit !== undefined && failedUrls > limit) {
    const breach = { check: 'maxFailedUrls', limit, failedUrls } as const;
    return [
      {
        check: 'failed-pages',
        message: describeBreach(breach),
        figure: { of: 'losses', losses: ['refused', 'failed', 'missing'] },
        remedy: seePages(input.crawl, ERRORS),
        holds: true,
        isLimit: true,
        breach,
      },
    ];
  }
  // Within a limit that the operator has set, failures are no news.
  const rules = RULES.filter(({ check }) => limit === undefined || check !== 'failed-pages');
  return pages ? rules.flatMap((rule) => applyRule(rule, pages, input)) : [];
}

function applyRule(rule: Rule, pages: PagesProfile, { crawl, baseline }: CheckInput): Finding[] {
  const { check, losses, remedy = seePages(crawl, ERRORS) } = rule;
  const { usual: crawls, isOpen } = baseline(check);
  // The first release did not know junk, so its crawls do not say how much of it is usual.
  const telling = losses.includes('junk') ? crawls.filter((past) => past.pages) : crawls;
  const usualPages = telling.map(pagesOf).filter((past) => past.read > 0);
  const skipped = crawls.length > 0 && telling.length === 0 ? (pages.known ?? 0) : 0;
  const amongNew = crawl.counts.incremental && usualPages.length > 0;
  const [now = { count: 0, of: 0 }, ...usual] = [pages, ...usualPages].map((one, at) =>
    amongNew
      ? shareOfNew(one, usualPages.slice(at), losses)
      : { count: lost(one, losses), of: one.read + lost(one, ALL_LOSSES) },
  );
  const usualShare = ratio(pooled(usual));
  const scale = amongNew ? 2 : 1;
  // A short history without such a loss must not hide what a first crawl would be told of.
  const isPlain =
    usualShare === 0 && now.count >= FEWEST_AT_FIRST && now.count / (now.of + skipped) >= rule.atFirst * scale;
  const isFound = isPlain || hasRisen(now, usual, Math.max(rule.rise * scale, Math.min(usualShare, 0.3)), isOpen);
  // Any night may bring a dead link or two.
  if (!isFound || (losses.includes('missing') && now.count < FEWEST_DEAD_LINKS)) return [];
  const { url, what } = losses
    .map((loss) => pages[loss])
    .reduce((most, other) => (other.count > most.count ? other : most));
  const usually = usual.length === 0 ? '' : `; usually ${percent(usualShare)}`;
  const message = `${grouped(now.count)} of ${counted(now.of, amongNew ? 'new page' : 'page')} ${rule.verb}${usually}${example(url, what)}`;
  return [{ check, message, figure: { of: 'losses', losses }, remedy, clearsAfter: 1 }];
}

/** An incremental spider meets the same dead links every night, and reads the same listings. Neither is a new page. */
function shareOfNew(pages: PagesProfile, earlier: readonly PagesProfile[], losses: readonly PageLoss[]): Share {
  const newly = (some: readonly PageLoss[]): number =>
    Math.max(0, lost(pages, some) - median(earlier.slice(0, RECENT_CRAWLS).map((past) => lost(past, some))));
  return { count: newly(losses), of: pages.withItems + sum(RULES.map((rule) => newly(rule.losses))) };
}
