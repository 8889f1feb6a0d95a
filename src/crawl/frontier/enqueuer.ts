import type { Checkpoint } from '../../dataset/checkpoint.js';
import type { NewPage, QueuedPage } from '../../dataset/page.js';
import { canonicalUrl } from '../../extract/canonical-url.js';
import { cleansUrls, urlCleanerOf } from '../../extract/links/clean-url.js';
import type { Link, Visit } from '../../extract/page-reader.js';
import type { Definition } from '../../model/definition.js';
import { Bounds } from './bounds.js';
import type { Frontier } from './frontier.js';
import { withoutGrowth } from './grown-query.js';
import type { PageRecorder } from './page-recorder.js';
import { RecentSet } from './recent-set.js';

/** Most links of a page were on the pages before it, and this spares them the database. */
const RECENT_LINKS = 4096;
const MAX_SITEMAP_NESTING = 5;
const SITEMAP_VISIT: Visit = { callback: null, follow: true };

type Place = Pick<NewPage, 'kind' | 'source' | 'depth' | 'referrer'>;

/** Decides which URLs enter the frontier, and records why the others do not. */
export class Enqueuer {
  /** Drops tracking parameters and session ids, unless the definition says not to. */
  readonly clean: (url: string) => string;
  readonly #checkpoint: Checkpoint;
  readonly #frontier: Frontier;
  readonly #recorder: PageRecorder;
  readonly #bounds: Bounds;
  readonly #maxDepth: number;
  readonly #keepsDates: boolean;
  readonly #cleansUrls: boolean;
  readonly #recent = new RecentSet(RECENT_LINKS);

  constructor(definition: Definition, checkpoint: Checkpoint, frontier: Frontier, recorder: PageRecorder) {
    this.clean = urlCleanerOf(definition);
    this.#cleansUrls = cleansUrls(definition);
    this.#checkpoint = checkpoint;
    this.#frontier = frontier;
    this.#recorder = recorder;
    this.#bounds = new Bounds(definition);
    this.#keepsDates = definition.settings?.DELTAFETCH_ENABLED === true;
    this.#maxDepth = definition.settings?.DEPTH_LIMIT || Number.POSITIVE_INFINITY;
  }

  identityOf(url: string): string {
    return canonicalUrl(this.clean(url));
  }

  /** URLs that the definition spells out are fetched as they are, whatever `allowed_domains` says. */
  addSeed({ url, visit }: Link, source: 'start' | 'template'): void {
    const parsed = new URL(url);
    const page = this.#newPage(parsed, visit, { kind: 'page', source, depth: 0, referrer: null });
    const exclusion = this.#bounds.exclusionOf(parsed);
    if (exclusion === null) this.#admit(page, visit);
    else this.#checkpoint.ignore(page.identity, null, exclusion);
  }

