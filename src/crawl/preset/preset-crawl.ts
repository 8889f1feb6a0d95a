import { KnownPages } from '../../dataset/known-pages.js';
import type { PageOutcome, QueuedPage } from '../../dataset/page.js';
import { canonicalUrl } from '../../extract/canonical-url.js';
import { nameIn } from '../../extract/junk/varying-text.js';
import type { Link } from '../../extract/page-reader.js';
import { looksLikeArchive, looksLikeLaterPage } from '../../extract/page-type/address-hints.js';
import { FOLLOWED } from '../../extract/preset/preset-rules.js';
import { sitePartOf } from '../../extract/preset/site-part.js';
import { PRESET_CALLBACK } from '../../model/definition.js';
import type { PageContext } from '../../model/page-types.js';
import type { CrawlSession } from '../crawl-session.js';
import type { FetchResponse } from '../fetch/fetcher.js';
import type { Enqueuer } from '../frontier/enqueuer.js';
import type { CachedPage } from '../page-cache.js';
import type { RobotsGate } from '../politeness/robots-gate.js';
import { hasNews, isEntry, type Referrer, takeTurns, whySitemapUnread, whyUnread } from './later-crawl.js';
import { showsSource } from './site-sources.js';
import { howFound, SourceFinder } from './source-finder.js';
import { UndatedPages } from './undated-pages.js';

export type Ways = Pick<CachedPage, 'links' | 'sitemaps' | 'sitemapDates' | 'feeds' | 'judgement'>;

const isListing = ({ judgement }: Ways): boolean => judgement === undefined || judgement.type === 'listing';

/** What the articles preset adds to a crawl: it finds the sources, chooses among links, and remembers the site. */
export class PresetCrawl {
  readonly sources: SourceFinder;
  readonly undated: UndatedPages;
  readonly #session: CrawlSession;
  readonly #enqueuer: Enqueuer;
  readonly #known: KnownPages;
  readonly #isInPart: (url: string) => boolean;
  readonly #extraUrls: ReadonlySet<string>;
  /** An earlier crawl has been through the whole site. */
  readonly #isLater: boolean;
  readonly #hasSources: boolean;
  #hasTakenTurns = false;

