import type { PageOutcome, QueuedPage } from '../dataset/page.js';
import { stampedItem } from '../dataset/stamped-item.js';
import { errorMessage } from '../errors/user-error.js';
import { canonicalUrl } from '../extract/canonical-url.js';
import { readDatesAsOf } from '../extract/dates/reference-time.js';
import type { Link, PageReader, PageReading, Visit } from '../extract/page-reader.js';
import { type Definition, PDF_CALLBACK, type Settings } from '../model/definition.js';
import { REDIRECT_NOT_FOLLOWED } from '../model/source-reasons.js';
import { hasMark } from '../text/url-marks.js';
import { webUrl, withoutLogin } from '../text/web-url.js';
import { describeStatus } from './describe-status.js';
import type { DynamicCrawl } from './dynamic/dynamic-crawl.js';
import type { FetchFailure, FetchResponse } from './fetch/fetcher.js';
import type { Enqueuer } from './frontier/enqueuer.js';
import type { PageRecorder } from './frontier/page-recorder.js';
import { MAX_REDIRECTS, markAfterRedirect, redirectOf } from './frontier/redirects.js';
import { type CachedPage, type PageCache, validatorsIn } from './page-cache.js';
import type { Loss, PageJudge } from './page-judge.js';
import { LINK_ONLY, pdfIn } from './pdf/pdf-in.js';
import { isTransientFault } from './politeness/retry.js';
import type { PresetCrawl, Ways } from './preset/preset-crawl.js';
import type { VersionKeeper } from './revisit/version-keeper.js';
import { isSitemapBody } from './sources/sitemap-settings.js';
import { soonWithinTimeLimit } from './time-limit.js';

const REFUSALS = new Set([401, 403, 429]);
/** The most that the protocol allows. A longer sitemap is not held in memory to be stored. */
const MAX_KEPT_ENTRIES = 50_000;

/** Records a page's final result, and its items as lines of JSON. */
export type Settle = (page: QueuedPage, outcome: PageOutcome, items?: readonly string[]) => void;

export interface HandlerParts {
  readonly definition: Definition;
  readonly reader: PageReader;
  readonly enqueuer: Enqueuer;
  readonly recorder: PageRecorder;
  readonly cache?: PageCache;
  /** A batch has none, and takes each page as it comes. */
  readonly judge?: PageJudge;
  readonly versions?: VersionKeeper;
  readonly dynamic?: DynamicCrawl | undefined;
  readonly preset?: PresetCrawl | undefined;
  /** Entries of a sitemap that changed before this time are left out. */
  readonly sitemapSince?: number | null;
  readonly pdfMode?: Settings['PDF_MODE'];
  readonly signal: AbortSignal;
  readonly settle: Settle;
}

type Measures = Omit<PageOutcome, 'result' | 'reason'>;

/** Turns the last answer for a page into its result, its items and further pages. */
export class PageHandler {
  readonly #parts: HandlerParts;
  /** Pages that failed, and whose stored links were followed instead. */
  readonly #followedFromCache = new Set<number | null>();

  constructor(parts: HandlerParts) {
    this.#parts = parts;
  }

  conditionsFor(page: QueuedPage): Record<string, string> {
    return this.#parts.cache?.conditionsFor(page, this.#parts.versions?.validatorsOf(page)) ?? {};
  }

  /** Under links_only, a link to a PDF is all that its item needs. Says whether the page was one. */
  takeWithoutRequest(page: QueuedPage): boolean {
    const { definition, reader, enqueuer, versions, pdfMode, settle } = this.#parts;
    const visit: Visit | null = pdfMode === 'links_only' ? JSON.parse(page.visit) : null;
    if (visit?.callback !== PDF_CALLBACK) return false;
    const reading = reader.read(
      { url: page.url, contentType: undefined, body: Buffer.alloc(0), pdf: LINK_ONLY },
      visit,
    );
    const items = reading.items.map((fields) =>
      JSON.stringify(stampedItem(definition.name, enqueuer.clean(page.url), fields)),
    );
    const hasChanged = versions?.note(page, { links: [], items }, { etag: null, lastModified: null });
    settle(page, { result: 'done', hasChanged }, items);
    return true;
  }

