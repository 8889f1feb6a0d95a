import type { PageNode } from '../../markup/page-tree.js';
import type { LinkPlace } from '../../model/page-types.js';
import { looksLikeLaterPage } from './address-hints.js';
import type { PageLink } from './page-lines.js';
import { namesOf } from './page-zones.js';

const PAGER_NAME = /pagina|pager|paging|page-?(?:numbers|nav)/;
const PAGER_LEVELS = 4;
const LAST_NUMBER = /^(.*\D)(\d{1,9})(\D*)$/;
const LONGEST_LABEL = 30;

function isInPager(link: PageNode): boolean {
  let node: PageNode | null = link;
  for (let level = 0; node && node.name !== 'body' && level < PAGER_LEVELS; level++, node = node.parent) {
    if (PAGER_NAME.test(namesOf(node))) return true;
  }
  return /^(?:next|prev)$/i.test(link.attribute('rel') ?? '');
}

/** How far beyond the page at `url` a later page is, by the numbers in their addresses. */
function distance(url: string, later: string): number {
  const [, before, number, after] = LAST_NUMBER.exec(later) ?? [];
  const [, ownBefore, ownNumber, ownAfter] = LAST_NUMBER.exec(url) ?? [];
  if (before === ownBefore && after === ownAfter) return Number(number) - Number(ownNumber);
  // The page after the first is number 1 on some sites, and 2 on others.
  return Math.max(1, Number(number) - 1);
}

/** The links of a listing to its own other pages. Where none is plainly the next, each is. */
export function pagerPlaces(
  url: string,
  links: readonly PageLink[],
  declaredNext?: string | null,
): [string, LinkPlace][] {
  const isPaging = ({ node, url: target, isInternal }: PageLink): boolean =>
    isInternal && node.text().trim().length <= LONGEST_LABEL && (looksLikeLaterPage(target) || isInPager(node));
  const targets = [
    ...new Set([...links.filter(isPaging).map((link) => link.url), ...(declaredNext ? [declaredNext] : [])]),
  ];
  const nearest = targets.reduce((least, target) => {
    const steps = distance(url, target);
    return steps > 0 && steps < least ? steps : least;
  }, Number.POSITIVE_INFINITY);
  const isNext = (target: string): boolean =>
    declaredNext ? target === declaredNext : !Number.isFinite(nearest) || distance(url, target) === nearest;
  return targets.map((target) => [target, isNext(target) ? 'next' : 'pager']);
}