  constructor(session: CrawlSession, enqueuer: Enqueuer, robots: RobotsGate) {
    const { dataset, crawl, order } = session.input;
    this.#session = session;
    this.#enqueuer = enqueuer;
    this.#known = new KnownPages(dataset, crawl.id);
    this.#isInPart = sitePartOf(order.definition);
    this.#extraUrls = new Set(order.definition.extraUrls?.map(canonicalUrl));
    this.#isLater = session.counts.incremental && !order.fresh && this.#known.followsWholeCrawl(crawl.definitionHash);
    const counts = this.#known.countByType();
    this.#hasSources = counts.source !== undefined;
    this.sources = new SourceFinder(enqueuer, robots, this.#known, this.#isLater);
    this.undated = new UndatedPages(session, this.#known, counts);
  }

  contextOf(page: QueuedPage): PageContext {
    // What a feed says of an address is not true of a section that it redirects to.
    const isSamePage = page.redirectedFrom !== null && nameIn(new URL(page.askedUrl)) === nameIn(new URL(page.url));
    const listed = this.#known.listed(page.id) ?? (isSamePage ? this.#known.listed(page.redirectedFrom ?? 0) : null);
    const { type } = this.#known.get(page.identity) ?? {};
    const wasArticle = type === 'post' || type === 'document' || this.#session.recorder.isHarvested(page.identity);
    return {
      listed: (listed === 'entry' ? null : listed) ?? (wasArticle ? 'earlier' : null),
      isEntry: listed === 'entry',
      isStart: this.#isStart(page),
      takesUndated: this.undated.areArticles,
    };
  }

  /** A start URL is what its answer shows it to be, whatever its address suggested. */
  isSource(page: QueuedPage, answer: FetchResponse): boolean {
    return (page.source === 'start' ? showsSource(answer) : null) ?? page.kind === 'sitemap';
  }

  /** Queues what a page, a feed or a sitemap leads to. */
  follow(page: QueuedPage, ways: Ways): void {
    const isSource = ways.sitemaps !== undefined;
    const from: QueuedPage = { ...page, kind: isSource ? 'sitemap' : 'page' };
    if (!isSource && (ways.feeds || this.#isStart(page)))
      this.sources.lookAround(page, ways.feeds ?? [], this.#isStart(page));
    for (const url of ways.sitemaps ?? []) this.#addChildSitemap(url, ways.sitemapDates?.[url], from);
    const links = isSource ? this.#entriesOf(page, ways.links) : ways.links;
    const chosen = this.#isLater ? this.#likelyNew(page, links, ways) : links;
    for (const link of chosen)
      if (!isSource && this.#mayBeHarvestedListing(page, link)) this.#enqueuer.addAgain(link, page);
    this.#enqueuer.addLinks(chosen, from);
    for (const { url, place } of chosen) {
      if (place === 'feed') this.undated.noteFeed();
      if (place === 'feed' || place === 'dated-entry' || (place === 'entry' && isListing(ways))) {
        this.#known.noteListed(this.#enqueuer.identityOf(url), place === 'dated-entry' ? 'listing' : place);
      }
    }
  }

  outcomeOf(page: QueuedPage, outcome: PageOutcome): PageOutcome {
    if (page.kind === 'sitemap') return this.sources.outcomeOf(page, outcome);
    const isDropped = page.source === 'owed' && (outcome.status === 404 || outcome.status === 410);
    return isDropped && this.#known.get(page.identity)?.type === 'listing'
      ? { ...outcome, result: 'skipped', reason: 'a listing that the site no longer has' }
      : outcome;
  }

  /** Call when nothing is in flight. Says whether it queued any page. */
  feed(): boolean {
    if (this.#session.counts.succeeded === 0) return false;
    if (!this.#isLater || this.#hasTakenTurns) return this.undated.feed();
    this.#hasTakenTurns = true;
    for (const url of takeTurns(this.#known.unread(), Date.now())) {
      if (this.#isInPart(url)) this.#enqueuer.addOwed({ url, visit: FOLLOWED }, 2);
    }
    return true;
  }

  #isStart({ source, askedUrl }: QueuedPage): boolean {
    return source === 'start' && !this.#extraUrls.has(canonicalUrl(askedUrl));
  }

  #addChildSitemap(url: string, lastmod: number | undefined, parent: QueuedPage): void {
    const known = this.#isLater ? this.#known.get(canonicalUrl(url)) : undefined;
    const reason = known?.type === 'source' ? whySitemapUnread(url, lastmod, known.readAt, Date.now()) : null;
    if (reason !== null) this.#enqueuer.leave(url, parent, reason);
    else if (howFound(parent) === null) this.#enqueuer.addChildSitemap(url, parent);
    else this.#enqueuer.addChildSitemap(url, parent, { callback: null, follow: true, found: 'named' });
  }

  /** A feed or sitemap that the definition names gives its entries and no more. One that was found serves the site. */
  #entriesOf(source: QueuedPage, links: readonly Link[]): Link[] {
    if (howFound(source) === null) {
      const mayLeave = this.#session.input.order.definition.allowed_domains === undefined;
      const offsite = ({ place }: Link): object => (mayLeave && place === 'feed' ? { offsite: true } : {});
      return links.map((link) => ({ ...link, visit: { ...link.visit, follow: false, ...offsite(link) } }));
    }
    const isPartsFeed = this.#isInPart(source.url);
    return links.flatMap((link) => {
      if (link.visit.callback !== PRESET_CALLBACK) return link;
      if (this.#isInPart(link.url)) return { ...link, visit: FOLLOWED };
      return isPartsFeed && link.place === 'feed' ? link : [];
    });
  }

  #likelyNew(page: QueuedPage, links: readonly Link[], ways: Ways): Link[] {
    const { sitemaps } = ways;
    const { recorder } = this.#session;
    const isNew = ({ url }: Link): boolean => {
      const identity = this.#enqueuer.identityOf(url);
      const isKnown = recorder.isHarvested(identity) || this.#known.get(identity) || this.#known.isLost(identity);
      return !isKnown && this.#enqueuer.objectionTo(new URL(url)) === null;
    };
    const from: Referrer = {
      role: sitemaps ? 'source' : this.#isStart(page) ? 'start' : isListing(ways) ? 'listing' : 'other',
      depth: page.depth,
      hasNews: !sitemaps && hasNews(links, isNew, page.source === 'owed' && looksLikeArchive(page.url)),
    };
    const site = { hasSources: this.#hasSources, takesUndated: this.undated.areArticles };
    return links.filter((link) => {
      if (link.visit.callback !== PRESET_CALLBACK) return true;
      const reason = whyUnread(link, this.#known.get(this.#enqueuer.identityOf(link.url)), from, site);
      if (reason !== null) this.#enqueuer.leave(link.url, page, reason);
      return reason === null;
    });
  }

  /** A definition from before the preset went by addresses, and may have taken a listing for an article. */
  #mayBeHarvestedListing(page: QueuedPage, { url, place, visit }: Link): boolean {
    if (!this.#session.counts.incremental || visit.callback !== PRESET_CALLBACK || isEntry(place)) return false;
    const isOnStart = this.#isStart(page) && place !== 'aside';
    if (!isOnStart && place !== 'next' && !looksLikeArchive(url) && !looksLikeLaterPage(url)) return false;
    const identity = this.#enqueuer.identityOf(url);
    return this.#session.recorder.isHarvested(identity) && this.#known.get(identity) === undefined;
  }
}