  addStartSitemap(url: string): void {
    this.#frontier.add(
      this.#newPage(new URL(url), SITEMAP_VISIT, { kind: 'sitemap', source: 'start', depth: 0, referrer: null }),
    );
  }

  addChildSitemap(url: string, parent: QueuedPage, visit: Visit = SITEMAP_VISIT): void {
    const place: Place = { kind: 'sitemap', source: 'sitemap', depth: parent.depth + 1, referrer: parent.id };
    const objection = place.depth > MAX_SITEMAP_NESTING ? `sitemaps nest over ${MAX_SITEMAP_NESTING} deep` : null;
    this.#consider({ url, visit }, place, objection);
  }

  /** A feed or sitemap that a page led to. It goes ahead of the pages. */
  addSource({ url, visit }: Link, parent: QueuedPage): void {
    const address = new URL(url);
    const page = this.#newPage(address, visit, { kind: 'sitemap', source: 'sitemap', depth: 1, referrer: parent.id });
    const objection = this.objectionTo(address);
    if (objection === null) this.#frontier.addFirst(page);
    else this.#checkpoint.ignore(page.identity, parent.id, objection);
  }

  /** A link to read although it has been harvested. */
  addAgain({ url, visit }: Link, parent: QueuedPage): void {
    const address = new URL(url);
    const place: Place = { kind: 'page', source: 'link', depth: parent.depth + 1, referrer: parent.id };
    if (this.objectionTo(address) === null) this.#frontier.add(this.#newPage(address, visit, place));
  }

  /** Records why a link is not followed from this page. */
  leave(url: string, parent: QueuedPage, reason: string): void {
    this.#checkpoint.ignore(this.identityOf(url), parent.id, reason);
  }

  addLinks(links: readonly Link[], parent: QueuedPage): void {
    const place: Place =
      parent.kind === 'sitemap'
        ? { kind: 'page', source: 'sitemap', depth: 1, referrer: parent.id }
        : { kind: 'page', source: 'link', depth: parent.depth + 1, referrer: parent.id };
    const objection = place.depth > this.#maxDepth ? `deeper than DEPTH_LIMIT ${this.#maxDepth}` : null;
    const mayGrow = this.#cleansUrls && parent.kind === 'page';
    for (const link of links) {
      if (!this.#recent.has(link.url)) {
        if (objection === null) this.#recent.add(link.url);
        const url = mayGrow ? withoutGrowth(link.url, parent.url) : link.url;
        this.#consider(url === link.url ? link : { ...link, url }, place, objection);
      }
      if (link.changedAt && this.#keepsDates) this.#checkpoint.noteListed(this.identityOf(link.url), link.changedAt);
    }
  }

  /** A page that an earlier crawl did not get. */
  addOwed(link: Link, depth: number): void {
    this.#consider(link, { kind: 'page', source: 'owed', depth, referrer: null }, null);
  }

  /** Why the crawl may not go to this URL from that page, or null. */
  objectionTo(url: URL, from?: QueuedPage): string | null {
    return this.#bounds.objectionTo(url, from?.url, from && (JSON.parse(from.visit) as Visit).offsite);
  }

  /** Call after the result of `from` is recorded, since a page may redirect to itself. */
  addRedirect(url: URL, from: QueuedPage): void {
    const target = this.#redirectTarget(url, from);
    const asked = this.identityOf(from.askedUrl);
    this.#checkpoint.passOnForgetting(asked, target.identity);
    const isWanted = from.source === 'revisit' && this.#checkpoint.areOnePage(asked, target.identity);
    if (!isWanted && this.#isOld(target, JSON.parse(from.visit))) this.#checkpoint.add(target, 'harvested');
    else this.#frontier.addRedirect(target);
  }

  /** For a page that a browser reached by itself. Null when the crawl has it already, by another path. */
  claimLanding(url: URL, from: QueuedPage): QueuedPage | null {
    return this.#frontier.claim(this.#redirectTarget(url, from));
  }

  #consider({ url, visit }: Link, place: Place, objection: string | null): void {
    const parsed = URL.parse(this.clean(url));
    if (!parsed) return;
    const page = this.#newPage(parsed, visit, place);
    const reason = this.#bounds.objectionTo(parsed, undefined, visit.offsite) ?? objection;
    if (reason === null) this.#admit(page, visit);
    else this.#checkpoint.ignore(page.identity, place.referrer, reason);
  }

  #admit(page: NewPage, visit: Visit): void {
    if (!this.#isOld(page, visit)) this.#frontier.add(page);
    else if (this.#checkpoint.add(page, 'harvested')) this.#recorder.noteItemDepth(page.url, page.depth);
  }

  /** The pages that a crawl sets out from are never skipped, or it would find nothing new. */
  #isOld({ identity, kind, source }: NewPage, visit: Visit): boolean {
    const isEntrance = kind === 'sitemap' || source === 'start' || (source === 'template' && visit.follow);
    return !isEntrance && this.#recorder.isHarvested(identity);
  }

  #newPage({ href, host }: URL, visit: Visit, place: Place): NewPage {
    const { kind, source, depth, referrer } = place;
    const identity = this.identityOf(href);
    const json = JSON.stringify(visit);
    return {
      identity,
      url: href,
      host,
      kind,
      source,
      visit: json,
      depth,
      referrer,
      redirectedFrom: null,
      redirects: 0,
    };
  }

  /** It is fetched as the site spells it, which may insist on its session id. */
  #redirectTarget({ href, host }: URL, from: QueuedPage): NewPage {
    const redirectedFrom = from.redirectedFrom ?? from.id;
    return { ...from, identity: this.identityOf(href), url: href, host, redirectedFrom, redirects: from.redirects + 1 };
  }
}
