import { stampedItem } from '../../dataset/stamped-item.js';
import { errorMessage, UserError } from '../../errors/user-error.js';
import { crawlPlan } from '../../extract/crawl-plan.js';
import { createPageReader } from '../../extract/create-page-reader.js';
import type { PageReader, PdfText, Visit } from '../../extract/page-reader.js';
import type { JudgedLink } from '../../extract/rule-judge.js';
import { PDF_CALLBACK } from '../../model/definition.js';
import { isArticle } from '../../model/page-types.js';
import type { ProbeOrder, TestedLink, UrlTest, UrlVerdict } from '../../model/url-test.js';
import { quoted, suggestion } from '../../spiders/problem.js';
import { withoutPasswords } from '../../text/printable.js';
import { describeStatus } from '../describe-status.js';
import type { FetchResponse } from '../fetch/fetcher.js';
import { pdfIn } from '../pdf/pdf-in.js';
import { showsSource } from '../preset/site-sources.js';
import { sitemapLinks } from '../sources/sitemap-links.js';
import { isSitemapBody, sitemapSince, startsAsSitemap } from '../sources/sitemap-settings.js';
import { withinTimeLimit } from '../time-limit.js';
import { PageFetch } from './page-fetch.js';
import { UrlJudge } from './url-judge.js';

const MAX_LINKS = 5000;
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
  readonly #links: TestedLink[] = [];
  readonly #linkCounts = { found: 0, followed: 0 };
  #judgement: UrlTest['judgement'] = null;

  constructor(order: ProbeOrder, reader: PageReader, signal: AbortSignal) {
    this.#order = order;
    this.#reader = reader;
    this.#signal = signal;
    this.#judge = new UrlJudge(order.definition, reader);
    this.#fetch = new PageFetch(order, this.#judge.bounds, signal);
  }

  async run(): Promise<UrlTest> {
    const { definition, url } = this.#order;
    const fetch = this.#fetch;
    const startedAt = new Date().toISOString();
    const seemsSitemap =
      startsAsSitemap(definition, url) && (!!definition.preset || this.#judge.isStartUrl(url) || SITEMAP_URL.test(url));
    const answer = await fetch.fetch(seemsSitemap).finally(() => fetch.close());
    const isSitemap =
      (definition.preset && answer ? showsSource(answer) : null) ??
      (seemsSitemap || (!!definition.settings?.USE_SITEMAP && !!answer && isSitemapBody(answer.body)));
    const verdict = withinTimeLimit(() => this.#verdict(answer?.url ?? url, isSitemap));
    let items: UrlTest['items'] = [];
    try {
      if (answer && answer.status >= 300) fetch.errors.push(describeStatus(answer.status));
      else if (answer && isSitemap) await this.#readSitemap(answer);
      else if (answer) {
        const pdf = await pdfIn(answer, definition.settings?.PDF_MODE, this.#signal);
        items = withinTimeLimit(() => this.#readPage(answer, verdict, pdf));
      }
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

  #verdict(landing: string, isSitemap: boolean): UrlVerdict {
    const { url, callback } = this.#order;
    if (isSitemap) return { wanted: true, rule: this.#judge.sitemapRule, callback: null, follow: true, reason: null };
    const first = this.#judge.verdictOn(url, this.#order.fragment);
    // As in a crawl, a start URL without a callback takes that of the page it redirects to.
    const verdict = first.callback === null && this.#judge.isStartUrl(url) ? this.#judge.asStartUrl(landing) : first;
    if (callback !== undefined) return { ...verdict, callback };
    const { callback: own, follow } = this.#visitAt(landing, verdict);
    return { ...verdict, callback: own, follow };
  }

  #visitAt(url: string, { callback, follow }: UrlVerdict): Visit {
    const [askedUrl, visit] = [this.#order.url, { callback, follow }];
    const isRedirected = this.#fetch.redirects.length > 0 && this.#order.callback === undefined;
    return isRedirected ? this.#reader.visitForRedirect({ askedUrl, visit, url }) : visit;
  }

  #readPage({ url, headers, body }: FetchResponse, verdict: UrlVerdict, pdf: PdfText | undefined): UrlTest['items'] {
    const defaultEncoding = this.#order.definition.settings?.DEFAULT_ENCODING;
    const page = { url, contentType: headers['content-type'], body, defaultEncoding, pdf };
    // The links of a page that no rule wants still show what the rules would take.
    const follow = verdict.follow || verdict.rule === null;
    const scrutiny = { askedUrl: this.#order.url, isStart: this.#judge.isStartUrl(this.#order.url) };
    const context = { listed: null, isStart: scrutiny.isStart, takesUndated: false };
    const { isDoubted } = this.#visitAt(url, verdict);
    const reading = this.#reader.read(page, { callback: verdict.callback, follow, isDoubted, context }, scrutiny);
    if (reading.judgement)
      this.#judgement = { isArticle: isArticle(reading.judgement.type), reason: reading.judgement.reason };
    const junk = this.#order.definition.settings?.KEEP_JUNK ? undefined : reading.junk;
    if (junk) this.#fetch.errors.push(`a crawl would take this page for junk, and keep no item: ${junk}`);
    this.#fetch.errors.push(...reading.errors);
    const unfollowed = `${verdict.rule} does not follow the links of this page`;
    const judged = new Map(this.#judge.rules.linksOn(page).map((link) => [link.url, link]));
    for (const { url: target, visit, place } of reading.links) {
      const rule = visit.carried
        ? `callbacks.${verdict.callback}.iterate`
        : place
          ? 'preset'
          : (judged.get(target)?.rule ?? (visit.callback === PDF_CALLBACK ? 'PDF_MODE' : null));
      this.#addLink({ url: target, rule, callback: visit.callback, reason: null }, url, visit.offsite);
      judged.delete(target);
    }
    for (const link of judged.values())
      this.#addLink({ ...link, callback: null, reason: this.#whyLeft(link, unfollowed) }, url);
    return (junk ? [] : reading.items).map((fields) =>
      stampedItem(this.#order.definition.name, this.#judge.rules.clean(url), fields),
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

/** Fetches and reads one page with the crawler's own parts, and stores nothing. */
export async function testPage(order: ProbeOrder, signal: AbortSignal): Promise<UrlTest> {
  return new PageTest(order, await readerFor(order), signal).run();
}
