import type { KnownPages } from '../../dataset/known-pages.js';
import type { PageOutcome, QueuedPage } from '../../dataset/page.js';
import { canonicalUrl } from '../../extract/canonical-url.js';
import type { Visit } from '../../extract/page-reader.js';
import { looksLikeArchive } from '../../extract/page-type/address-hints.js';
import { DAY_MS } from '../../model/units.js';
import type { Enqueuer } from '../frontier/enqueuer.js';
import type { RobotsGate } from '../politeness/robots-gate.js';
import { mayHoldSource, namedFeeds, type Source, sourcesOf } from './site-sources.js';

const GUESS_AGAIN_MS = 7 * DAY_MS;
const NO_SOURCE = 'a usual place for a feed or a sitemap, where this site has none';

/** Null for a page, and for a feed or sitemap that the definition names. */
export const howFound = ({ visit }: QueuedPage): Visit['found'] | null => (JSON.parse(visit) as Visit).found ?? null;

/** Queues a site's feeds and sitemaps ahead of its pages, so that a page is judged with what they say of it. */
export class SourceFinder {
  readonly #enqueuer: Enqueuer;
  readonly #robots: RobotsGate;
  readonly #known: KnownPages;
  readonly #isLater: boolean;
  #hasNamedFeed = false;

  constructor(enqueuer: Enqueuer, robots: RobotsGate, known: KnownPages, isLater: boolean) {
    this.#enqueuer = enqueuer;
    this.#robots = robots;
    this.#known = known;
    this.#isLater = isLater;
  }

  /** `feeds` are those that a start page or a listing names. */
  lookAround(page: QueuedPage, feeds: readonly string[], isStart: boolean): void {
    const own = feeds.filter((url) => this.#enqueuer.objectionTo(new URL(url)) === null);
    if (isStart) {
      const sitemaps = this.#robots.sitemapsOf(new URL(page.url).origin);
      this.#add(sourcesOf(page.url, { feeds: own, sitemaps }), page);
    } else if (this.#hasNamedFeed || looksLikeArchive(page.url)) return;
    else this.#add(namedFeeds(own), page);
    this.#hasNamedFeed ||= own.length > 0;
  }

  objectionToRedirect(page: QueuedPage, target: URL): string | null {
    return page.kind === 'sitemap' && howFound(page) !== null && !mayHoldSource(target.href)
      ? 'it leads to no feed or sitemap'
      : null;
  }

  /** A guess that fails is no fault. A place that once had a source is no guess. */
  outcomeOf(page: QueuedPage, outcome: PageOutcome): PageOutcome {
    // A sitemap of the last two days' news, or one part of an index, may be empty on a quiet night.
    const mayBeEmpty = page.depth > 1 || /news[^/]*$/i.test(page.url);
    if (mayBeEmpty && outcome.taken?.all === 0 && howFound(page) !== null) return { ...outcome, taken: undefined };
    const isLost = outcome.result === 'failed' || outcome.result === 'refused';
    return isLost && howFound(page) === 'guessed' ? { ...outcome, result: 'skipped', reason: NO_SOURCE } : outcome;
  }

  #add(sources: readonly Source[], page: QueuedPage): void {
    // Each goes to the head of the queue, so the first is added last.
    for (const { url, isGuess } of sources.toReversed()) {
      const known = this.#known.get(canonicalUrl(url));
      const wasInVain = known?.type === 'no-source' && Date.now() - known.readAt < GUESS_AGAIN_MS;
      if (isGuess && wasInVain && this.#isLater) continue;
      const found = isGuess && known?.type !== 'source' ? 'guessed' : 'named';
      this.#enqueuer.addSource({ url, visit: { callback: null, follow: true, found } }, page);
    }
  }
}
