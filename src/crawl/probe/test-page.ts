import { stampedItem } from '../../dataset/stamped-item.js';
import { errorMessage, UserError } from '../../errors/user-error.js';
import { crawlPlan } from '../../extract/crawl-plan.js';
import { createPageReader } from '../../extract/create-page-reader.js';
import type { FetchedPage, Link, PageReader, Visit } from '../../extract/page-reader.js';
import type { JudgedLink } from '../../extract/rule-judge.js';
import { ARTICLE_CALLBACK, PDF_CALLBACK } from '../../model/definition.js';
import { isArticle } from '../../model/page-types.js';
import type { ProbeOrder, TestedLink, UrlTest, UrlVerdict } from '../../model/url-test.js';
import { quoted, suggestion } from '../../spiders/problem.js';
import { withoutPasswords } from '../../text/printable.js';
import { describeStatus } from '../describe-status.js';
import { fillFields } from '../dynamic/further-requests.js';
import { requestShaper } from '../dynamic/page-request.js';
import type { Fetcher, FetchRequest, FetchResponse, ListingResult } from '../fetch/fetcher.js';
import { pdfIn } from '../pdf/pdf-in.js';
import { showsSource } from '../preset/site-sources.js';
import { sitemapLinks } from '../sources/sitemap-links.js';
import { isSitemapBody, sitemapSince, startsAsSitemap } from '../sources/sitemap-settings.js';
import { withinTimeLimit } from '../time-limit.js';
import { PageFetch } from './page-fetch.js';
import { UrlJudge } from './url-judge.js';
import { type WrittenRequest, writtenRequest } from './written-request.js';

const MAX_LINKS = 5000;
const LISTING_PAGES = 3;
const SITEMAP_URL = /\.(?:xml|txt|rss|atom)(?:\.gz)?(?:\?|$)/i;

/** A reader compiles only the callbacks that something names, so the chosen one is named by a template. */
function readerFor({ definition, url, callback }: ProbeOrder): Promise<PageReader> {
  if (callback === undefined) return createPageReader(definition);
  const known = [...crawlPlan(definition).callbacks.keys()];
  if (!known.includes(callback)) {
    throw new UserError(`${definition.name} has no callback ${quoted(callback)}; ${suggestion(callback, known)}`);
  }
  const settings = { ...definition.settings, GENERATED_URLS: [{ template: url, callback }] };
  return createPageReader({ ...definition, settings });
}

export async function judgeUrl(order: ProbeOrder): Promise<UrlVerdict> {
  const judge = new UrlJudge(order.definition, await readerFor(order));
  return withinTimeLimit(() => judge.verdictOn(order.url));
}

class PageTest {
  readonly #order: ProbeOrder;
  readonly #reader: PageReader;
  readonly #judge: UrlJudge;
  readonly #fetch: PageFetch;
  readonly #signal: AbortSignal;
  readonly #written: WrittenRequest | null;
  readonly #links: TestedLink[] = [];
  readonly #linkCounts = { found: 0, followed: 0 };
  #judgement: UrlTest['judgement'] = null;

  constructor(order: ProbeOrder, reader: PageReader, signal: AbortSignal, fetcher?: Fetcher) {
    this.#order = order;
    this.#reader = reader;
    this.#signal = signal;
    this.#judge = new UrlJudge(order.definition, reader);
    this.#fetch = new PageFetch(order, this.#judge.bounds, signal, fetcher);
    this.#written = writtenRequest(order, reader);
  }

  close(): Promise<void> {
    return this.#fetch.close();
  }