  async handle(page: QueuedPage, answer: FetchResponse | FetchFailure, effort: Measures): Promise<void> {
    const { dynamic, settle } = this.#parts;
    if (isTransientFault(answer)) this.#followCachedLinks(page);
    if (!answer.ok) {
      return settle(page, {
        ...effort,
        result: answer.fault === 'challenged' ? 'refused' : 'failed',
        reason: answer.detail,
      });
    }
    const { status } = answer;
    const measures = { ...effort, status, bytes: answer.transferred };
    const isRead = status >= 200 && status < 300;
    const target = await redirectOf(answer);
    if (target !== null) {
      const url = new URL(target + markAfterRedirect(page.url, answer));
      if (this.#recordRedirect(page, url, measures)) this.#parts.enqueuer.addRedirect(url, this.#redirected(page, url));
    } else if (status === 304) {
      this.#takeUnmodified(page, answer, measures);
    } else if (!isRead) {
      settle(page, {
        ...measures,
        result: REFUSALS.has(status) ? 'refused' : 'failed',
        reason: describeStatus(status),
      });
    } else if (dynamic && hasMark(page.url, 'listing')) {
      settle(page, { ...measures, ...dynamic.outcomeOfListing(answer) });
    } else if (this.#parts.preset?.isSource(page, answer) ?? page.kind === 'sitemap') {
      await this.#readSitemap(page, answer, measures);
    } else if (page.source === 'sitemap' && page.kind === 'page' && isSitemapBody(answer.body)) {
      await this.#readSitemap({ ...page, kind: 'sitemap' }, answer, measures);
    } else {
      const landing = this.#landing(page, answer, measures);
      if (landing) await this.#readPage(landing, answer, measures);
    }
  }

  #takeUnmodified(page: QueuedPage, answer: FetchResponse, measures: Measures): void {
    const { cache, versions, settle } = this.#parts;
    const reading = cache?.recall(page);
    if (versions?.validatorsOf(page)) {
      versions.noteUnchanged(page);
      settle(page, { ...measures, result: 'done' });
    } else if (reading) this.#take(page, answer, reading, measures);
    else settle(page, { ...measures, result: 'failed', reason: 'HTTP 304 Not Modified, but no copy of it is stored' });
  }

