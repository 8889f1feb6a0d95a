import type { CrawlProfile, Finding, PastCrawl } from '../../model/crawl-profile.js';

const USUAL_CRAWLS = 28;

export interface Baseline {
  /** Newest first. Empty for a first crawl. */
  readonly usual: readonly CrawlProfile[];
  /** The last crawl had this finding, so this one needs no proof beyond showing it again. */
  readonly isOpen: boolean;
}

export function isSameMatter(one: Pick<Finding, 'check' | 'field'>, other: Pick<Finding, 'check' | 'field'>): boolean {
  return one.check === other.check && one.field === other.field;
}

export function isUsual({ findings, accepted }: PastCrawl): boolean {
  return accepted || findings.length === 0;
}

/** The crawls that had no finding, so a breakage never becomes normal by lasting. Accepting a finding starts anew. */
export function baselineFor(history: readonly PastCrawl[], matter: Pick<Finding, 'check' | 'field'>): Baseline {
  const has = ({ findings }: PastCrawl): boolean => findings.some((finding) => isSameMatter(finding, matter));
  const usual: CrawlProfile[] = [];
  for (const past of history) {
    if (isUsual(past)) usual.push(past.profile);
    if (usual.length === USUAL_CRAWLS || (past.accepted && has(past))) break;
  }
  // A spider that has been warned of one thing from its first crawl on must still be guarded against the others.
  const isUnrelated = ({ check, holds, fails }: Finding): boolean =>
    check !== matter.check && check !== 'cut-short' && !holds && !fails;
  const nextBest = usual.length > 0 ? [] : history.filter(({ findings }) => findings.every(isUnrelated));
  usual.push(...nextBest.slice(0, USUAL_CRAWLS).map(({ profile }) => profile));
  const [last] = history;
  return { usual, isOpen: last !== undefined && !last.accepted && has(last) };
}