  async run(): Promise<UrlTest> {
    const { definition, url } = this.#order;
    const fetch = this.#fetch;
    const startedAt = new Date().toISOString();
    const seemsSitemap =
      !this.#written &&
      startsAsSitemap(definition, url) &&
      (!!definition.preset || this.#judge.isStartUrl(url) || SITEMAP_URL.test(url));
    const answer = await fetch.fetch(seemsSitemap, this.#written?.mark ?? '', (request) => this.#shaped(request));
    const isSitemap =
      (definition.preset && answer ? showsSource(answer) : null) ??
      (seemsSitemap || (!!definition.settings?.USE_SITEMAP && !!answer && isSitemapBody(answer.body)));
    const verdict = withinTimeLimit(() => this.#verdict(answer?.url ?? url, isSitemap));
    let items: UrlTest['items'] = [];
    try {
      if (answer && answer.status >= 300) fetch.errors.push(describeStatus(answer.status));
      else if (answer?.listing) this.#noteListing(answer.listing);
      else if (answer && isSitemap) await this.#readSitemap(answer);
      else if (answer) items = await this.#readPage(answer, verdict);
    } catch (error) {
      fetch.errors.push(errorMessage(error));
    }
    const { robots, redirects, errors, logs, milliseconds } = fetch;
    return {
      url: withoutPasswords(url),
      startedAt,
      endedAt: new Date().toISOString(),
      verdict,
      robots,
      crawlDelaySeconds: fetch.rules.crawlDelaySeconds,
      redirects: redirects.map((hop) => ({ ...hop, url: withoutPasswords(hop.url), to: withoutPasswords(hop.to) })),
      response: answer && {
        url: withoutPasswords(answer.url),
        status: answer.status,
        headers: answer.headers,
        bytes: answer.transferred,
        milliseconds,
      },
      links: this.#links,
      judgement: this.#judgement,
      linkCounts: this.#linkCounts,
      items,
      errors: errors.map(withoutPasswords),
      logs,
    };
  }

  #shaped(request: FetchRequest): FetchRequest {
    const { listing, form, verdict } = this.#written ?? {};
    if (!listing) {
      const { callback, follow } = withinTimeLimit(() => this.#verdict(request.url, request.kind === 'file'));
      return requestShaper(this.#order.definition)(request, { callback, follow, form });
    }
    const take = (urls: readonly string[]): void => {
      const link = { rule: verdict?.rule ?? null, callback: ARTICLE_CALLBACK, reason: null };
      for (const url of urls) this.#addLink({ ...link, url }, listing.url);
    };
    const pages = Math.min(listing.max_pages ?? LISTING_PAGES, LISTING_PAGES);
    return { ...request, url: listing.url, listing: { ...listing, max_pages: pages, take } };
  }

  #noteListing({ warning, hasMore }: ListingResult): void {
    if (hasMore) this.#fetch.logs.push(`the listing goes on; a test clicks through at most ${LISTING_PAGES} pages`);
    else if (warning) this.#fetch.errors.push(warning);
  }

  #verdict(landing: string, isSitemap: boolean): UrlVerdict {
    const { url, callback } = this.#order;
    if (isSitemap) return { wanted: true, rule: this.#judge.sitemapRule, callback: null, follow: true, reason: null };
    const first = this.#written?.verdict ?? this.#judge.verdictOn(url, this.#order.fragment);
    // As in a crawl, a start URL without a callback takes that of the page it redirects to.
    const verdict =
      !this.#written && first.callback === null && this.#judge.isStartUrl(url)
        ? this.#judge.asStartUrl(landing)
        : first;
    if (callback !== undefined) return { ...verdict, callback };
    const { callback: own, follow } = this.#visitAt(landing, verdict);
    return { ...verdict, callback: own, follow };
  }

  #visitAt(url: string, { callback, follow }: UrlVerdict): Visit {
    const [askedUrl, visit] = [this.#order.url, { callback, follow }];
    const isRedirected = this.#fetch.redirects.length > 0 && this.#order.callback === undefined;
    return isRedirected ? this.#reader.visitForRedirect({ askedUrl, visit, url }) : visit;
  }

  async #readPage(answer: FetchResponse, verdict: UrlVerdict): Promise<UrlTest['items']> {
    const { url, headers, body } = answer;
    const { DEFAULT_ENCODING: defaultEncoding, PDF_MODE } = this.#order.definition.settings ?? {};
    const pdf = await pdfIn(answer, PDF_MODE, this.#signal);
    const page = { url, contentType: headers['content-type'], link: headers.link, body, defaultEncoding, pdf };
    // The links of a page that no rule wants still show what the rules would take.
    const follow = verdict.follow || verdict.rule === null;
    const scrutiny = { askedUrl: this.#order.url, isStart: this.#judge.isStartUrl(this.#order.url) };
    const context = { listed: null, isStart: scrutiny.isStart, takesUndated: false };
    const visit = { callback: verdict.callback, follow, context, form: this.#written?.form };
    const read = withinTimeLimit(() =>
      this.#reader.read(page, { ...visit, isDoubted: this.#visitAt(url, verdict).isDoubted }, scrutiny),
    );
    const reading = await fillFields(read, url, this.#fetch.requester);
    if (reading.judgement)
      this.#judgement = { isArticle: isArticle(reading.judgement.type), reason: reading.judgement.reason };
    const junk = this.#order.definition.settings?.KEEP_JUNK ? undefined : reading.junk;
    if (junk) this.#fetch.errors.push(`a crawl would take this page for junk, and keep no item: ${junk}`);
    this.#fetch.errors.push(...reading.errors);
    withinTimeLimit(() => this.#addLinksOf(page, reading.links, verdict));
    const { name } = this.#order.definition;
    if (reading.entries) return reading.entries.map((entry) => stampedItem(name, entry.name, entry.fields));
    return (junk ? [] : reading.items).map((fields) => stampedItem(name, this.#judge.rules.clean(url), fields));
  }

  #addLinksOf(page: FetchedPage, links: readonly Link[], verdict: UrlVerdict): void {
    const { url } = page;
    const unfollowed = `${verdict.rule} does not follow the links of this page`;
    const judged = new Map(this.#judge.rules.linksOn(page).map((link) => [link.url, link]));
    for (const { url: target, visit, place } of links) {
      const byPlace = place
        ? 'preset'
        : (judged.get(target)?.rule ?? (visit.callback === PDF_CALLBACK ? 'PDF_MODE' : 'json.follow'));
      const rule = visit.carried && !visit.paging ? `callbacks.${verdict.callback}.iterate` : byPlace;
      this.#addLink({ url: target, rule, callback: visit.callback, reason: null }, url, visit.offsite);
      judged.delete(target);
    }
    for (const link of judged.values())
      this.#addLink(
        {
          ...link,
          callback: null,
          reason: this.#whyLeft(link, verdict.follow && link.url === url ? 'it leads to this page' : unfollowed),
        },
        url,
      );
  }

  #whyLeft({ url, reason }: JudgedLink, unfollowed: string): string {
    return (this.#order.definition.preset ? this.#judge.presetReason(url) : reason) ?? unfollowed;
  }

  async #readSitemap(answer: FetchResponse): Promise<void> {
    const since = sitemapSince(this.#order.definition.settings?.SITEMAP_SINCE, Date.now());
    const everyEntry = { visitForSitemapEntry: () => ({ callback: null, follow: false }) };
    for await (const found of sitemapLinks(answer, everyEntry, since)) {
      if ('fault' in found) throw new UserError(found.fault);
      withinTimeLimit(() => {
        for (const url of found.sitemaps)
          this.#addLink({ url, rule: this.#judge.sitemapRule, callback: null, reason: null }, answer.url);
        for (const { url } of found.links) this.#addLink({ url, ...this.#judge.asSitemapEntry(url) }, answer.url);
      });
    }
  }

  #addLink(
    { url, rule, callback, reason: ruleReason }: Omit<TestedLink, 'followed'>,
    from: string,
    mayLeave = false,
  ): void {
    const target = new URL(url);
    // Another origin's robots.txt is not fetched for a link's sake.
    const isForbidden = target.origin === new URL(from).origin && !this.#fetch.rules.allows(url);
    const reason =
      this.#judge.bounds.objectionTo(target, undefined, mayLeave) ??
      ruleReason ??
      (isForbidden ? 'robots.txt forbids it' : null);
    this.#linkCounts.found += 1;
    if (reason === null) this.#linkCounts.followed += 1;
    if (this.#links.length >= MAX_LINKS) return;
    this.#links.push({ url: withoutPasswords(url), followed: reason === null, rule, callback, reason });
  }
}

/** Fetches and reads one page with the crawler's own parts, and stores nothing. `fetcher` replaces the network. */
export async function testPage(order: ProbeOrder, signal: AbortSignal, fetcher?: Fetcher): Promise<UrlTest> {
  const test = new PageTest(order, await readerFor(order), signal, fetcher);
  return test.run().finally(() => test.close());
}