  #take(page: QueuedPage, answer: FetchResponse, reading: CachedPage, measures: Measures, loss?: Loss): void {
    // Links, items and result are stored without a pause, so no checkpoint holds half a page.
    this.#follow(page, reading);
    const notes = this.#parts.judge?.notesOn(page, reading);
    const hasChanged = this.#parts.versions?.note(page, reading, validatorsIn(answer));
    this.#parts.settle(
      page,
      {
        ...measures,
        result: 'done',
        reason: reading.warning,
        judgement: reading.judgement,
        hasChanged,
        ...notes,
        ...loss,
      },
      reading.items,
    );
  }

  #follow(page: QueuedPage, ways: Ways): void {
    const { enqueuer, preset } = this.#parts;
    if (preset) {
      preset.follow(page, ways);
      return;
    }
    for (const url of ways.sitemaps ?? []) enqueuer.addChildSitemap(url, page);
    enqueuer.addLinks(ways.links, page);
  }

  #redirected(page: QueuedPage, url: URL): QueuedPage {
    return this.#parts.judge?.redirected(page, url) ?? page;
  }

  /**
   * Follows the links that a failing page had last time, so that a listing that is down does not hide its articles.
   * A site that is wholly down must still fail quickly, so this happens only once some page has been read,
   * and never for two failing pages in a row.
   */
  #followCachedLinks(page: QueuedPage): void {
    const { cache, recorder } = this.#parts;
    if (recorder.counts.succeeded === 0 || this.#followedFromCache.has(page.referrer)) return;
    const reading = cache?.recall(page);
    if (!reading) return;
    this.#followedFromCache.add(page.id);
    this.#follow(page, reading);
  }

  /** Returns whether the redirect is to be followed. */
  #recordRedirect(page: QueuedPage, url: URL, measures: Measures): boolean {
    const { enqueuer, judge, preset, settle } = this.#parts;
    const objection = enqueuer.objectionTo(url, page) ?? preset?.sources.objectionToRedirect(page, url) ?? null;
    const signs = judge?.signsOfRedirect(page, url);
    if (page.redirects >= MAX_REDIRECTS) {
      settle(page, { ...measures, result: 'failed', reason: `a redirect loop: over ${MAX_REDIRECTS} redirects` });
    } else if (objection !== null) {
      const result = page.depth === 0 ? 'failed' : 'skipped';
      settle(page, { ...measures, signs, result, reason: REDIRECT_NOT_FOLLOWED + objection });
    } else {
      settle(page, { ...measures, signs, result: 'redirected', reason: `to ${withoutLogin(url.href)}` });
      return true;
    }
    return false;
  }

  /** The page that an answer belongs to: a browser follows redirects by itself. */
  #landing(page: QueuedPage, answer: FetchResponse, measures: Measures): QueuedPage | null {
    const landed = answer.url === page.url ? null : webUrl(answer.url);
    if (landed === null || [canonicalUrl(landed), this.#parts.enqueuer.identityOf(landed)].includes(page.identity))
      return page;
    const url = new URL(landed);
    return this.#recordRedirect(page, url, { ...measures, bytes: 0 })
      ? this.#parts.enqueuer.claimLanding(url, this.#redirected(page, url))
      : null;
  }

  async #readPage(page: QueuedPage, answer: FetchResponse, measures: Measures): Promise<void> {
    const { definition, reader, enqueuer, cache, judge, preset, dynamic, settle, signal } = this.#parts;
    const { url, headers, body } = answer;
    const defaultEncoding = definition.settings?.DEFAULT_ENCODING;
    const pdf = await pdfIn(answer, this.#parts.pdfMode, signal);
    let reading: PageReading;
    try {
      reading = await soonWithinTimeLimit(() => {
        readDatesAsOf(answer.archivedAt);
        return reader.read(
          { url, contentType: headers['content-type'], link: headers.link, body, defaultEncoding, pdf },
          this.#visitOf(page),
          judge?.scrutinyOf(page),
        );
      });
      if (dynamic) reading = await dynamic.complete(page, reading);
    } catch (error) {
      settle(page, { ...measures, result: 'failed', reason: errorMessage(error) });
      return;
    }
    if (signal.aborted) return;
    const loss = judge?.lossIn(page, reading);
    const { links, signs, listing, canonical, judgement, feeds } = reading;
    const items = (loss ? [] : reading.items).map((fields) =>
      JSON.stringify(stampedItem(definition.name, enqueuer.clean(url), fields, answer.archivedAt)),
    );
    const whole = {
      links,
      items,
      signs,
      listing,
      canonical,
      judgement,
      feeds,
      taken: reading.entries && dynamic?.keepEntries(page, reading.entries, answer),
      warning: reading.errors.join('; ') || undefined,
    };
    if (judgement && !loss) preset?.undated.note(page, judgement.type, answer);
    // What an undated page is depends on the rest of the site.
    const isKept = (loss === undefined || loss.result === 'done') && judgement?.type !== 'undated' && !pdf?.fault;
    const validated = dynamic?.withValidators(page, reading, answer) ?? answer;
    cache?.keep(page, validated, isKept ? whole : null);
    this.#take(page, validated, whole, measures, loss);
  }

  /** A start URL that no callback wants may have been redirected to a page that one does. */
  #visitOf(page: QueuedPage): Visit {
    const { reader, preset } = this.#parts;
    const stored: Visit = JSON.parse(page.visit);
    const visit = page.source === 'start' && stored.callback === null ? reader.visitForStartUrl(page.url) : stored;
    return preset ? { ...visit, context: preset.contextOf(page) } : visit;
  }

  async #readSitemap(page: QueuedPage, answer: FetchResponse, measures: Measures): Promise<void> {
    const { reader, cache, judge, settle, sitemapSince = null, signal } = this.#parts;
    const { sitemapLinks } = await import('./sources/sitemap-links.js');
    const taken = { all: 0, toItems: 0 };
    const whole = { links: [] as Link[], sitemaps: [] as string[], sitemapDates: {}, items: [], taken };
    let room = cache?.canKeep(answer) ? MAX_KEPT_ENTRIES : -1;
    for await (const found of sitemapLinks(answer, reader, sitemapSince)) {
      if (signal.aborted) return;
      if ('fault' in found) return settle(page, { ...measures, result: 'failed', reason: found.fault });
      this.#follow(page, found);
      const entries = judge?.takenOf(page, [...found.links, ...found.old.links]).all ?? 0;
      taken.all += entries + found.sitemaps.length + found.old.sitemaps.length;
      taken.toItems += entries;
      room -= found.links.length + found.sitemaps.length;
      if (room < 0) continue;
      whole.links.push(...found.links);
      whole.sitemaps.push(...found.sitemaps);
      Object.assign(whole.sitemapDates, found.sitemapDates);
    }
    if (signal.aborted) return;
    cache?.keep(page, answer, room < 0 ? null : whole);
    settle(page, { ...measures, result: 'done', taken });
  }
}
